package numbers

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/ambimt/ambimt/internal/text"
)

// exponents are the words that multiply the number before them.
var exponents = map[string]int64{"hundred": 2, "thousand": 3, "million": 6, "billion": 9, "trillion": 12, "bn": 9}

// englishAt reads the number that starts at a word. It returns where that ends, and its Japanese wordings.
func englishAt(s string, words []text.Word, i int) (end int, wordings []string) {
	first := words[i]
	written := first.Of(s)
	if month := slices.Index(lists["months"], written); month >= 0 && isMonth(words, i) {
		return first.End, []string{fmt.Sprint(month+1, "月"), inKanji(month+1) + "月"}
	}
	if text.IsLatin(text.Last(s[:first.Start])) {
		return first.End, nil
	}
	v, used := englishValue(s, words[i:])
	switch {
	case first.Class == text.Numeral && (v == nil || used == 1):
		if v == nil {
			return first.End, []string{written}
		}
		return first.End, append([]string{written}, inJapanese(v)...)
	case v == nil || small(v) == 1 || small(v) == 0: // "One" is as often a pronoun.
		return first.Start, nil
	}
	return words[i+used-1].End, inJapanese(v)
}

// isMonth tells months from the words and names that look like them.
func isMonth(words []text.Word, i int) bool {
	if !slices.Contains([]string{"march", "april", "may", "june", "august"}, words[i].Base) {
		return true
	}
	return i+1 < len(words) && words[i+1].Class == text.Numeral ||
		i > 0 && (words[i-1].Class == text.Numeral || slices.Contains([]string{"in", "since", "until", "last", "next", "early", "late"}, words[i-1].Base))
}

// englishValue reads "2.5 million", "twenty-one" or "three hundred and five".
func englishValue(s string, words []text.Word) (v *big.Rat, used int) {
	total, group := new(big.Rat), new(big.Rat)
	room, ceiling := 100, int64(15) // What may still be added to the group, and the last scale.
	for i, word := range words {
		lower := strings.ToLower(word.Of(s))
		n := slices.Index(lists["ones"], lower)
		if tens := slices.Index(lists["tens"], lower); tens >= 0 {
			n = 20 + 10*tens
		}
		exponent := exponents[lower]
		if lower == "m" && used == 1 && words[0].End == word.Start && strings.ContainsRune("$£€¥", text.Last(s[:words[0].Start])) {
			exponent = 6
		}
		switch {
		case i == 0 && word.Class == text.Numeral:
			m, size := digits(lower)
			if m == nil || size < len(lower) {
				return nil, 0
			}
			group, room = m, 0
		case i == 0 && lower == "a":
			group, room = power(0), 0
			continue
		case n >= 0 && n < room:
			group.Add(group, big.NewRat(int64(n), 1))
			if room = 0; n >= 20 {
				room = 10
			}
		case exponent == 2 && group.Sign() > 0 && group.Cmp(power(2)) < 0:
			group, room = group.Mul(group, power(2)), 100
		case exponent > 2 && exponent < ceiling && group.Sign() > 0:
			total.Add(total, group.Mul(group, power(exponent)))
			group, room, ceiling = new(big.Rat), 100, exponent
		case used == i && i > 0 && (lower == "-" && room == 10 || lower == "and" && room == 100 && group.Sign() > 0):
			continue
		default:
			return v, used
		}
		v, used = new(big.Rat).Add(total, group), i+1
	}
	return v, used
}
