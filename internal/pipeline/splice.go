package pipeline

import (
	"slices"
	"strings"

	"github.com/ambimt/ambimt/internal/morph"
	"github.com/ambimt/ambimt/internal/network"
	"github.com/ambimt/ambimt/internal/sentence"
	"github.com/ambimt/ambimt/internal/text"
)

// cutEarly cuts Japanese beside a set phrase, or where it runs on after a whole sentence as speech and
// chat do. The model has seen few such sentences, and drops one of the two.
func (u *unit) cutEarly(s *Source) (pending []*unit, ok bool) {
	if it := u.item; it.from != text.Japanese || it.goal != toTranslation || it.continuation != nil || u.lifted.Len() > 0 {
		return nil, false
	}
	at, whole := u.besidePhrase(s)
	if at == 0 && !whole {
		at = splice(s.Text, s.Tokens)
	}
	if at == 0 || slices.ContainsFunc(s.Annotations, func(a text.Annotation) bool { return a.Start < at && at < a.End }) {
		return nil, false
	}
	return u.cut(s, at)
}

// splice returns where a second sentence starts after only a comma or a space, or 0.
// The first must be more than an interjection, and the second more than the name of who is addressed.
func splice(s string, tokens []morph.Token) int {
	const shortest = len("そうですよね") + 1
	brackets, insideUntil, lastPredicate := sentence.Brackets(s), 0, 0
	for i, t := range tokens {
		if t.Conjugation != "" {
			lastPredicate = i
		}
	}
	for i, t := range tokens[:lastPredicate] {
		if insideUntil = max(insideUntil, brackets[t.Start]); t.End < max(insideUntil, shortest) {
			continue
		}
		next := i + 1
		if tokens[next].Base == "、" {
			next++
		}
		// A particle, such as a quotative, ties what follows to what came before.
		if t.End < tokens[next].Start && endsSentence(tokens[:i+1]) &&
			!slices.Contains([]string{"助詞", "助動詞", "補助記号"}, tokens[next].POS[0]) && text.IsWordCharacter(text.First(s[tokens[next].Start:])) {
			return tokens[next].Start
		}
	}
	return 0
}

// endsSentence reports whether words end in a polite predicate, or in any predicate with a final particle.
// か may list alternatives, and ですね after a particle is only a pause.
func endsSentence(tokens []morph.Token) bool {
	n := len(tokens)
	for n > 0 && tokens[n-1].POS[1] == "終助詞" && tokens[n-1].Base != "か" {
		n--
	}
	if n < 2 {
		return false
	}
	last, before := tokens[n-1], tokens[n-2]
	final := strings.HasPrefix(last.Form, "終止形") || strings.HasPrefix(last.Form, "意志推量形") || last.Form == "命令形"
	pause := last.Conjugation == "助動詞-デス" && before.POS[0] == "助詞" && before.POS[1] != "準体助詞"
	return final && !pause && (n < len(tokens) || StyleOf(tokens) == network.Polite)
}
