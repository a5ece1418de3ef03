package normalize

import (
	"strings"

	"github.com/ambimt/ambimt/internal/text"
)

// longestRun is how many of a character in a row still say something. More are for effect, and
// would make the model stutter.
func longestRun(r rune) int {
	switch {
	case strings.ContainsRune("ー〜~～っッぁぃぅぇぉァィゥェォ、。,", r):
		return 1
	case strings.ContainsRune(".・!?！？", r) || text.IsHiragana(r) || text.IsKatakana(r):
		return 3
	}
	return 0
}

// Stretches returns edits that shorten drawn-out sounds and punctuation, outside the claimed
// spans, which are in order.
func Stretches(s string, claimed []text.Span) (edits []text.Edit) {
	for at := 0; at < len(s); {
		r := text.First(s[at:])
		size := len(string(r))
		run := text.At(at, len(s)-len(strings.TrimLeft(s[at:], string(r))))
		keep := longestRun(r) * size
		if keep > 0 && run.Len() > keep && !overlaps(claimed, run) {
			edits = append(edits, text.Edit{Span: run, With: s[at : at+keep]})
		}
		at = max(run.End, at+1)
	}
	return edits
}
