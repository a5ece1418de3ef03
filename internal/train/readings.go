package train

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ambimt/ambimt/internal/kana"
	"github.com/ambimt/ambimt/internal/lexicon"
	"github.com/ambimt/ambimt/internal/names"
	"github.com/ambimt/ambimt/internal/text"
)

// readings is the table of names.Names.Readings in the making.
type readings map[string][]names.Reading

func (t readings) add(key string, role names.Role, latin string, votes int) {
	if i := slices.IndexFunc(t[key], func(r names.Reading) bool { return r.Role == role && r.Latin == latin }); i >= 0 {
		t[key][i].Votes += votes
	} else {
		t[key] = append(t[key], names.Reading{Role: role, Latin: latin, Votes: votes})
	}
}

func (t readings) addEnamdict(records []lexicon.Record) {
	for _, r := range records {
		key := names.Key(r.Word)
		for _, sense := range r.Senses {
			if size := utf8.RuneCountInString(key); sense.Has("o", "c") {
				t.add(key, names.OfBody, "", 0)
			} else if sense.Has("p") && (text.All(key, text.IsKatakana) || size == 2 || size == 3 && sense.Has("s")) {
				t.add(key, names.OfPlace, "", 0)
			}
			if sense.Glosses == nil || !isShortEnglish(sense.Glosses[0]) || !unicode.IsUpper(text.First(sense.Glosses[0])) {
				continue
			}
			latin := strings.ReplaceAll(sense.Glosses[0], "n'", "n")
			words := strings.Fields(latin)
			if text.All(key, text.IsKatakana) {
				if len(words) == 1 && sense.Has("s", "g", "m", "f", "u", "h") {
					t.add(key, names.Foreign, sense.Glosses[0], 0)
				}
				continue
			}
			if !kana.IsRomaji(kana.WithoutMacrons(strings.Join(words, ""))) || len(words) > 3 {
				continue
			}
			latin = strings.Replace(kana.WithMacrons(latin, key), " No ", " no ", 1)
			for role, has := range []bool{sense.Has("s"), sense.Has("g", "m", "f"), sense.Has("u") && utf8.RuneCountInString(key) <= 3, sense.Has("h")} {
				if role := []names.Role{names.Surname, names.Given, names.Other, names.Full}[role]; has && (len(words) > 1) == (role == names.Full) {
					t.add(key, role, latin, 0)
				}
			}
		}
	}
}

// addKanji learns how each kanji is read at the start and at the end of a name, from the names
// of two kanji. It returns every such reading with its count.
func (t readings) addKanji() map[string]map[string]float64 {
	counts := map[string]map[string]float64{}
	for round := range 3 {
		next := map[string]map[string]float64{}
		for key, own := range t {
			if runes := []rune(key); len(runes) == 2 && text.All(key, text.IsKanji) {
				ends := [2]string{"^" + string(runes[0]), string(runes[1]) + "$"}
				for _, r := range own {
					latin, cuts, best := strings.ToLower(r.Latin), []int{}, 0.0
					for at := range latin {
						if at == 0 || !kana.IsRomaji(kana.WithoutMacrons(latin[:at])) || !kana.IsRomaji(kana.WithoutMacrons(latin[at:])) {
							continue
						}
						if score := counts[ends[0]][latin[:at]] * counts[ends[1]][latin[at:]]; round == 0 {
							cuts = append(cuts, at)
						} else if score > best {
							cuts, best = []int{at}, score
						}
					}
					for _, at := range cuts {
						for side, part := range []string{latin[:at], latin[at:]} {
							if next[ends[side]] == nil {
								next[ends[side]] = map[string]float64{}
							}
							next[ends[side]][part]++
						}
					}
				}
			}
		}
		counts = next
	}
	for key, parts := range counts {
		t.add(key, names.Other, slices.MaxFunc(slices.Sorted(maps.Keys(parts)), func(a, b string) int { return cmp.Compare(parts[a], parts[b]) }), 0)
	}
	return counts
}

