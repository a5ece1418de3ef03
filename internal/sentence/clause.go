package sentence

import (
	"strings"

	"github.com/ambimt/ambimt/internal/text"
)

// Halve returns where to cut a sentence that is too long: at the best joint between two of its
// words, preferring the middle. It returns 0 if no joint scores least.
func Halve(s string, words []text.Word, least float64) (at int) {
	brackets := Brackets(s)
	best, insideUntil := -1e9, 0
	for i := 1; i < len(words); i++ {
		insideUntil = max(insideUntil, brackets[words[i-1].Start])
		score, share := Joint(s, words, i), float64(words[i].Start)/float64(len(s))
		if words[i].Start < insideUntil {
			score -= 2
		}
		if score < least {
			continue
		}
		if score -= float64(24 * float64((share-0.5)*(share-0.5))); score > best {
			best, at = score, words[i].Start
		}
	}
	return at
}

// How well a sentence divides at a joint.
const (
	AtStop   = 10
	AtClause = 6
	AtComma  = 3
	AtPhrase = 1
	Anywhere = -100
)

// Joint scores the place before word i.
func Joint(s string, words []text.Word, i int) float64 {
	last, next := words[i-1], words[i]
	switch written := last.Of(s); {
	case next.Class == text.Symbol && !strings.ContainsRune(openers, text.First(next.Base)) && !text.IsSlot(text.First(next.Base)):
		return -AtPhrase
	case strings.ContainsAny(written, stops) && (written != "." || last.End < next.Start) && !quotative(s[next.Start:]):
		return AtStop
	case written == ";" || written == ":" && last.End < next.Start:
		return AtClause + 1
	case written != "、" && written != ",":
		if last.End < next.Start && next.Class == text.Function || last.Class == text.Function && next.Meaningful() && text.IsJapanese(text.First(written)) {
			return AtPhrase
		}
		return 0
	case last.End == next.Start && text.IsDigit(text.First(next.Base)) && written == ",":
		return -AtPhrase
	case strings.Contains(" and but or so yet while although because which ", " "+next.Base+" ") || i > 1 && endsClause(s, words[:i-1]):
		return AtClause
	}
	return AtComma
}

// endsClause reports whether Japanese words end in a predicate that joins on to what follows.
func endsClause(s string, words []text.Word) bool {
	last := words[len(words)-1]
	written := last.Of(s)
	if !text.IsHiragana(text.Last(written)) || len(words) < 2 {
		return false
	}
	if written != last.Base { // Inflected: 書き、 あり、 せず、
		return words[len(words)-2].Base != "に" || last.Base == "なる" || last.Class == text.Content && !strings.Contains("対する関する基づく伴う加える", last.Base)
	}
	afterPredicate := words[len(words)-2].Class == text.Content || words[len(words)-2].Class == text.Function && !strings.Contains("のに", words[len(words)-2].Base)
	return afterPredicate && strings.Contains(" が けど けれど し から ず ", " "+written+" ")
}
