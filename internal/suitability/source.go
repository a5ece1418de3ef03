// Package suitability says how far to trust a translation: from the source alone before
// translating (Noguchi and Kajiwara), and from the search's own evidence afterwards.
package suitability

import (
	"slices"
	"strings"

	"github.com/ambimt/ambimt/internal/lexicon"
	"github.com/ambimt/ambimt/internal/morph"
	"github.com/ambimt/ambimt/internal/text"
	"github.com/ambimt/ambimt/kernels"
)

// Cause is something in a source that a writer can change.
type Cause string

// The causes.
const (
	RareName       Cause = "rare_name"
	UnknownWord    Cause = "unknown_word"
	UncertainSense Cause = "uncertain_sense"
	Slang          Cause = "slang"
	LongClause     Cause = "long_clause"
)

var causes = []Cause{RareName, UnknownWord, UncertainSense, Slang, LongClause}

// Reason is a span that makes a sentence harder to translate.
type Reason struct {
	Kind Cause `json:"kind"`
	text.Span
	Source string `json:"source"`
}

// Sentence is a folded Japanese sentence with the annotators' findings.
type Sentence struct {
	Text        string
	Tokens      []morph.Token
	Annotations []text.Annotation // Without glosses.
	Matches     []lexicon.Match   // Of the words that no annotation covers.
	States      kernels.Matrix
	// RareName says whether the corpora seldom have a name.
	RareName func(text.Annotation) bool
	Slang    lexicon.Table
}

// A clause is long past this many morphemes. A word is uncertain when its best gloss has under
// this share of the corpora's votes.
const longClause, certainShare = 32, 0.4

func (s Sentence) cause(m lexicon.Match) (Cause, bool) {
	votes := 0
	for _, g := range m.Glosses {
		votes += g.Score
	}
	switch word := m.Words[0]; {
	case m.Frequent || !strings.ContainsFunc(m.Key, text.IsJapanese):
		return "", false
	case word.Class == text.ProperNoun && len(m.Words) == 1:
		return RareName, votes < 5*lexicon.Vote
	case votes <= 1:
		return UnknownWord, len(m.Key) > 2*len("あ") || !text.All(m.Key, text.IsHiragana)
	}
	return UncertainSense, votes > 4*lexicon.Vote && float32(m.Glosses[0].Score) < certainShare*float32(votes)
}

// Reasons returns what may go wrong, in the order of the text.
func (s Sentence) Reasons() (reasons []Reason) {
	for _, a := range s.Annotations {
		if a.Kind == text.Person && s.RareName(a) {
			reasons = append(reasons, Reason{Kind: RareName, Span: a.Span})
		}
	}
	for i := 0; i < len(s.Tokens); i++ { // The analyser often cuts slang into several words.
		for j := min(i+3, len(s.Tokens)) - 1; j >= i && s.Tokens[i].POS[0] != "助詞" && s.Tokens[i].POS[0] != "助動詞"; j-- {
			span, stem := s.Tokens[i].Join(s.Tokens[j].Span), s.Text[s.Tokens[i].Start:s.Tokens[j].Start]
			written, _ := s.Slang.Get(span.Of(s.Text))
			if base, _ := s.Slang.Get(stem + s.Tokens[j].Base); written+base != "" && span.Len() > len("あ") {
				reasons, i = append(reasons, Reason{Kind: Slang, Span: span}), j
				break
			}
		}
	}
	for _, m := range s.Matches {
		if cause, ok := s.cause(m); ok && !slices.ContainsFunc(reasons, func(r Reason) bool { return r.Overlaps(m.Span) }) {
			reasons = append(reasons, Reason{Kind: cause, Span: m.Span})
		}
	}
	start := 0
	for i, t := range s.Tokens {
		if t.POS[1] == "読点" || t.POS[1] == "句点" || i+1 == len(s.Tokens) {
			if i-start > longClause {
				reasons = append(reasons, Reason{Kind: LongClause, Span: s.Tokens[start].Join(t.Span)})
			}
			start = i + 1
		}
	}
	slices.SortStableFunc(reasons, func(a, b Reason) int { return a.Start - b.Start })
	return reasons
}

var partsOfSpeech = []string{"動詞", "助動詞", "副詞", "代名詞", "接続助詞", "終助詞", "係助詞", "固有名詞", "数詞", "読点", "句点", "括弧開", "サ変可能"}

// Findings is how many features come before the encoder's state.
const Findings = 44

// Features returns the findings, as counts and as shares of the words, and then the mean of the encoder's states.
func (s Sentence) Features(u *kernels.Unit, reasons []Reason) []float32 {
	words := float32(max(1, len(s.Tokens)))
	features := append(make([]float32, 0, Findings+s.States.Cols), kernels.Log(words), words/32, float32(s.States.Rows)/words)
	add := func(n int) { features = append(features, kernels.Log(float32(1+n)), float32(n)/words) }
	for _, cause := range causes {
		add(count(reasons, func(r Reason) bool { return r.Kind == cause }))
	}
	add(count(s.Annotations, func(a text.Annotation) bool { return a.Kind == text.Number }))
	add(count(s.Annotations, func(a text.Annotation) bool { return a.Kind != text.Number }))
	add(count(s.Matches, func(m lexicon.Match) bool { return m.Frequent }))
	add(count(s.Matches, func(m lexicon.Match) bool { return len(m.Words) > 1 }))
	for _, votes := range []int{1, 4, 20} { // Rare words, by how well the corpora bear out their best gloss.
		add(count(s.Matches, func(m lexicon.Match) bool {
			return !m.Frequent && (len(m.Glosses) == 0 || m.Glosses[0].Score < votes*lexicon.Vote+6)
		}))
	}
	for _, name := range partsOfSpeech {
		features = append(features, kernels.Log(float32(1+count(s.Tokens, func(t morph.Token) bool { return slices.Contains(t.POS[:], name) }))))
	}
	for _, script := range []func(rune) bool{text.IsKanji, text.IsHiragana, text.IsKatakana, text.IsASCII} {
		runes := []rune(s.Text)
		features = append(features, float32(count(runes, script))/float32(max(1, len(runes))))
	}
	features = features[:Findings+s.States.Cols]
	for row := range s.States.Rows {
		u.AddScaled(features[Findings:], s.States.Row(row), 1/float32(s.States.Rows))
	}
	return features
}

func count[T any](items []T, test func(T) bool) (n int) {
	for _, item := range items {
		if test(item) {
			n++
		}
	}
	return n
}
