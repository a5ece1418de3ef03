// Package morph analyses Japanese with kagome's copy of UniDic 2.1.2.
package morph

//go:generate go run ./flatten

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/ikawaha/kagome-dict/dict"

	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/kana"
	"github.com/ambimt/ambimt/internal/text"
)

// unidic is set by the file that go generate writes, so that the package compiles without it.
var unidic string

// Grammar is UniDic's account of a morpheme. Levels that do not apply are empty.
type Grammar struct {
	POS               [4]string
	Conjugation, Form string
}

// Token is a morpheme. For a word that UniDic lacks, Base is its surface and the other forms are empty.
type Token struct {
	text.Span
	*Grammar
	Base          string // The dictionary form, in the text's own spelling.
	Lemma         string // One spelling for all variants. A loanword's origin follows a hyphen.
	Reading       string // The lemma's, in katakana.
	Pronunciation string // The surface's, in katakana, with ー for long vowels.
}

// Known reports whether UniDic has the word.
func (t Token) Known() bool { return t.Lemma != "" }

// Analyzer is safe for concurrent use.
type Analyzer struct {
	*tables
	unknown []Grammar
}

// Load returns the analyser.
var Load = sync.OnceValues(func() (*Analyzer, error) {
	t, err := openTables(unidic)
	if err != nil {
		return nil, fault.New(fault.BadModel, "UniDic's tables are not in this build (%v); run ./build.sh or go generate ./internal/morph", err)
	}
	a := &Analyzer{t, make([]Grammar, len(t.Dict.UnkDict.Contents))}
	for id, row := range t.Dict.UnkDict.Contents {
		for level, name := range row[t.Dict.UnkDict.ContentsMeta[dict.POSStartIndex]:][:len(a.unknown[id].POS)] {
			a.unknown[id].POS[level] = strings.TrimPrefix(name, "*")
		}
	}
	return a, nil
})

// Analyze returns the morphemes of s, less white space.
func (a *Analyzer) Analyze(s string) []Token {
	tokens, _ := a.Weigh(s)
	return tokens
}

// Weigh is Analyze, and gives the cost of its reading too. A likelier text costs less.
func (a *Analyzer) Weigh(s string) (tokens []Token, cost int) {
	tokens = make([]Token, 0, len(s)/4+4)
	cost = a.Each(s, func(t Token) { tokens = append(tokens, t) })
	return tokens, cost
}

// Each is Weigh without the list.
func (a *Analyzer) Each(s string, visit func(Token)) (cost int) {
	for at := 0; at < len(s); {
		size := a.chunk(s[at:])
		cost += Searcher{Dict: &a.Dict, Unknown: runs, others: a.others}.Search(s[at:at+size], func(step Step) {
			if step.Span = step.Shift(at); !text.IsBlank(text.First(s[step.Start:])) || step.Trim(s).Len() > 0 {
				visit(a.token(step, s))
			}
		})
		at += size
	}
	return cost
}

// Entries returns every entry that is written just so, the likeliest first.
func (a *Analyzer) Entries(surface string) (tokens []Token) {
	first, found := a.Dict.Index.Da.Find(surface)
	var ids []int
	for id := first; found && id <= first+int(a.others[first]); id++ {
		ids = append(ids, id)
	}
	slices.SortStableFunc(ids, func(x, y int) int { return int(a.Dict.Morphs[x].Weight) - int(a.Dict.Morphs[y].Weight) })
	for _, id := range ids {
		tokens = append(tokens, a.token(Step{text.At(0, len(surface)), int32(id), true}, surface))
	}
	return tokens
}

// chunk returns how much of s to analyse at once. The lattice's memory grows with the text, and its
// time with the square of a run of one script, so both are bounded.
func (a *Analyzer) chunk(s string) int {
	const usual, longest, longestRun = 1 << 10, 1 << 13, 96
	run, category := 0, byte(0)
	for at, r := range s {
		if c := a.Dict.CharacterCategory(r); c != category {
			run, category = 0, c
		}
		if run++; run > longestRun || at >= longest || at >= usual && strings.ContainsRune("。\n", text.Last(s[:at])) {
			return at
		}
	}
	return len(s)
}

func (a *Analyzer) token(step Step, s string) Token {
	t := Token{Span: step.Span}
	if step.Known {
		t.Grammar = &a.Grammars[a.grammar[step.ID]]
		forms := a.forms[a.offsets[step.ID]:]
		for _, form := range [...]*string{&t.Base, &t.Lemma, &t.Reading, &t.Pronunciation} {
			*form, forms = forms[1:][:forms[0]], forms[1:][forms[0]:]
		}
	} else {
		t.Grammar = &a.unknown[step.ID]
	}
	if t.Base == "" {
		t.Base = step.Of(s)
	}
	return t
}

// Words reduces tokens to what features that serve both languages need.
func Words(tokens []Token) []text.Word {
	words := make([]text.Word, len(tokens))
	for i, t := range tokens {
		words[i] = text.Word{Span: t.Span, Class: t.class(), Base: t.Base, Latin: t.latin()}
	}
	return words
}

func (t Token) class() text.Class {
	switch first := text.First(t.Base); {
	case t.POS[1] == "数詞" || text.IsDigit(first):
		return text.Numeral
	case !unicode.IsLetter(first):
		return text.Symbol
	case t.POS[1] == "固有名詞":
		return text.ProperNoun
	case t.POS[0] == "名詞" || !t.Known():
		return text.Noun
	}
	switch t.POS[0] {
	case "接頭辞", "接尾辞":
		return text.Affix
	case "動詞", "形容詞", "形状詞", "副詞", "感動詞":
		if t.POS[1] != "助動詞語幹" && (t.POS[1] != "非自立可能" || text.IsKanji(text.First(t.Base))) {
			return text.Content
		}
	case "補助記号", "記号", "空白":
		return text.Symbol
	}
	return text.Function
}

func (t Token) latin() string {
	_, origin, _ := strings.Cut(t.Lemma, "-")
	switch {
	case text.All(origin, text.IsASCII):
		return origin
	case t.POS[1] == "固有名詞" && t.Pronunciation != "":
		if text.All(t.Base, text.IsKatakana) {
			return text.Capitalise(kana.Romanise(t.Pronunciation, false))
		}
		return kana.WithoutMacrons(kana.Name(t.Pronunciation))
	case !t.Known() && text.All(t.Base, text.IsKatakana):
		return text.Capitalise(kana.Romanise(t.Base, false))
	}
	return ""
}
