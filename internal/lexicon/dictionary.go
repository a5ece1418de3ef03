package lexicon

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ambimt/ambimt/internal/text"
)

const longestMatch = 7 // In words.

// Dictionary gives glosses for the words of one language.
type Dictionary struct {
	Language text.Language
	Table    Table
}

// Match is a word or phrase of a text, with its entry. A word that the dictionary lacks has an
// entry too, with a spelling as its gloss if there is one.
type Match struct {
	text.Span
	Key   string
	Words []text.Word
	Entry
}

// Entry returns a key's entry, which has no glosses if the dictionary lacks it.
func (d Dictionary) Entry(key string) Entry {
	value, _ := d.Table.Get(key)
	return parseEntry(value)
}

// Matches cuts the meaningful words of s into the longest phrases that the dictionary has.
func (d Dictionary) Matches(s string, words []text.Word) (matches []Match) {
	for len(words) > 0 {
		m, size := d.Longest(s, words), 1
		if m.Words != nil {
			matches, size = append(matches, m), len(m.Words)
		}
		words = words[size:]
	}
	return matches
}

// Longest returns the longest phrase that starts at the first of words. It has no words if there is none.
func (d Dictionary) Longest(s string, words []text.Word) (m Match) {
	first := words[0]
	if first.Class == text.Symbol || text.IsDigit(text.First(first.Base)) {
		return m
	}
	stem, meaningful, value := "", false, ""
	for i, word := range words[:min(len(words), longestMatch)] {
		meaningful = meaningful || word.Meaningful()
		keys, goesOn := d.keys(s, word, i == 0), false
		for _, key := range slices.Backward(keys) {
			found, isPrefix := d.Table.Get(stem + key)
			if goesOn = goesOn || isPrefix; found != "" && (meaningful || i > 0 && first.Class != text.Function) && d.mayMatch(stem+key, words[:i+1]) {
				m, value = Match{Span: first.Join(word.Span), Key: stem + key, Words: words[:i+1]}, found
			}
		}
		if d.Language == text.English {
			stem += word.Base + " "
		} else {
			stem += word.Of(s)
		}
		if !goesOn {
			break
		}
	}
	if m.Words == nil && first.Meaningful() {
		m = Match{Span: first.Span, Key: first.Base, Words: words[:1]}
	}
	if m.Entry = parseEntry(value); len(m.Words) == 1 {
		d.respell(s, &m)
	}
	return m
}

// keys returns the forms under which a word may be listed, best first.
func (d Dictionary) keys(s string, word text.Word, alone bool) []string {
	surface := word.Of(s)
	switch {
	case d.Language == text.English && alone && word.Class == text.ProperNoun:
		return []string{surface, word.Base}
	case d.Language == text.English && alone && unicode.IsUpper(text.First(surface)):
		return []string{word.Base, surface}
	case d.Language == text.English || surface == word.Base:
		return []string{word.Base}
	}
	return []string{word.Base, surface}
}

// mayMatch rules out entries that would be found by accident: short kana, and runs that start
// with a particle or that only add one to a word (今日は is seldom "hello").
func (d Dictionary) mayMatch(key string, words []text.Word) bool {
	if d.Language == text.English {
		return true
	}
	size := utf8.RuneCountInString(key)
	return words[0].Class != text.Function && (size > 2 || !text.All(key, text.IsHiragana)) &&
		(len(words) != 2 || words[1].Class != text.Function || size > 3)
}

// respell gives a single word its spelling where the dictionary has nothing, or has only a
// common noun for what the analyser takes to be a name.
func (d Dictionary) respell(s string, m *Match) {
	word, spelling := m.Words[0], m.Words[0].Latin
	// Japanese has acronyms of its own, such as CM, which the corpora show to need translating.
	own := d.Language == text.Japanese && word.Len() <= 3 && word.Of(s) == strings.ToUpper(word.Of(s)) && m.Glosses != nil && m.Glosses[0].Score >= 3*Vote
	if text.All(word.Of(s), d.Language.Other().Writes) && !own {
		m.Frequent, m.Glosses, spelling = false, nil, word.Of(s)
	}
	if d.Language == text.English && m.Glosses == nil && word.Class == text.ProperNoun {
		spelling = word.Of(s)
	}
	commonNoun := m.Glosses != nil && word.Class == text.ProperNoun && strings.ToLower(m.Glosses[0].Text) == m.Glosses[0].Text
	if spelling != "" && (m.Glosses == nil || commonNoun) {
		m.Frequent, m.Glosses = false, append([]Gloss{{spelling, 1}}, m.Glosses...)
		if commonNoun {
			m.Glosses[0].Score += m.Glosses[1].Score
		}
	}
}

// Annotation returns the suggestion for a rare word or a name: its best gloss, with the next if that is close.
func (m Match) Annotation() (text.Annotation, bool) {
	if len(m.Glosses) == 0 || m.Frequent && m.Words[0].Class != text.ProperNoun {
		return text.Annotation{}, false
	}
	total := float32(Vote) // For the glosses that nobody listed.
	for _, g := range m.Glosses {
		total += float32(g.Score)
	}
	a := text.Annotation{Kind: text.Gloss, Span: m.Span, Target: m.Glosses[0].Text, Confidence: float32(m.Glosses[0].Score) / total, Inflects: true}
	for _, g := range m.Glosses[1:] {
		if !strings.EqualFold(g.Text, a.Target) {
			a.Alternatives = append(a.Alternatives, text.Alternative{Target: g.Text, Confidence: float32(g.Score) / total})
		}
	}
	return a, true
}
