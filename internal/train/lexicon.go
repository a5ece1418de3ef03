package train

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/ambimt/ambimt/internal/kana"
	"github.com/ambimt/ambimt/internal/lexicon"
	"github.com/ambimt/ambimt/internal/pipeline"
	"github.com/ambimt/ambimt/internal/sense"
	"github.com/ambimt/ambimt/internal/text"
)

// Rule says which words are ambiguous in translation.
type Rule struct {
	Frequency               int // The least.
	LeastSenses, MostSenses int
	// A sense has at least this Probability, and is less than Gap under the best one's.
	Probability, Gap float64
}

// PaperRule is Takada's.
var PaperRule = Rule{20, 2, 10, 0.1, 0.2}

// census is how the corpora translate each headword.
type census struct {
	words   map[string]*headword
	byPair  [][]*headword // What each pair has.
	english lexicon.English
	// dictionary tells the English words that have no inflections.
	dictionary lexicon.Dictionary
}

type headword struct {
	frequency int
	links     []translated
}

// translated is one link of a headword. frame is the phrase with the small words that go with it.
type translated struct {
	phrase, frame string
	weight        float32
}

// takeCensus follows every headword's links. A corpus counts by its weight in the mix.
func takeCensus(d *Data, r *pipeline.Reader, english lexicon.Dictionary, threads int) census {
	type found struct {
		key string
		translated
	}
	c := census{map[string]*headword{}, make([][]*headword, len(d.Pairs)), r.English, english}
	const block = 1 << 15
	for start := 0; start < len(d.Pairs); start += block {
		pairs := d.Pairs[start:min(start+block, len(d.Pairs))]
		all := make([][]found, len(pairs))
		inParallel(len(pairs), threads, func(_, from, to int) {
			for i := from; i < to; i++ {
				p, corpus := pairs[i], d.Corpora[pairs[i].Corpus]
				if p.HeldOut() && len(d.Pairs) >= leastJudged || corpus.Name == edictCorpus {
					continue
				}
				source := &pipeline.Source{Text: p.Text[r.Language]}
				source.Words, _ = r.Words(r.Language, source.Text)
				source.Annotate(r.Numbers(source))
				ref := r.Reference(r.Language.Other(), p.Text[r.Language.Other()])
				for _, h := range sense.Headwords(r.Matches(source)) {
					f := found{h.Key, translated{weight: float32(corpus.Weight)}}
					if span, ok := p.counterpart(r.Language, h.Span); ok {
						f.phrase, f.frame = framed(ref, span)
					}
					all[i] = append(all[i], f)
				}
			}
		})
		for i, own := range all {
			for _, f := range own {
				h := c.words[f.key]
				if h == nil {
					h = new(headword)
					c.words[f.key] = h
				}
				if h.frequency++; f.phrase != "" {
					h.links = append(h.links, f.translated)
				}
				c.byPair[start+i] = append(c.byPair[start+i], h)
			}
		}
	}
	return c
}

// prepositions can belong to the word before them.
var prepositions = text.Set("on in to for from with at into about up down out off over as")

// framed returns the phrase within a span, and for English also with the preposition after it: "be based on".
func framed(ref lexicon.Reference, span text.Span) (phrase, frame string) {
	inflected, phrase := ref.Phrase(span)
	if phrase == "" || strings.ContainsAny(phrase, "|\t") {
		return "", ""
	} else if ref.Language == text.Japanese {
		return phrase, phrase
	}
	if inflected.Start == 0 {
		phrase = strings.ToLower(phrase) // The capital is the sentence's.
	}
	next := slices.IndexFunc(ref.Words, func(w text.Word) bool { return w.Start >= inflected.End })
	if next < 0 || !prepositions[ref.Words[next].Base] {
		return phrase, phrase
	}
	if written := strings.ToLower(inflected.Of(ref.Text)); strings.HasSuffix(written, "ed") && ref.Uses("be") {
		return phrase, "be " + written + " " + ref.Words[next].Base
	}
	return phrase, phrase + " " + ref.Words[next].Base
}

func heaviest(weights map[string]float32) []string {
	return slices.SortedFunc(maps.Keys(weights), func(a, b string) int { return cmp.Or(cmp.Compare(weights[b], weights[a]), strings.Compare(a, b)) })
}

