package train

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/ambimt/ambimt/internal/text"
)

const withOtherNames, keptNames = 0.5, 4096

var gendered = regexp.MustCompile(`(?i)\b(he|him|his|she|her|mr|mrs|ms|miss)\b`)

// rename gives the people of a pair the names of earlier pairs. A model that can recall a pair's
// names does not learn to read them, and one corpus calls most people Tom.
func (m *maker) rename(p Pair) Pair {
	var edits [2][]text.Edit
	swaps := !gendered.MatchString(p.Text[text.English]) && m.chance(withOtherNames)
	for _, spans := range m.people(p) {
		own := [2]string{spans[0].Of(p.Text[0]), spans[1].Of(p.Text[1])}
		// Names in kanji and foreign names keep different company.
		pool := &m.names[map[bool]int{true: 1}[text.IsKatakana(text.First(own[0]))]]
		if once := strings.Count(p.Text[0], own[0]) == 1 && strings.Count(p.Text[1], own[1]) == 1; swaps && once && len(*pool) > 0 {
			for side, other := range (*pool)[m.rng.IntN(len(*pool))] {
				edits[side] = append(edits[side], text.Edit{Span: spans[side], With: other})
			}
		}
		if !slices.Contains(*pool, own) {
			*pool = append((*pool)[max(0, len(*pool)+1-keptNames):], own)
		}
	}
	return p.edit(text.Japanese, edits[0]...).edit(text.English, edits[1]...)
}

// people returns the personal names that stand by themselves on both sides, word for word.
func (m *maker) people(p Pair) (found [][2]text.Span) {
	s, english := p.Text[text.Japanese], p.Text[text.English]
	tokens := m.Japanese.Analyze(s)
	isName := func(i int) bool { return i < len(tokens) && tokens[i].POS[2] == "人名" }
	for i := 0; i < len(tokens); i++ {
		if !isName(i) || i > 0 && tokens[i-1].POS[0] != "助詞" && tokens[i-1].Of(s) != "、" {
			continue
		}
		span, words := tokens[i].Span, 1
		for ; isName(i+1) || isName(i+2) && tokens[i+1].Of(s) == "・"; i++ {
			if isName(i + 1) {
				span.End, words = tokens[i+1].End, words+1
			}
		}
		other, ok := p.counterpart(text.Japanese, span)
		parts := strings.Fields(other.Of(english))
		uncapitalised := func(word string) bool { return !unicode.IsUpper(text.First(word)) || !text.All(word, text.IsLatin) }
		if ok && len(parts) == words && !strings.HasSuffix(other.Of(english), "s") && !slices.ContainsFunc(parts, uncapitalised) && i+1 < len(tokens) && (tokens[i+1].POS[0] == "助詞" || tokens[i+1].POS[0] == "接尾辞") {
			found = append(found, [2]text.Span{span, other})
		}
	}
	return found
}
