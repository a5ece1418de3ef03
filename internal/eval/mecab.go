package eval

import (
	"slices"
	"strings"
	"sync"

	"github.com/ikawaha/kagome-dict/dict"
	"github.com/ikawaha/kagome-dict/ipa"

	"github.com/ambimt/ambimt/internal/morph"
	"github.com/ambimt/ambimt/internal/text"
)

// kagome guesses unknown words in another way than MeCab, which moves BLEU by up to 0.1. So its
// IPADIC is searched here by MeCab's rules.
var ipadic = sync.OnceValue(ipa.DictShrink)

// unknownLengths is the last column of IPADIC's char.def, and longestGroup MeCab's max-grouping-size.
var unknownLengths = map[string]int{"KANJI": 2, "HIRAGANA": 2, "KATAKANA": 2}

const longestGroup = 24

// The two copies of IPADIC were converted from EUC-JP with different tables.
var otherMinus = strings.NewReplacer("−", "－", "－", "−")

// unknownEnds is MeCab's guess at unknown words.
func unknownEnds(d *dict.Dict, s string, ends []int) []int {
	kind := func(r rune) string { return strings.TrimSuffix(d.CharClass[d.CharacterCategory(r)], "NUMERIC") }
	category, count, group := d.CharacterCategory(text.First(s)), 0, 0
	for _, r := range s {
		if kind(r) != kind(text.First(s)) || count > longestGroup+1 {
			break
		}
		if count, group = count+1, group+len(string(r)); count <= unknownLengths[d.CharClass[category]] {
			ends = append(ends, group)
		}
	}
	if d.GroupList[category] && count <= longestGroup+1 {
		ends = append(ends, group)
	}
	return slices.Compact(ends)
}

// tokeniseJapanese cuts as sacreBLEU's ja-mecab does.
func tokeniseJapanese(s string) (words []string) {
	s = strings.TrimSpace(s)
	spaces := func(rest string) int { return len(rest) - len(strings.TrimLeft(rest, " \t\n\v")) }
	morph.Searcher{Dict: ipadic(), Unknown: unknownEnds, Skip: spaces, LastWins: true}.Search(otherMinus.Replace(s), func(step morph.Step) {
		words = append(words, strings.Fields(step.Of(s))...)
	})
	return words
}
