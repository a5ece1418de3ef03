package names

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/ambimt/ambimt/internal/kana"
	"github.com/ambimt/ambimt/internal/lexicon"
	"github.com/ambimt/ambimt/internal/text"
	"github.com/ambimt/ambimt/kernels"
)

// The transliterator is a joint n-gram model (Bisani and Ney 2008). A unit is a mora and the
// letters that stand for it, as in "シュsch". The table maps a context of up to order-1 units to
// its total, then each next unit and its count; "?" and a mora lists that mora's units.
const order, mostLetters, edge = 4, 5, "$"

// morae cuts katakana so that small kana and long marks stay with the kana before them.
func morae(word string) (all []string) {
	for _, r := range word {
		if len(all) > 0 && strings.ContainsRune("ャュョァィゥェォー", r) {
			all[len(all)-1] += string(r)
		} else {
			all = append(all, string(r))
		}
	}
	return all
}

// segment cuts letters into one part for each symbol, by the best product of their weights. It
// returns nil if there is no way.
func segment(symbols []string, letters string, weight func(symbol, part string) float64) []string {
	type path struct {
		score float64
		parts []string
	}
	paths := map[int]path{0: {1, nil}}
	for _, symbol := range symbols {
		next := map[int]path{}
		for at := range len(letters) + 1 {
			for end := at; paths[at].score > 0 && end <= min(len(letters), at+mostLetters); end++ {
				if score := paths[at].score * weight(symbol, letters[at:end]); score > next[end].score {
					next[end] = path{score, append(slices.Clip(paths[at].parts), letters[at:end])}
				}
			}
		}
		paths = next
	}
	return paths[len(letters)].parts
}

// TrainLetters learns the transliterator from pairs of katakana and lower-case letters.
func TrainLetters(pairs [][2]string) lexicon.Table {
	// It starts from each mora's own romaji, and then from its last round's cuts.
	weights, sounds := map[[2]string]float64{}, map[string][]byte{}
	weight := func(mora, part string) float64 {
		if sounds[mora] == nil {
			sounds[mora] = []byte(kana.Romanise(mora, false))
		}
		return weights[[2]string{mora, part}] + 0.01/float64(int(1)<<(2*text.Distance(sounds[mora], []byte(part))))
	}
	var counts map[string]map[string]int
	for range 3 {
		counts = map[string]map[string]int{}
		count := func(context, unit string) {
			if counts[context] == nil {
				counts[context] = map[string]int{}
			}
			counts[context][unit]++
		}
		used := map[[2]string]float64{}
		for _, pair := range pairs {
			symbols, history := morae(pair[0]), []string{edge}
			parts := segment(symbols, pair[1], weight)
			for i := 0; parts != nil && i <= len(parts); i++ {
				unit := edge
				if i < len(parts) {
					unit = symbols[i] + parts[i]
					used[[2]string{symbols[i], parts[i]}]++
					count("?"+symbols[i], unit)
				}
				for n := 1; n < order && n <= len(history); n++ {
					count(strings.Join(history[len(history)-n:], " "), unit)
				}
				history = append(history, unit)
			}
		}
		weights = used
	}
	values := map[string]string{}
	for context, next := range counts {
		total, listed := 0, ""
		for _, unit := range slices.SortedFunc(maps.Keys(next), func(a, b string) int { return cmp.Or(next[b]-next[a], strings.Compare(a, b)) }) {
			total, listed = total+next[unit], listed+"\t"+unit+"="+strconv.Itoa(next[unit])
		}
		if total > 1 {
			values[context] = strconv.Itoa(total) + listed
		}
	}
	return lexicon.NewTable(values)
}

// following is a context's row of the table.
type following struct {
	total, kinds float32
	row          string
}

func (n Names) following(context string) following {
	value, _ := n.Letters.Get(context)
	head, _, _ := strings.Cut(value, "\t")
	total, _ := strconv.Atoi(head)
	return following{float32(total), float32(strings.Count(value, "\t")), value}
}

// interpolate mixes a context's own count of a unit with a shorter context's estimate (Witten and Bell).
func (f following) interpolate(unit string, shorter float32) float32 {
	const spread = 2
	_, rest, _ := strings.Cut(f.row, "\t"+unit+"=")
	number, _, _ := strings.Cut(rest, "\t")
	count, _ := strconv.Atoi(number)
	if f.total == 0 {
		return shorter
	}
	return (float32(count) + float32(spread*f.kinds*shorter)) / (f.total + float32(spread*f.kinds))
}

// Transliterate guesses the Latin spelling of a katakana word.
func (n Names) Transliterate(word string) string {
	const beam, breadth, longest = 8, 12, 24
	type guess struct {
		units []string
		score float32
	}
	guesses := []guess{{[]string{edge}, 0}}
	if len([]rune(word)) > longest {
		return text.Capitalise(kana.Romanise(word, false))
	}
	for _, mora := range append(morae(word), edge) {
		own, units := n.following("?"+mora), []string{mora + kana.Romanise(strings.TrimPrefix(mora, edge), false)}
		if listed := strings.Split(own.row, "\t")[1:]; len(listed) > 0 {
			units = nil
			for _, field := range listed[:min(breadth, len(listed))] {
				unit, _, _ := strings.Cut(field, "=")
				units = append(units, unit)
			}
		}
		var next []guess
		for _, g := range guesses {
			var contexts []following
			for size := 1; size < order && size <= len(g.units); size++ {
				contexts = append(contexts, n.following(strings.Join(g.units[len(g.units)-size:], " ")))
			}
			for _, unit := range units {
				chance := own.interpolate(unit, 0.01) / 50
				if unit == edge {
					chance = 0.15
				}
				for _, context := range contexts {
					chance = context.interpolate(unit, chance)
				}
				next = append(next, guess{append(slices.Clip(g.units), unit), g.score + kernels.Log(chance)})
			}
		}
		slices.SortStableFunc(next, func(a, b guess) int { return cmp.Compare(b.score, a.score) })
		guesses = next[:min(beam, len(next))]
	}
	return text.Capitalise(strings.Map(func(r rune) rune {
		if text.IsLatin(r) {
			return r
		}
		return -1
	}, strings.Join(guesses[0].units, "")))
}