// vote counts the readings that a pair's English bears out. A reading that no dictionary lists
// counts if it is made of known readings of its two kanji. A surname and a given name that stand
// together on both sides make a full name.
func (t readings) vote(p Pair, kanji map[string]map[string]float64) {
	english := p.Text[text.English]
	words := slices.DeleteFunc(strings.FieldsFunc(english, func(r rune) bool { return !text.IsLatin(r) }), func(w string) bool { return !unicode.IsUpper(text.First(w)) })
	s := names.Key(strings.ReplaceAll(p.Text[text.Japanese], "・", "、"))
	type hit struct {
		names.Reading
		text.Span
	}
	var hits []hit
	for start, first := range s {
		if text.IsKatakana(first) && !text.IsKatakana(text.Last(s[:start])) {
			key := s[start : len(s)-len(strings.TrimLeftFunc(s[start:], text.IsKatakana))]
			for i, r := range t[key] {
				if slices.Contains(words, r.Latin) {
					t[key][i].Votes++
				}
			}
		}
		for end, n := start, 1; n <= 4 && words != nil && text.IsKanji(text.First(s[end:])); n++ {
			end += len(string(text.First(s[end:])))
			key, before := s[start:end], len(hits)
			for i, r := range t[key] {
				if slices.Contains(words, kana.WithoutMacrons(r.Latin)) {
					t[key][i].Votes++
					hits = append(hits, hit{r, text.At(start, end)})
				}
			}
			afterSurname := slices.ContainsFunc(hits, func(h hit) bool { return h.End == start && h.Role == names.Surname })
			if n == 2 && len(hits) == before && afterSurname {
				if latin := composed(key, words, kanji); latin != "" {
					t.add(key, names.Given, latin, 1)
					hits = append(hits, hit{names.Reading{Role: names.Given, Latin: latin}, text.At(start, end)})
				}
			}
		}
	}
	var voted []string
	for _, a := range hits {
		for _, b := range hits {
			key, surname, given := s[a.Start:max(a.Start, b.End)], kana.WithoutMacrons(a.Latin), kana.WithoutMacrons(b.Latin)
			if a.End != b.Start || a.Role != names.Surname || slices.Contains(voted, key) {
				continue
			}
			if strings.Contains(english, surname+" no "+given) {
				t.add(key, names.Full, a.Latin+" no "+b.Latin, 1)
				voted = append(voted, key)
			} else if strings.Contains(english, given+" "+surname) || strings.Contains(english, surname+" "+given) {
				t.add(key, names.Full, a.Latin+" "+b.Latin, 1)
				voted = append(voted, key)
			}
		}
	}
}

// composed returns the word that is a reading of one kanji and then of the other.
func composed(key string, words []string, kanji map[string]map[string]float64) string {
	for _, first := range slices.Sorted(maps.Keys(kanji["^"+string(text.First(key))])) {
		for _, word := range words {
			if rest, ok := strings.CutPrefix(strings.ToLower(word), kana.WithoutMacrons(first)); ok && kanji[string(text.Last(key))+"$"][rest] > 0 {
				return text.Capitalise(first + rest)
			}
		}
	}
	return ""
}

func buildReadings(enamdict []lexicon.Record, katakanaLatin [][]string, d *Data) lexicon.Table {
	t := readings{}
	slices.SortStableFunc(katakanaLatin, func(a, b []string) int { return rowCount(b) - rowCount(a) })
	for _, row := range katakanaLatin {
		t.add(row[0], names.Foreign, text.Capitalise(row[1]), 0)
	}
	t.addEnamdict(enamdict)
	kanji := t.addKanji()
	for _, p := range d.Pairs {
		if !p.HeldOut() && d.Corpora[p.Corpus].Name != "taiwan-md" { // Its kanji are read as Chinese.
			t.vote(p, kanji)
		}
	}
	// Among readings that no corpus has, those made of their kanji's usual readings come first.
	usual := func(key string, r names.Reading) (best float64) {
		for at := range r.Latin {
			best = max(best, kanji["^"+string(text.First(key))][strings.ToLower(r.Latin[:at])]*kanji[string(text.Last(key))+"$"][r.Latin[at:]])
		}
		return best
	}
	values := make(map[string]string, len(t))
	for key, own := range t {
		slices.SortStableFunc(own, func(a, b names.Reading) int {
			return cmp.Or(b.Votes-a.Votes, cmp.Compare(usual(key, b), usual(key, a)))
		})
		kept := map[names.Role]int{}
		values[key] = names.FormatReadings(slices.DeleteFunc(own, func(r names.Reading) bool {
			kept[r.Role]++
			return kept[r.Role] > 1 && r.Votes == 0 && (r.Role != names.Surname || kept[r.Role] > 6)
		}))
	}
	return lexicon.NewTable(values)
}

// rowCount reads the count of a row of katakana, Latin and count.
func rowCount(row []string) int {
	n, _ := strconv.Atoi(row[2])
	return n
}
