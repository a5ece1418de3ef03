package train

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/ambimt/ambimt/internal/lexicon"
	"github.com/ambimt/ambimt/internal/pipeline"
	"github.com/ambimt/ambimt/internal/text"
)

const (
	rareShare    = 1.0 / 2000 // Words in fewer of the sentences get a hint.
	keptGlosses  = 3
	learnedShare = 0.15 // Of a word's sentences, for a gloss that no dictionary lists.
)

// usage is how often the corpora have a word, each listed gloss beside it, and each phrase linked to it.
type usage struct {
	sentences, words int
	listed           map[string]int
	linked           map[string]int
}

func countUsage(d *Data, lexer pipeline.Lexer, dictionary lexicon.Dictionary) (counts map[string]*usage, sentences int) {
	counts = map[string]*usage{}
	language := dictionary.Language
	isTerms := make([]bool, len(d.Corpora))
	for i, c := range d.Corpora {
		isTerms[i] = c.isTerms()
	}
	for _, p := range d.Pairs {
		if p.HeldOut() || isTerms[p.Corpus] {
			continue
		}
		sentences++
		words, _ := lexer.Words(language, p.Text[language])
		ref := lexer.Reference(language.Other(), p.Text[language.Other()])
		var seen []string
		for _, m := range dictionary.Matches(p.Text[language], words) {
			if slices.Contains(seen, m.Key) {
				continue
			}
			seen = append(seen, m.Key)
			u := counts[m.Key]
			if u == nil {
				u = &usage{words: len(m.Words), listed: map[string]int{}, linked: map[string]int{}}
				counts[m.Key] = u
			}
			u.sentences++
			for _, g := range m.Glosses {
				if ref.Uses(g.Text) {
					u.listed[g.Text]++
				}
			}
			if span, ok := p.counterpart(language, m.Span); ok {
				if _, base := ref.Phrase(span); base != "" {
					u.linked[base]++
				}
			}
		}
	}
	return counts, sentences
}

// entry scores a word's glosses. One from the alignments alone needs two sentences behind it.
func entry(listed []string, u *usage) (e lexicon.Entry) {
	for place, gloss := range listed {
		e.Glosses = append(e.Glosses, lexicon.Gloss{Text: gloss, Score: u.listed[gloss]*lexicon.Vote + max(1, 15/(place+1))})
	}
	for _, gloss := range slices.Sorted(maps.Keys(u.linked)) {
		// Part of a listed gloss is the aligner missing a word, not another translation.
		partial := func(whole string) bool {
			return strings.EqualFold(whole, gloss) || strings.Contains(whole, gloss) && 2*u.listed[whole] >= u.linked[gloss]
		}
		if n := u.linked[gloss]; float64(n) >= learnedShare*float64(u.sentences) && !slices.ContainsFunc(listed, partial) {
			e.Glosses = append(e.Glosses, lexicon.Gloss{Text: gloss, Score: (n - 1) * lexicon.Vote})
		}
	}
	e.Rank()
	return e
}

// buildDictionary ranks the listed glosses by how the corpora translate each word.
func buildDictionary(d *Data, lexer pipeline.Lexer, language text.Language, listed map[string][]string) lexicon.Dictionary {
	values := make(map[string]string, len(listed))
	for key, glosses := range listed {
		values[key] = entry(glosses, new(usage)).String()
	}
	counts, sentences := countUsage(d, lexer, lexicon.Dictionary{Language: language, Table: lexicon.NewTable(values)})
	for key := range listed {
		if counts[key] == nil {
			counts[key] = new(usage)
		}
	}
	clear(values)
	for key, u := range counts {
		e := entry(listed[key], u)
		e.Frequent = float64(u.sentences) >= rareShare*float64(sentences)
		// A phrase that is seldom translated as listed is mostly an accident of its words.
		accident := u.words > 1 && u.sentences >= 8 && (e.Glosses == nil || e.Glosses[0].Score/lexicon.Vote <= u.sentences/10)
		if accident || e.Glosses == nil && !e.Frequent || strings.ContainsFunc(key, unicode.IsControl) {
			continue
		}
		keep := keptGlosses
		if u.sentences == 0 {
			keep = 2 // No vote can be taken back, so the third would never be used.
		}
		e.Glosses = e.Glosses[:min(keep, len(e.Glosses))]
		values[key] = e.String()
	}
	return lexicon.Dictionary{Language: language, Table: lexicon.NewTable(values)}
}
