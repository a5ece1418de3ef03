// Package stream translates text while it arrives. It translates the open sentence again after each
// word, continuing from what it has given out, and commits what two tries a few words apart agree on
// (local agreement: Liu, Spanakis and Niehues 2020).
package stream

import (
	"context"
	"slices"
	"strings"

	"github.com/ambimt/ambimt/internal/pipeline"
	"github.com/ambimt/ambimt/internal/protect"
	"github.com/ambimt/ambimt/internal/segment"
	"github.com/ambimt/ambimt/internal/sentence"
	"github.com/ambimt/ambimt/internal/text"
)

// DefaultLatency is how many words lie between the two tries that must agree.
const DefaultLatency = 2

// Speech with no stops is cut into sentences of at most this many words, or bytes, so that time
// and memory stay flat.
const longestWords, longestBytes = 32, 2048

// Stream serves one goroutine at a time.
type Stream struct {
	pipeline *pipeline.Pipeline
	lexer    pipeline.Lexer
	settings pipeline.Settings
	latency  int
	policy   Policy

	source    string            // The open sentence, and whatever has arrived after it.
	committed []int32           // Of the open sentence.
	reach     int               // How far into the source the committed pieces look.
	segments  []segment.Segment // Those of it that are committed, under their policies.
	earlier   []attempt         // The tries that a later one may be compared with, oldest first.
	tried     int               // The words that the last one saw.
	closed    int               // The words of finished sentences.
	spaced    bool              // English goes on after a sentence, so it needs a space.

	out       strings.Builder
	tentative string
}

type attempt struct {
	pieces []int32
	words  int
}

// New opens a stream. Unless settings name the direction, the first words decide it.
func New(p *pipeline.Pipeline, settings pipeline.Settings, policy Policy, latency int) (*Stream, error) {
	lexer, err := p.Lexer()
	return &Stream{pipeline: p, lexer: lexer, settings: settings, policy: policy, latency: latency}, err
}

// Pull returns the text committed since the last Pull, a guess at what follows, and the words consumed.
func (s *Stream) Pull() (committed, tentative string, read int) {
	committed = s.out.String()
	s.out.Reset()
	return committed, s.tentative, s.closed + s.tried
}

func (s *Stream) from() text.Language {
	if s.settings.From != nil {
		return *s.settings.From
	}
	from, _ := pipeline.Detect(s.source[:min(len(s.source), longestBytes)])
	return from
}

// Words returns the spans that count as words: runs between spaces in English, and morphemes in Japanese.
func Words(lexer pipeline.Lexer, language text.Language, s string) (spans []text.Span) {
	words, _ := lexer.Words(language, s)
	for _, word := range words {
		n := len(spans) - 1
		if n >= 0 && spans[n].End == word.Start && (language == text.English || text.IsASCII(text.Last(s[:word.Start])) && text.IsASCII(text.First(s[word.Start:]))) {
			spans[n].End = word.End
		} else {
			spans = append(spans, word.Span)
		}
	}
	return spans
}

// Push adds whole characters. After an error the text is kept, and a later call goes on with it.
func (s *Stream) Push(ctx context.Context, more string) error {
	for s.source += more; ; {
		from := s.from()
		window := strings.ToValidUTF8(s.source[:min(len(s.source), longestBytes)], "")
		if end := strings.IndexAny(window, "\r\n"); end >= 0 {
			window = window[:end+1]
		}
		words := Words(s.lexer, from, window)
		if end := s.sentenceEnd(from, window, words); end > 0 {
			if err := s.close(ctx, from, end); err != nil {
				return err
			}
			continue
		}
		if n := len(words); n > 0 && words[n-1].End == len(window) {
			words = words[:n-1] // It may not be whole yet.
		}
		if len(words) <= s.tried {
			return nil
		}
		heard := window[:words[len(words)-1].End]
		if s.policy == Agreement {
			return s.try(ctx, from, heard, len(words))
		}
		s.tried = len(words)
		return s.commitSegments(ctx, heard, false)
	}
}

// sentenceEnd returns where the open sentence is known to end, or 0.
func (s *Stream) sentenceEnd(from text.Language, window string, words []text.Span) int {
	// A sentence that seems whole is tested against what would open another.
	probe, last := window, text.Last(window)
	if last == ' ' {
		probe += "A"
	} else if last == '。' && strings.Count(window, "「") <= strings.Count(window, "」") {
		probe += "次"
	}
	claims := protect.Find(window, s.settings.Patterns, nil)
	for _, span := range sentence.Split(probe, claims) {
		if span.End >= s.reach && span.End < len(strings.TrimRightFunc(probe, text.IsBlank)) && span.End <= len(window) {
			return span.End
		}
	}
	switch {
	case last == '\r' || last == '\n':
		return len(window)
	case len(words) > longestWords:
		limit := words[longestWords-1].End
		all, _ := s.lexer.Words(from, window[:limit])
		best, end := 0.0, limit
		for i := 1; i < len(all); i++ {
			at := all[i].Start
			inside := slices.ContainsFunc(claims, func(a text.Annotation) bool { return a.Start < at && at < a.End })
			if score := sentence.Joint(window, all, i); score >= best && score > 0 && at >= max(s.reach, limit/2) && !inside {
				best, end = score, at
			}
		}
		return end
	case len(s.source) > longestBytes && len(words) > 1:
		return max(s.reach, words[len(words)-1].Start)
	case len(s.source) > longestBytes:
		return len(window)
	}
	return 0
}

