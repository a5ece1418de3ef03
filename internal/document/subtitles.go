package document

import (
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/text"
)

// A sentence is followed across at most this many cues, and this long a silence in seconds.
const mostCues, longestPause = 4, 2.0

var (
	timing       = regexp.MustCompile(`^\s*([\d:.,]+)\s*-->\s*([\d:.,]+)`)
	brokenTiming = regexp.MustCompile(`^\s*\d+:\d+[\d:.,]*\s*\S{1,3}\s*\d+:\d+[\d:.,]*\s*$`)
	// SRT has no standard, so only the tags that players know are tags. In WebVTT every < opens one.
	cueTags = map[bool]*regexp.Regexp{
		false: regexp.MustCompile(`(?i)</?(?:[bius]|font)(?: [^<>]*)?>|\{\\[^{}]*\}`),
		true:  regexp.MustCompile(`<rt>.*?(?:</rt>|</ruby>)|<[^<>\s][^<>]*>`),
	}
)

// cue is one subtitle.
type cue struct {
	head       string // Everything from the last cue's text up to this one's, verbatim.
	start, end float64
	lines      []string
	newline    string // The file's line end.
	tail       string // The last line's end, which the file may lack.
}

type subtitles struct {
	*pump
	vtt   bool
	width int

	held    []string // Lines, with their ends, that are not yet known to be text or the next cue's head.
	size    int
	current *cue
	ended   bool // A blank line has closed the current cue.
	group   []*parsedCue
	cues    int
}

func (s *subtitles) translate(r io.Reader) error {
	number, written := 0, false
	err := eachLine(r, func(line, end string) error {
		number++
		if s.size += len(line); s.size > MaxBlockBytes {
			return tooLarge("a cue")
		}
		written = written || strings.TrimSpace(line) != "" && !strings.HasPrefix(line, "WEBVTT") && !s.vtt
		times := timing.FindStringSubmatch(line)
		switch {
		case times != nil:
			return s.begin(line+end, end, times)
		case strings.Contains(line, "-->") && (s.vtt || s.current == nil || s.ended) || s.ended && brokenTiming.MatchString(line):
			return fault.New(fault.InvalidArgument, "line %d: %q is not a timing such as 00:00:01,000 --> 00:00:02,500", number, line[:min(80, len(line))])
		case strings.TrimSpace(line) == "" || s.current == nil || s.ended && (s.vtt || text.All(strings.TrimSpace(line), text.IsDigit)):
			s.ended, s.held = s.current != nil, append(s.held, line+end)
		default: // SRT files in the wild have blank lines inside a cue.
			for _, held := range s.held {
				if held = strings.TrimSpace(held); held != "" {
					s.current.lines = append(s.current.lines, held)
				}
			}
			s.current.lines, s.current.tail, s.held, s.ended = append(s.current.lines, line), end, nil, false
		}
		return nil
	})
	if err == nil && s.cues == 0 && written {
		err = fault.New(fault.InvalidArgument, "there is no cue in these subtitles; a cue starts with a timing such as 00:00:01,000 --> 00:00:02,500")
	}
	if err != nil {
		return err
	}
	return errors.Join(s.finishCue(), s.finishGroup(), s.copy(strings.Join(s.held, "")))
}

func seconds(stamp string) (total float64) {
	for part := range strings.SplitSeq(strings.ReplaceAll(stamp, ",", "."), ":") {
		n, _ := strconv.ParseFloat(part, 64)
		total = 60*total + n
	}
	return total
}

func (s *subtitles) begin(line, end string, times []string) error {
	// Without a blank line before it, this cue's number has been taken for the last one's text.
	if c := s.current; c != nil && !s.ended && !s.vtt && len(c.lines) > 0 && text.All(strings.TrimSpace(c.lines[len(c.lines)-1]), text.IsDigit) {
		s.held, c.lines = []string{c.lines[len(c.lines)-1] + c.tail}, c.lines[:len(c.lines)-1]
	}
	err := s.finishCue()
	s.current = &cue{head: strings.Join(s.held, "") + line, start: seconds(times[1]), end: seconds(times[2]), newline: end}
	s.held, s.ended, s.size = nil, false, 0
	s.cues++
	return err
}

// parsedCue is a cue's text without the tags at its two ends.
type parsedCue struct {
	*cue
	prefix, suffix string
	markup
}

func (s *subtitles) parse(c *cue) *parsedCue {
	p, tags := &parsedCue{cue: c}, cueTags[s.vtt]
	var joined strings.Builder
	for i, line := range c.lines {
		line = strings.TrimFunc(line, text.IsBlank)
		if i > 0 {
			joined.WriteString(lineJoint(tags.ReplaceAllString(c.lines[i-1], ""), tags.ReplaceAllString(line, ""), strings.HasPrefix(line, "<v")))
		}
		joined.WriteString(line)
	}
	whole := joined.String()
	var out strings.Builder
	at := 0
	write := func(words string) {
		if s.vtt {
			words = html.UnescapeString(words)
		}
		out.WriteString(words)
	}
	found := tags.FindAllStringIndex(whole, -1)
	end := len(whole)
	for ; len(found) > 0 && found[len(found)-1][1] == end && !isRuby(whole[found[len(found)-1][0]:]); found = found[:len(found)-1] {
		end = found[len(found)-1][0]
	}
	for _, tag := range found {
		write(whole[at:tag[0]])
		if at = tag[1]; isRuby(whole[tag[0]:at]) {
			continue
		}
		if out.Len() == 0 {
			p.prefix += whole[tag[0]:at]
		} else {
			p.addObject(out.Len(), text.Mark, whole[tag[0]:at])
			out.WriteString(object)
		}
	}
	write(whole[at:end])
	p.Text, p.suffix = out.String(), whole[end:]
	return p
}

