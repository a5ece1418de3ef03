package normalize

import (
	"slices"
	"strings"
	"unicode"

	"github.com/ambimt/ambimt/internal/text"
)

// Capitals returns edits that put the ordinary words of shouted or title-case English into lower
// case, where they would be taken for names. isOrdinary says whether a lower-case word is one.
func Capitals(s string, claimed []text.Span, isOrdinary func(word string) (ordinary, function bool)) (edits []text.Edit) {
	at := 0
	for clause := range strings.SplitAfterSeq(s, ":") {
		var words []text.Span
		for start := 0; start < len(clause); {
			end := len(clause) - len(strings.TrimLeftFunc(clause[start:], func(r rune) bool { return text.IsLatin(r) || r == '\'' }))
			if end > start {
				words = append(words, text.At(start, end).Shift(at))
			}
			start = max(end, start+len(string(text.First(clause[start:]))))
		}
		shouted := !strings.ContainsFunc(s, unicode.IsLower) && len(s) > len("NASA") || !strings.ContainsFunc(clause, unicode.IsLower) && len(words) > 2
		titled := !slices.ContainsFunc(words, func(w text.Span) bool { return w.Len() > len("with") && unicode.IsLower(text.First(w.Of(s))) }) &&
			slices.ContainsFunc(words[min(1, len(words)):], func(w text.Span) bool {
				_, function := isOrdinary(strings.ToLower(w.Of(s)))
				return function && w.Len() > 1 && w.Of(s) == text.Capitalise(strings.ToLower(w.Of(s))) && w.Of(s) != "The"
			})
		for i, word := range words {
			lower, _, _ := strings.Cut(strings.ToLower(word.Of(s)), "'")
			acronym := !shouted && word.Len() > 1 && word.Of(s) == strings.ToUpper(word.Of(s))
			if !shouted && !titled || acronym || lower == "i" || slices.ContainsFunc(claimed, word.Overlaps) {
				continue
			}
			if ordinary, _ := isOrdinary(lower); ordinary {
				if lower = strings.ToLower(word.Of(s)); i == 0 {
					lower = text.Capitalise(lower)
				}
				edits = append(edits, text.Edit{Span: word, With: lower})
			}
		}
		at += len(clause)
	}
	return edits
}