// Flush ends the utterance.
func (s *Stream) Flush(ctx context.Context) error {
	if err := s.Push(ctx, ""); err != nil || s.source == "" {
		return err
	}
	return s.close(ctx, s.from(), len(s.source))
}

func (s *Stream) translate(ctx context.Context, from text.Language, source string, unfinished bool) (pipeline.Translation, error) {
	if strings.ContainsFunc(source, from.Writes) {
		s.settings.From = &from
	}
	source = strings.TrimFunc(source, text.IsBlank)
	if s.committed != nil || unfinished {
		settings := s.settings
		if unfinished {
			settings.Beam = min(settings.Beam, 2)
		}
		return s.pipeline.Continue(ctx, from, pipeline.Continuation{Source: source, Prefix: s.committed, Unfinished: unfinished}, settings)
	}
	results, err := s.pipeline.Translate(ctx, []pipeline.Item{{Text: source}}, s.settings)
	if err != nil {
		return pipeline.Translation{}, err
	} else if results[0].Err != nil {
		return pipeline.Translation{}, results[0].Err
	}
	return results[0].Translations[0], nil
}

// lead is the space before a sentence's first words.
func (s *Stream) lead(words string) string {
	if s.spaced && s.committed == nil && words != "" {
		return " " + words
	}
	return words
}

// close commits the rest of the sentence that ends at end.
func (s *Stream) close(ctx context.Context, from text.Language, end int) error {
	source := s.source[:end]
	if err := s.commitRest(ctx, from, source); err != nil {
		return err
	}
	if last := source[end-1]; last == '\r' || last == '\n' {
		s.out.WriteByte(last)
		s.spaced = false
	}
	s.closed += len(Words(s.lexer, from, source))
	s.source, s.committed, s.earlier, s.segments, s.reach, s.tried, s.tentative = s.source[end:], nil, nil, nil, 0, 0, ""
	return nil
}

func (s *Stream) commitRest(ctx context.Context, from text.Language, source string) error {
	if s.policy != Agreement {
		return s.commitSegments(ctx, source, true)
	}
	t, err := s.translate(ctx, from, source, false)
	if err == nil {
		s.out.WriteString(s.lead(t.After(len(s.committed))))
		s.spaced = s.spaced && t.Text == "" || text.IsASCII(text.Last(t.Text)) || from == text.Japanese && t.Text != ""
	}
	return err
}

// try translates the open sentence so far, and commits what the try of latency words ago had too.
func (s *Stream) try(ctx context.Context, from text.Language, source string, words int) error {
	t, err := s.translate(ctx, from, source, true)
	if err != nil {
		return err
	}
	for len(s.earlier) > 1 && s.earlier[1].words <= words-s.latency {
		s.earlier = s.earlier[1:]
	}
	agreed := 0
	if len(s.earlier) > 0 && s.earlier[0].words <= words-s.latency {
		for before := s.earlier[0].pieces; agreed < min(len(t.Pieces), len(before)) && t.Pieces[agreed] == before[agreed]; {
			agreed++
		}
	}
	rest, stable, reach := t.After(len(s.committed)), len(s.committed), 0
	indent := len(source) - len(strings.TrimLeftFunc(source, text.IsBlank))
	for _, link := range t.Links {
		if reach = max(reach, indent+link.Source.End); link.Pieces > len(s.committed) && link.Pieces <= agreed && endsPhrase(t.Text, link.Target.End) {
			stable, s.reach = link.Pieces, max(s.reach, reach)
		}
	}
	if stable > len(s.committed) {
		s.out.WriteString(s.lead(rest[:len(rest)-len(t.After(stable))]))
		s.committed, rest = t.Pieces[:stable], t.After(stable)
	}
	s.earlier, s.tried, s.tentative = append(s.earlier, attempt{t.Pieces, words}), words, s.lead(strings.TrimRight(rest, "。."))
	return nil
}

// endsPhrase reports whether a translation can be cut here and go on in another way. Its last
// phrase never can, since that is where an unfinished sentence is rounded off.
func endsPhrase(s string, at int) bool {
	last, next := text.Last(s[:at]), text.First(s[at:])
	if !strings.ContainsFunc(s[at:], func(r rune) bool { return text.IsJapanese(r) || text.IsLatin(r) }) || strings.ContainsRune("。.", last) {
		return false
	}
	return next == ' ' || last == '、' || text.IsHiragana(last) && !text.IsHiragana(next) && !strings.ContainsRune("、。」）", next)
}