func isRuby(tag string) bool {
	return strings.HasPrefix(tag, "<ruby") || strings.HasPrefix(tag, "</ruby") || strings.HasPrefix(tag, "<rt")
}

// lineJoint returns what stands between two lines of a cue: nothing or a space if the line was
// only wrapped, and a line feed if another speaker or another sentence without a stop begins.
func lineJoint(before, after string, newVoice bool) string {
	last := text.Last(strings.TrimSpace(before))
	switch {
	case newVoice || strings.ContainsRune("-‐–—－（(", text.First(after)):
		return "\n"
	case text.IsASCII(last) || text.IsASCII(text.First(after)) && !text.IsJapanese(last):
		return " "
	case strings.ContainsRune("すたねよかぞぜわん", last) && !runsOn(before, after) && endsUtterance(before):
		return "\n"
	}
	return ""
}

// endsUtterance reports whether a Japanese line ends in a form that cannot qualify a noun.
func endsUtterance(s string) bool {
	s = strings.TrimSpace(s)
	return !strings.HasSuffix(s, "た") && !strings.HasSuffix(s, "さん") && !strings.HasSuffix(s, "ゃん") || strings.HasSuffix(s, "ました") || strings.HasSuffix(s, "でした")
}

func (s *subtitles) finishCue() (err error) {
	if s.current == nil {
		return nil
	}
	next := s.parse(s.current)
	if n := len(s.group); n > 0 && (n == mostCues || !s.group[n-1].runsOnTo(next)) {
		err = s.finishGroup()
	}
	s.group = append(s.group, next)
	return err
}

func (c *parsedCue) runsOnTo(next *parsedCue) bool {
	simple := func(c *parsedCue) bool { return c.Objects == nil && !strings.Contains(c.Text, "\n") }
	sameVoice := c.prefix == next.prefix || !strings.Contains(next.prefix, "<v")
	unstopped := text.IsLatin(text.Last(c.Text)) && text.IsLatin(text.First(next.Text)) && strings.ContainsAny(next.Text, ".?!,")
	return simple(c) && simple(next) && sameVoice && next.start-c.end <= longestPause && !strings.ContainsRune("-（(「", text.First(next.Text)) &&
		(unstopped || runsOn(c.Text, next.Text))
}

// finishGroup translates the cues of one sentence together, and shares the result among them by their lengths.
func (s *subtitles) finishGroup() error {
	group := s.group
	if s.group = nil; group == nil {
		return nil
	}
	block, shares := group[0].Block, make([]float64, len(group))
	for i, c := range group {
		if shares[i] = float64(1 + columns(c.Text)); i > 0 {
			block.Text = strings.TrimSuffix(block.Text, "→")
			block.Text += strings.Trim(lineJoint(block.Text, c.Text, false), "\n") + c.Text
		}
	}
	return s.add(&block, func(t Translated) string {
		var out strings.Builder
		parts := divide(t.Text, shares, len(t.Text))
		for i, c := range group {
			lines := c.lines
			if t.Text != block.Text {
				lines = s.layOut(c, t, parts[min(i, len(parts)-1)]) // With too few words, the last stay on the screen.
			}
			if out.WriteString(c.head); len(lines) > 0 {
				out.WriteString(strings.Join(lines, c.newline) + c.tail)
			}
		}
		return out.String()
	})
}

var (
	escapeVTT = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	// SRT has no escapes. An invisible word joiner keeps text from being read as a tag or a timing.
	srtSyntax = regexp.MustCompile(`(?i)<(?:/?(?:[bius]|font)\b)|\{\\|-->`)
)

func (s *subtitles) escape(words string) string {
	if s.vtt {
		return escapeVTT.Replace(words)
	}
	return srtSyntax.ReplaceAllStringFunc(words, func(found string) string { return found[:1] + "\u2060" + found[1:] })
}

// layOut wraps a cue's part of a translation, and puts its tags back.
func (s *subtitles) layOut(c *parsedCue, t Translated, part text.Span) (lines []string) {
	objects, at := c.objectsIn(t), part.Start
	for whole := range strings.SplitSeq(part.Of(t.Text), "\n") {
		for _, span := range wrap(whole, s.width) {
			var line strings.Builder
			offset := at + span.Start
			for words := range strings.SplitAfterSeq(span.Of(whole), object) {
				offset += len(words)
				if raw, ok := objects[offset-len(object)]; ok && words != "" {
					line.WriteString(s.escape(strings.TrimSuffix(words, object)) + raw)
				} else {
					line.WriteString(s.escape(words))
				}
			}
			if line.Len() > 0 {
				lines = append(lines, line.String())
			}
		}
		at += len(whole) + 1
	}
	if lines == nil {
		return c.lines
	}
	lines[0] = c.prefix + lines[0]
	lines[len(lines)-1] += c.suffix
	return lines
}
