package train

import (
	"cmp"
	"log"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/ambimt/ambimt/internal/file"
	"github.com/ambimt/ambimt/internal/kana"
	"github.com/ambimt/ambimt/internal/lexicon"
	"github.com/ambimt/ambimt/internal/model"
	"github.com/ambimt/ambimt/internal/morph"
	"github.com/ambimt/ambimt/internal/normalize"
	"github.com/ambimt/ambimt/internal/text"
)

// spellings is normalize.Tables in the making.
type spellings struct {
	*morph.Analyzer
	counts map[string]float32
	sounds map[string]map[string]float32
	listed map[string]string
}

// TrainSpellings writes the normaliser's tables into a work folder, from its pairs, the folder of
// edict and enamdict, and rows of a variant and its standard form.
func TrainSpellings(work, edict, variants string, threads int, progress *log.Logger) error {
	records, edictErr := lexicon.ReadEdict(filepath.Join(edict, "edict"))
	people, peopleErr := lexicon.ReadEdict(filepath.Join(edict, "enamdict"))
	rows, rowsErr := file.Rows(variants, 2)
	analyzer, analyzerErr := morph.Load()
	d, err := LoadData(work)
	if err := cmp.Or(edictErr, peopleErr, rowsErr, analyzerErr, err); err != nil {
		return err
	}
	progress.Print("counting spellings")
	s := &spellings{analyzer, map[string]float32{}, map[string]map[string]float32{}, map[string]string{}}
	s.count(d, threads)
	s.addVariants(rows, slices.Concat(records, people))
	s.addRegisters(records)
	s.addClippings(records, people)
	s.addWords(records)
	counts, sounds := map[string]string{}, map[string]string{}
	for key, n := range s.counts {
		if n >= leastSpellingCount {
			counts[key] = strconv.Itoa(int(n))
		}
	}
	for sound, own := range s.sounds {
		best := slices.DeleteFunc(heaviest(own), func(spelling string) bool { return own[spelling] < leastSpellingCount })
		if best = best[:min(len(best), 3)]; len(best) > 0 && utf8.RuneCountInString(sound) > 1 {
			sounds[sound] = strings.Join(slices.DeleteFunc(slices.Clone(best), func(spelling string) bool { return 20*own[spelling] < own[best[0]] }), " ")
		}
	}
	for _, r := range people {
		isNoun := func(spelling string) bool { return s.Analyze(spelling)[0].POS[0] == "名詞" }
		if spelled := strings.Fields(sounds[kana.Sound(r.Word)]); r.Reading == "" && len(spelled) > 0 && isNoun(spelled[0]) && r.Senses[0].Has("f", "m", "g") {
			counts[normalize.NameKey(r.Word)] = "1"
		}
	}
	progress.Printf("%d words, %d sounds and %d listed words", len(counts), len(sounds), len(s.listed))
	return model.SaveSpellings(work, normalize.Tables{Counts: lexicon.NewTable(counts), Sounds: lexicon.NewTable(sounds), Listed: lexicon.NewTable(s.listed)})
}

const leastSpellingCount = 2

func (s *spellings) hear(sound, spelling string, n float32) {
	if sound = kana.Sound(sound); s.sounds[sound] == nil {
		s.sounds[sound] = map[string]float32{}
	}
	s.sounds[sound][spelling] += n
}

func (s *spellings) count(d *Data, threads int) {
	type word struct{ key, surface, sound string }
	shares := make([]map[word]float32, threads)
	inParallel(len(d.Pairs), threads, func(thread, from, to int) {
		shares[thread] = map[word]float32{}
		for _, p := range d.Pairs[from:to] {
			if corpus := d.Corpora[p.Corpus]; !p.HeldOut() && corpus.Name != edictCorpus {
				for _, t := range s.Analyze(p.Text[text.Japanese]) {
					w := word{surface: t.Of(p.Text[text.Japanese])}
					if w.key = normalize.WordKey(w.surface, t); t.POS[1] != "固有名詞" && t.POS[1] != "数詞" && t.POS[0] != "記号" && text.All(w.surface, text.IsJapanese) {
						w.sound = t.Pronunciation
					}
					shares[thread][w] += float32(int(corpus.Weight*16)) / 16 // Sixteenths add up the same in any order.
				}
			}
		}
	})
	for _, share := range shares {
		for w, n := range share {
			if !strings.ContainsFunc(w.surface, func(r rune) bool { return r < ' ' || text.IsLatin(r) || text.IsDigit(r) }) {
				s.counts[w.key] += n
			}
			if w.sound != "" {
				s.hear(w.sound, w.surface, n)
			}
		}
	}
}

