package numbers

import (
	_ "embed"
	"math/big"
	"strconv"
	"strings"

	"github.com/ambimt/ambimt/internal/text"
)

//go:embed words.tsv
var wordTable string

var lists = func() map[string][]string {
	all := map[string][]string{}
	for _, row := range text.Table(wordTable) {
		all[row[0]] = row[1:]
	}
	return all
}()

// inEnglish returns the ways to write a value, the usual one first.
func inEnglish(v *big.Rat) (ways []string) {
	for i := len(lists["scales"]) - 1; i >= 0; i-- {
		scaled := new(big.Rat).Quo(v, power(int64(6+3*i)))
		if places, _ := scaled.FloatPrec(); scaled.Cmp(power(0)) >= 0 && places <= 3 {
			for _, way := range append([]string{grouped(scaled)}, spelled(small(scaled))...) {
				ways = append(ways, way+" "+lists["scales"][i])
			}
		}
	}
	ways = append(append(ways, grouped(v), decimal(v)), spelled(small(v))...)
	for _, row := range lists["also"] {
		if words := strings.Fields(row); words[0] == decimal(v) {
			ways = append(ways, words[1:]...)
		}
	}
	return ways
}

// spelled returns a number in words, as a cardinal and as an ordinal, if it is short enough for that.
func spelled(n int) []string {
	switch {
	case n < 0:
		return nil
	case n < 20:
		return []string{lists["ones"][n], lists["ordinals"][n]}
	case n < 100 && n%10 == 0:
		tens := lists["tens"][n/10-2]
		return []string{tens, strings.TrimSuffix(tens, "y") + "ieth", strings.TrimSuffix(tens, "y") + "ies"}
	case n < 100:
		return []string{lists["tens"][n/10-2] + "-" + lists["ones"][n%10], lists["tens"][n/10-2] + "-" + lists["ordinals"][n%10]}
	case n < 1000 && n%100 == 0:
		return []string{lists["ones"][n/100] + " hundred"}
	case n%1000 == 0:
		return []string{lists["ones"][n/1000] + " thousand"}
	}
	return nil
}

const (
	kanjiDigits = "〇一二三四五六七八九"
	kanjiSmall  = "十百千"
	kanjiLarge  = "万億兆"
)

// inJapanese returns the ways to write a value, the usual one first.
func inJapanese(v *big.Rat) []string {
	if n := small(v); n >= 0 {
		return []string{decimal(v), grouped(v), inKanji(n)}
	}
	if !v.IsInt() {
		return []string{grouped(v), decimal(v)}
	}
	var myriads, withCommas string
	rest := new(big.Int).Set(v.Num())
	for i, unit := range []string{"兆", "億", "万", ""} {
		group, _ := new(big.Int).QuoRem(rest, power(int64(12-4*i)).Num(), rest)
		if group.Sign() > 0 {
			myriads, withCommas = myriads+group.String()+unit, withCommas+grouped(new(big.Rat).SetInt(group))+unit
		}
	}
	return []string{myriads, withCommas, grouped(v), decimal(v)}
}

func inKanji(n int) (s string) {
	if n == 0 {
		return "ゼロ"
	}
	written := strconv.Itoa(n)
	for i, digit := range written {
		place := len(written) - 1 - i
		if digit > '1' || digit == '1' && place == 0 {
			s += string([]rune(kanjiDigits)[digit-'0'])
		}
		if digit > '0' && place > 0 {
			s += string([]rune(kanjiSmall)[place-1])
		}
	}
	return s
}
