package pipeline

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/ambimt/ambimt/internal/lexicon"
	"github.com/ambimt/ambimt/internal/model"
	"github.com/ambimt/ambimt/internal/names"
	"github.com/ambimt/ambimt/internal/text"
	"github.com/ambimt/ambimt/kernels"
)

// Names pairs the names' tables with the reader's dictionaries.
func (r *Reader) Names(tables *model.Names) names.Names {
	return names.Names{Readings: tables.Readings, Letters: tables.Letters, Dictionary: r.Dictionary, Analyzer: r.Japanese}
}

// Analysis is the source as the heads read it.
func (s *Source) Analysis(states kernels.Matrix) names.Analysis {
	return names.Analysis{Text: s.Text, Tokens: s.Tokens, Pieces: s.Pieces, States: states}
}

// A name that is doubted more than this is left to the dictionary's suggestions.
const leastFirmName = 0.6

// findsNames reports whether an item's names are to be found.
func (it *item) findsNames() bool { return it.from == text.Japanese && !it.Without[WithNames] }

// annotateNames adds a job's firm names to its source, and keeps the rest for the result.
func (t *translator) annotateNames(u *kernels.Unit, j *job) {
	s, analysis := j.source, j.source.Analysis(j.states)
	for _, name := range t.names.Find(u, t.nameHead, analysis) {
		if s.crosses(name) {
			continue // The caller has had the last word.
		}
		name = t.names.Spell(analysis, name, j.item.NameStyle, j.item.memory)
		_, slotted := t.slotKind(name)
		if name.Firm = name.Firm && name.Confidence >= leastFirmName && !slotted; !name.Firm {
			j.unused = append(j.unused, name)
		} else {
			s.addName(name)
		}
	}
}

// preferCommonWords ranks a word's meaning over its romaji where no name was found. The analyser takes
// 陽子 for a given name, and the corpora know 氷上 best as a place.
func (t *translator) preferCommonWords(j *job, matches []lexicon.Match) {
	const leastShare = 6 // The meaning needs one vote for this many of the romaji's.
	for _, m := range matches {
		if len(m.Glosses) < 2 || !strings.ContainsFunc(m.Key, text.IsKanji) {
			continue
		}
		first, second := m.Glosses[0], m.Glosses[1]
		lower := strings.ToLower(first.Text)
		forms, _ := t.English.Forms.Get(t.English.Lemma(lower))
		romaji := first.Text == text.Capitalise(lower) && text.All(lower, text.IsLatin) && forms == ""
		named := slices.ContainsFunc(j.unused, func(name text.Annotation) bool { return name.Kind != text.Sense && name.Overlaps(m.Span) })
		if romaji && !named && unicode.IsLower(text.First(second.Text)) && second.Score*leastShare >= first.Score {
			m.Glosses[0].Text, m.Glosses[1].Text = second.Text, first.Text
		}
	}
}

// englishNames finds runs of two or more capitalised words that are not ordinary ones. A run is
// written in katakana if the dictionary has all of it, and otherwise stays as it is.
func (t *translator) englishNames(s *Source) (found []text.Annotation) {
	isName := func(w text.Word) bool {
		written := w.Of(s.Text)
		if lower := strings.ToLower(written); len(written) > 1 && written != lower && written == text.Capitalise(lower) {
			ordinary, _ := t.isOrdinary(lower)
			return !ordinary
		}
		return false
	}
	for i := 0; i < len(s.Words); i++ {
		end := i
		for end < len(s.Words) && isName(s.Words[end]) && (end == i || s.Words[end-1].End+1 == s.Words[end].Start) {
			end++
		}
		if end-i < 2 {
			continue
		}
		name := text.Annotation{Kind: text.Person, Span: s.Words[i].Join(s.Words[end-1].Span), Confidence: leastFirmName, Firm: true}
		var parts []string
		for _, word := range s.Words[i:end] {
			if glosses := t.Dictionary.Entry(word.Of(s.Text)).Glosses; glosses != nil && text.All(glosses[0].Text, text.IsKatakana) {
				parts = append(parts, glosses[0].Text)
			}
		}
		if name.Target = strings.Join(parts, "・"); len(parts) < end-i {
			name.Target = name.Of(s.Text)
		}
		// A phrase that the dictionary has whole, such as Hong Kong, is its business.
		if matches := t.Dictionary.Matches(s.Text, s.Words[i:end]); len(matches) == end-i {
			found = append(found, name)
		}
		i = end - 1
	}
	return found
}

var title = regexp.MustCompile(`\b(?:Mr|Mrs|Ms|Miss)\.? $`)

// mendTitles keeps the model from guessing a gender: さん says nothing of it. A title stays only where
// the source has one, or for a name whose gender the caller gave, and then is the right one.
func mendTitles(source string, annotations []text.Annotation, translation *Translation) {
	for _, a := range annotations {
		for from := 0; a.Kind == text.Person && !names.Titled(source, a.Span); {
			span, found := text.FindWord(translation.Text[from:], a.Target)
			if !found {
				break
			}
			span = span.Shift(from)
			before := translation.Text[max(0, span.Start-len("Mrs. ")-1):span.Start]
			if from = span.End; title.MatchString(before) {
				old, with := title.FindString(before), map[string]string{"male": "Mr. ", "female": "Ms. "}[a.Gender]
				translation.edit(text.Edit{Span: text.At(span.Start-len(old), span.Start), With: with})
				from += len(with) - len(old)
			}
		}
	}
}

// Speller returns the tables that spell names.
func (p *Pipeline) Speller() (names.Names, error) {
	t, err := p.translators[text.Japanese]()
	if err != nil {
		return names.Names{}, err
	}
	return t.names, nil
}

// foreignSound marks katakana as a loanword's: native words seldom have these sounds, or end in a bare consonant's kana.
var foreignSound = regexp.MustCompile(`[ーァィェォヴパピプペポ]|[スルトドクグフムブズ]$`)

// spellLoanwords suggests a likely Latin spelling for foreign words that no dictionary has, in place of their romaji.
func (t *translator) spellLoanwords(matches []lexicon.Match) {
	for _, m := range matches {
		word := m.Words[0]
		if len(m.Glosses) == 1 && m.Glosses[0].Text == word.Latin && text.All(m.Key, text.IsKatakana) && foreignSound.MatchString(m.Key) && t.Japanese.Entries(m.Key) == nil {
			if latin, listed := t.names.ListedForeign(m.Key); listed {
				m.Glosses[0].Text = latin
			} else if latin = t.names.Transliterate(m.Key); latin != "" {
				m.Glosses[0].Text = latin
			}
		}
	}
}