// uses estimates how often the corpora have a word: as often as the rarest of its morphemes.
func (s *spellings) uses(word string) float32 {
	least := float32(1e9)
	for _, t := range s.Analyze(word) {
		least = min(least, s.counts[normalize.WordKey(t.Of(word), t)])
	}
	return least
}

// usesWhole is uses for a word that is one morpheme, and 0 for any other.
func (s *spellings) usesWhole(word string) float32 {
	if len(s.Analyze(word)) > 1 {
		return 0
	}
	return s.uses(word)
}

// addWords makes edict's common words, and those that it writes in kana, known where the corpora lack them.
func (s *spellings) addWords(records []lexicon.Record) {
	const common, inKana = 3, 8
	for _, r := range records {
		word := usualSpelling(r)
		tokens := s.Analyze(word)
		if len(tokens) == 1 && (r.Common || !strings.ContainsFunc(word, text.IsKanji)) && s.listed[word] == "" {
			key := normalize.WordKey(word, tokens[0])
			s.counts[key] = max(s.counts[key], map[bool]float32{true: common, false: inKana}[strings.ContainsFunc(word, text.IsKanji)])
		}
		if sound := cmp.Or(r.Reading, r.Word); r.Common && text.All(word, text.IsJapanese) && s.sounds[kana.Sound(sound)][word] < common {
			s.hear(sound, word, common)
		}
	}
}

// addVariants lists the spellings that neither the corpora nor the dictionaries have, if the standard one is well
// known. One with ヴ is no slip, and is often a name.
func (s *spellings) addVariants(rows [][]string, records []lexicon.Record) {
	const wellKnown = 10
	words := map[string]bool{}
	for _, r := range records {
		if words[r.Word] = words[r.Word] || !r.Senses[0].Has("ik", "iK", "io"); r.Common {
			words[r.Reading] = true
		}
	}
	for _, row := range rows {
		variant, standard := text.Folded(row[0]), text.Folded(row[1])
		if utf8.RuneCountInString(variant) > 3 && !words[variant] && kana.Sound(variant) != kana.Sound(standard) && s.usesWhole(variant) < leastSpellingCount && s.usesWhole(standard) >= wellKnown &&
			!strings.Contains(variant, "ヴ") && text.All(variant, text.IsKatakana) && text.All(standard, text.IsKatakana) {
			s.listed[variant] = string(normalize.Misconversion) + "\t" + standard
			if 3*len(variant) < 2*len(standard) {
				s.listed[variant] = string(normalize.Abbreviation) + "\t" + standard
			}
		}
	}
}

// clip returns the ways to cut a katakana word to its first two beats.
func clip(word string) (clipped []string) {
	for _, form := range []string{word, strings.NewReplacer("ー", "", "ッ", "").Replace(word)} {
		if beats := beat.FindAllString(form, 2); len(beats) == 2 {
			clipped = append(clipped, beats[0]+beats[1])
		}
	}
	return slices.Compact(clipped)
}

var beat = regexp.MustCompile(`.[ァィゥェォャュョ]?`)

// addClippings lists the four-beat abbreviation that each katakana compound would have, as in
// パソコン, where that is no word or name already and only one compound has it.
func (s *spellings) addClippings(records, names []lexicon.Record) {
	taken, whole := map[string]bool{}, map[string]map[string]bool{}
	add := func(parts []string) {
		for _, first := range clip(parts[0]) {
			for _, second := range clip(parts[1]) {
				if whole[first+second] == nil {
					whole[first+second] = map[string]bool{}
				}
				whole[first+second][parts[0]+parts[1]] = true
			}
		}
	}
	for i, r := range slices.Concat(records, names) {
		taken[r.Word], taken[kana.Katakana(r.Reading)] = true, true
		if !text.All(strings.ReplaceAll(r.Word, "・", ""), text.IsKatakana) || i >= len(records) && !r.Senses[0].Has("wk", "pr", "c") {
			continue
		}
		if parts := strings.Split(r.Word, "・"); len(parts) == 2 {
			add(parts)
		} else if tokens := s.Analyze(r.Word); len(tokens) == 2 && tokens[0].Known() && tokens[1].Known() {
			add([]string{tokens[0].Of(r.Word), tokens[1].Of(r.Word)})
		}
	}
	for short, own := range whole {
		if long := slices.Sorted(maps.Keys(own))[0]; len(own) == 1 && !taken[short] && len(long) > len(short)+len("ア") && s.usesWhole(short) == 0 && len(s.Entries(short)) == 0 {
			s.listed[short] = string(normalize.Abbreviation) + "\t" + long
		}
	}
}