// isSpelling reports whether a phrase only spells Japanese, as names and the Kyoto corpus do.
func (c census) isSpelling(phrase string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(phrase, func(r rune) bool { return r == ' ' || r == '-' }), func(word string) bool {
		listed, _ := c.english.Forms.Get(c.english.Lemma(word))
		return kana.IsRomaji(word) && listed == "" && len(word) > 2 && (word != strings.ToLower(word) || c.dictionary.Entry(word).Glosses == nil)
	})
}

// forms returns a phrase as senses are compared, and then its inflections.
func (c census) forms(phrase string, language text.Language) []string {
	if language == text.Japanese {
		return []string{phrase}
	}
	key := c.english.Key(strings.ToLower(phrase))
	forms := append([]string{key}, c.english.Inflections(key)...)
	for i := range forms {
		forms[i] = " " + forms[i] + " "
	}
	return forms
}

// senses returns a headword's translations, likeliest first. Phrases that differ only in case or
// inflection are one, and so is a phrase with a part of it, which is the aligner missing a word.
func (c census) senses(h *headword, to text.Language) (senses []sense.Sense) {
	const candidates, framedShare = 24, 0.6
	phrases, total := map[string]float32{}, float32(0)
	for _, l := range h.links {
		phrases[l.phrase], total = phrases[l.phrase]+l.weight, total+l.weight
	}
	var keys [][]string // The forms of each sense.
	ranked := heaviest(phrases)
	for _, phrase := range ranked[:min(candidates, len(ranked))] {
		if to == text.English && c.isSpelling(phrase) {
			continue
		}
		key := c.forms(phrase, to)
		within := func(a, b []string) bool {
			return slices.ContainsFunc(a, func(form string) bool { return strings.Contains(b[0], form) })
		}
		i := slices.IndexFunc(keys, func(other []string) bool { return within(key, other) || within(other, key) })
		if i >= 0 && to == text.English && slices.Contains(key[1:], keys[i][0]) {
			senses[i].Wordings[0], keys[i] = phrase, key // The sense is named by its lemma.
		}
		if i < 0 {
			frames := map[string]float32{}
			for _, l := range h.links {
				if l.phrase == phrase {
					frames[l.frame] += l.weight
				}
			}
			wording := phrase
			if frame := heaviest(frames)[0]; frames[frame] >= framedShare*phrases[phrase] {
				wording = frame
			}
			i, keys, senses = len(keys), append(keys, key), append(senses, sense.Sense{Wordings: []string{wording}})
		}
		senses[i].Probability += float64(phrases[phrase] / total)
	}
	slices.SortStableFunc(senses, func(a, b sense.Sense) int { return cmp.Compare(b.Probability, a.Probability) })
	return senses
}

// ambiguous returns the entries of the words that a rule keeps.
func (c census) ambiguous(rule Rule, to text.Language) map[string]sense.Entry {
	entries := map[string]sense.Entry{}
	for key, h := range c.words {
		// A word that is seldom linked has no probabilities to speak of.
		if h.frequency < rule.Frequency || 2*len(h.links) < rule.Frequency {
			continue
		}
		senses := c.senses(h, to)
		kept := slices.DeleteFunc(slices.Clone(senses), func(s sense.Sense) bool {
			return s.Probability < rule.Probability || senses[0].Probability-s.Probability >= rule.Gap
		})
		if len(kept) >= rule.LeastSenses && len(kept) <= rule.MostSenses {
			entries[key] = sense.Entry{Frequency: h.frequency, Senses: kept}
		}
	}
	return entries
}

// numbered returns entries whose senses are edict's, for the words that keep accepts.
func (c census) numbered(records []lexicon.Record, rule Rule, keep func(key string) bool) map[string]sense.Entry {
	entries := map[string]sense.Entry{}
	for _, r := range records {
		var senses []sense.Sense
		for _, s := range r.Senses {
			var glosses []string
			for _, gloss := range s.Glosses {
				if gloss = lexicon.Bare(gloss); isShortEnglish(gloss) && !strings.Contains(gloss, "|") {
					glosses = append(glosses, gloss)
				}
			}
			if glosses != nil && !grammatical(s) && len(senses) < rule.MostSenses {
				senses = append(senses, sense.Sense{Wordings: glosses})
			}
		}
		for _, key := range r.Spellings() {
			if h := c.words[key]; h != nil && h.frequency >= rule.Frequency && len(senses) >= rule.LeastSenses && keep(key) && (r.Common || entries[key].Senses == nil) {
				entries[key] = sense.Entry{Frequency: h.frequency, Senses: senses}
			}
		}
	}
	return entries
}
