package pipeline

import (
	"strings"

	"github.com/ambimt/ambimt/internal/text"
)

// write returns the text of output pieces, and where each lies in it.
func (r *Reader) write(pieces []int32) (string, []text.Span) {
	var out strings.Builder
	spans := make([]text.Span, len(pieces))
	for i, piece := range pieces {
		written, start := r.Vocabulary.Text(piece), out.Len()
		if start == 0 || strings.HasSuffix(out.String(), " ") {
			written = strings.TrimLeft(written, " ")
		}
		out.WriteString(written)
		spans[i] = text.At(start, out.Len()).Trim(out.String())
	}
	s := strings.TrimRight(out.String(), " ")
	var edits []text.Edit
	if r.Language == text.English {
		edits = japanesePunctuation(s)
	}
	s, moved := text.Rewrite(s, edits)
	for i, span := range spans {
		span = moved.Forward(span)
		spans[i] = text.At(min(span.Start, len(s)), min(span.End, len(s)))
	}
	return s, spans
}

var fullWidth = map[rune]string{'?': "？", '!': "！", '(': "（", ')': "）", ':': "：", ',': "、", '.': "。"}

// japanesePunctuation undoes the folding of the training text: punctuation beside Japanese is
// full-width, and no space stands beside Japanese.
func japanesePunctuation(s string) (edits []text.Edit) {
	japanese := func(r rune) bool { return text.IsJapanese(r) || strings.ContainsRune("、。「」『』・", r) }
	wide := strings.ContainsFunc(s, japanese)
	for at := 0; at < len(s); {
		r := text.First(s[at:])
		end, with := at+len(string(r)), string(r)
		before, after := text.Last(strings.TrimRight(s[:at], " ?!)")), text.First(strings.TrimLeft(s[end:], " "))
		switch {
		case strings.HasPrefix(s[at:], "...") && wide:
			end, with = at+len("..."), "…"
		case r == ' ' && (japanese(before) || japanese(after) || wide && (after == '(' || strings.ContainsRune("()?!", text.Last(s[:at])))):
			with = ""
		case (r == '(' || r == ')') && wide, (r == '?' || r == '!') && wide && (japanese(before) || end == len(s)):
			with = fullWidth[r]
		case fullWidth[r] != "" && japanese(before) && (r != '.' || end == len(s)):
			with = fullWidth[r]
		}
		if with != s[at:end] {
			edits = append(edits, text.Edit{Span: text.At(at, end), With: with})
		}
		at = end
	}
	return edits
}