func register(s lexicon.Sense) text.Kind {
	switch {
	case s.Has("vulg", "derog", "sens", "X"):
		return normalize.Adult
	case s.Has("abbr") && !s.Has("int", "exp"):
		return normalize.Abbreviation
	case s.Has("sl", "net-sl", "m-sl", "col"):
		return normalize.Slang
	case s.Has("ik", "iK", "io"):
		return normalize.Misconversion
	}
	return ""
}

// abbreviates reports whether a word's characters stand in order in a longer one.
func abbreviates(short, long string) bool {
	if len(short) >= len(long) || text.First(short) != text.First(long) {
		return false
	}
	for _, r := range short {
		var found bool
		if _, long, found = strings.Cut(long, string(r)); !found {
			return false
		}
	}
	return true
}

// addRegisters lists the words whose first sense edict marks in every entry. An abbreviation or a
// misspelling also gets the word with the same gloss that it stands for, unless the corpora know it.
func (s *spellings) addRegisters(records []lexicon.Record) {
	const known = 10
	byGloss, ordinary := map[string][]lexicon.Record{}, map[string]bool{}
	for _, r := range records {
		if register(r.Senses[0]) == "" {
			for _, spelling := range append(r.Spellings(), map[bool]string{true: r.Reading}[r.Common]) {
				ordinary[spelling] = true
			}
			for _, gloss := range r.Senses[0].Glosses {
				byGloss[gloss] = append(byGloss[gloss], r)
			}
		}
	}
	for _, r := range records {
		label, written := register(r.Senses[0]), r.Spellings()
		if r.Senses[0].Has("ik") && r.Reading != "" {
			written = []string{r.Reading}
		}
		for _, word := range written {
			if label == "" || ordinary[word] || utf8.RuneCountInString(word) < 2 || !strings.ContainsFunc(word, text.IsJapanese) || text.All(word, text.IsHiragana) && utf8.RuneCountInString(word) < 3 {
				continue
			}
			fits := map[string]float32{}
			for i, gloss := range r.Senses[0].Glosses {
				for _, other := range byGloss[gloss] {
					standard := usualSpelling(other)
					misspelled := label == normalize.Misconversion && (other.Word == r.Word || other.Reading == r.Reading && r.Reading != "") && other.Common && len(word) > 2*len("あ")
					clipped := label == normalize.Slang && r.Senses[0].Has("adj-i") && other.Common && abbreviates(kana.Hiragana(word), other.Reading)
					if (misspelled || clipped || label == normalize.Abbreviation && abbreviates(word, standard)) && !strings.Contains(standard, "・") {
						fits[standard] = max(fits[standard], s.uses(standard)/float32((1+i)*len(standard))*map[bool]float32{false: 1, true: 100}[other.Common])
					}
				}
			}
			maps.DeleteFunc(fits, func(standard string, fit float32) bool { return fit == 0 || strings.Contains(standard, word) })
			// An established abbreviation, or one that is made of plain words, needs no writing out.
			kanji, rare := strings.ContainsFunc(word, text.IsKanji), s.usesWhole(word) < known
			opaque := len(r.Senses) == 1 && (!kanji && s.usesWhole(word) < 10*known || rare && !r.Common && (s.uses(word) < known || len(s.Analyze(word)) == utf8.RuneCountInString(word)))
			if len(fits) > 0 && (opaque && label != normalize.Misconversion || label == normalize.Misconversion && rare && (!kanji || s.uses(word) < known)) {
				s.listed[word] = string(label) + "\t" + heaviest(fits)[0]
			} else if s.listed[word] == "" && (label != normalize.Misconversion || s.usesWhole(word) < known) {
				s.listed[word] = string(label)
			}
		}
	}
}
