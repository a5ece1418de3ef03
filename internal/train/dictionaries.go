package train

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ambimt/ambimt/internal/file"
	"github.com/ambimt/ambimt/internal/kana"
	"github.com/ambimt/ambimt/internal/lexicon"
	"github.com/ambimt/ambimt/internal/text"
)

const (
	edictCorpus    = "edict"
	glossesPerWord = 14
)

// listings is, for each language, the glosses that the dictionaries list for each word, best first.
type listings [2]map[string][]string

func (l listings) add(language text.Language, key, gloss string) {
	if own := l[language][key]; key != "" && gloss != "" && len(own) < glossesPerWord && !slices.Contains(own, gloss) {
		l[language][key] = append(own, gloss)
	}
}

func isShortEnglish(gloss string) bool {
	return gloss != "" && strings.Count(gloss, " ") < lexicon.LongestGloss && !strings.ContainsFunc(gloss, func(r rune) bool { return r > 'ž' || unicode.IsControl(r) })
}

func grammatical(s lexicon.Sense) bool {
	return len(s.Tags) > 0 && slices.Contains([]string{"prt", "aux", "aux-v", "aux-adj", "suf", "pref", "ctr", "conj", "cop"}, s.Tags[0])
}

func (l listings) addEdict(records []lexicon.Record, english lexicon.English) {
	for _, common := range []bool{true, false} {
		for _, r := range records {
			for _, sense := range r.Senses {
				for _, gloss := range sense.Glosses {
					if gloss = lexicon.Bare(gloss); r.Common == common && !grammatical(r.Senses[0]) && isShortEnglish(gloss) {
						for _, spelling := range r.Spellings() {
							l.add(text.Japanese, spelling, gloss)
						}
					}
				}
			}
		}
	}
	// The other way, a word's first gloss says more about it than its later ones.
	for _, pass := range [][2]bool{{true, true}, {true, false}, {false, true}, {false, false}} {
		for _, r := range records {
			for i, sense := range r.Senses {
				for j, gloss := range sense.Glosses {
					if pass != [2]bool{r.Common, i+j == 0} || !r.Common && (i > 0 || j > 1) {
						continue
					}
					if gloss = lexicon.Bare(gloss); !grammatical(sense) && !sense.Has("arch", "obs", "oK", "iK", "ok", "ik", "io", "derog", "vulg") && isShortEnglish(gloss) && strings.Count(gloss, " ") < 3 {
						l.add(text.English, english.Key(gloss), usualSpelling(r))
					}
				}
			}
		}
	}
}

func usualSpelling(r lexicon.Record) string {
	if r.Reading != "" && r.Senses[0].Has("uk") {
		return r.Reading
	}
	return r.Word
}

var latinWord = regexp.MustCompile(`[A-Za-zōūŌ]+`)

// shortVowels respells the Japanese words of a name as the corpora do.
func shortVowels(name, written string) string {
	return latinWord.ReplaceAllStringFunc(name, func(word string) string {
		if short := kana.WithoutMacrons(kana.WithMacrons(word, written)); kana.IsRomaji(short) && word != "House" && word != "Route" {
			return short
		}
		return word
	})
}

// addNames adds names that the analyser cannot spell: foreign ones, full names, and long names
// of places and bodies that have only one reading.
func (l listings) addNames(enamdict []lexicon.Record, katakanaLatin [][]string) {
	known := len(l[text.Japanese])
	names := listings{make(map[string][]string, known), {}}
	slices.SortStableFunc(katakanaLatin, func(a, b []string) int { return rowCount(b) - rowCount(a) })
	foreign := func(katakana, latin string) {
		if utf8.RuneCountInString(katakana) > 1 && len(names[text.Japanese][katakana]) < 2 {
			names.add(text.Japanese, katakana, latin)
		}
		if !strings.Contains(latin, " ") && len(names[text.English][latin]) < 2 {
			names.add(text.English, latin, katakana)
		}
	}
	for _, row := range katakanaLatin {
		foreign(row[0], text.Capitalise(row[1]))
	}
	readings := map[string]int{}
	for _, r := range enamdict {
		readings[r.Word]++
	}
	for _, r := range enamdict {
		sense, size := r.Senses[0], utf8.RuneCountInString(r.Word)
		switch {
		case sense.Glosses == nil || !isShortEnglish(sense.Glosses[0]):
		case text.All(strings.ReplaceAll(r.Word, "・", ""), text.IsKatakana):
			foreign(r.Word, sense.Glosses[0])
		case !strings.ContainsFunc(r.Word, text.IsKanji):
		case size > 2 && sense.Has("h", "o", "c") || size > 2 && size < 6 && readings[r.Word] == 1 && sense.Has("p") && !sense.Has("s", "u"):
			names.add(text.Japanese, r.Word, shortVowels(sense.Glosses[0], r.Word))
		}
	}
	for language, own := range names {
		for key, glosses := range own {
			for _, gloss := range glosses {
				l.add(text.Language(language), key, gloss)
			}
		}
	}
}

// edictPairs returns common words and set phrases as pairs, which teach the model short inputs.
func edictPairs(records []lexicon.Record) (rows [][]string) {
	for _, r := range records {
		sense := r.Senses[0]
		if sense.Glosses == nil || grammatical(sense) || sense.Has("arch", "obs", "oK", "iK", "ok", "ik", "io") {
			continue
		}
		japanese, english := usualSpelling(r), sense.Glosses[0]
		switch spoken := sense.Has("int", "proverb") || sense.Has("exp") && len(sense.Tags) <= 2 && r.Common; {
		case spoken && !strings.HasPrefix(english, "to "):
			for _, gloss := range sense.Glosses[:min(2, len(sense.Glosses))] {
				rows = append(rows, []string{japanese, text.Capitalise(gloss)})
				if text.IsLatin(text.Last(gloss)) {
					rows = append(rows, []string{japanese + "。", text.Capitalise(gloss) + "."})
				}
			}
		case r.Common || sense.Has("exp") && sense.Has("id"):
			rows = append(rows, []string{japanese, strings.TrimPrefix(english, "to ")})
		}
	}
	return rows
}

func readListings(edict []lexicon.Record, enamdictPath, katakanaLatin string, english lexicon.English) (listings, error) {
	l := listings{{}, {}}
	enamdict, err := lexicon.ReadEdict(enamdictPath)
	if err != nil {
		return l, err
	}
	names, err := file.Rows(katakanaLatin, 3)
	l.addEdict(edict, english)
	l.addNames(enamdict, names)
	return l, err
}
