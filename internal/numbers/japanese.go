package numbers

import (
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ambimt/ambimt/internal/text"
)

func kanjiIndex(list string, r rune) int { return slices.Index([]rune(list), r) }

// mantissa reads digits, or kanji used as digits (二〇二四, 三・五).
func mantissa(s string) (v *big.Rat, size int) {
	if text.IsDigit(text.First(s)) {
		return digits(s)
	}
	var plain []byte
	for at, r := range s {
		if digit := kanjiIndex(kanjiDigits, r); digit >= 0 {
			plain, size = append(plain, '0'+byte(digit)), at+len(string(r))
		} else if r == '・' && at > 0 && !slices.Contains(plain, '.') {
			plain = append(plain, '.')
		} else {
			break
		}
	}
	v, _ = digits(string(plain))
	return v, size
}

// numeral reads a number in digits, kanji or both: 1億2000万, 3.5万, 千二百, 5千.
func numeral(s string) (v *big.Rat, size int) {
	total, group := new(big.Rat), new(big.Rat)
	smallLimit, largeLimit := len(kanjiSmall), len(kanjiLarge)
	for {
		m, n := mantissa(s[size:])
		if m == nil && n > 0 {
			return nil, size + n
		}
		unit := text.First(s[size+n:])
		if i := kanjiIndex(kanjiSmall, unit); i >= 0 && i < smallLimit {
			if m == nil {
				m = power(0)
			}
			group.Add(group, m.Mul(m, power(int64(i+1))))
			smallLimit = i
		} else {
			i := kanjiIndex(kanjiLarge, unit)
			if i >= largeLimit || size > 0 && m != nil && i < 0 && small(m) < 0 {
				return total.Add(total, group), size // The next number, not more of this one.
			}
			if m != nil {
				group.Add(group, m)
			}
			if i < 0 || group.Sign() == 0 {
				return total.Add(total, group), size + n
			}
			total.Add(total, group.Mul(group, power(int64(4*i+4))))
			group, smallLimit, largeLimit = new(big.Rat), len(kanjiSmall), i
		}
		size += n + len(string(unit))
	}
}

// counted reads a small whole number and the counter after it.
func counted(s, counter string) (n, size int, ok bool) {
	v, size := numeral(s)
	if v == nil || size == 0 || small(v) < 0 || !strings.HasPrefix(s[size:], counter) {
		return 0, 0, false
	}
	return small(v), size + len(counter), true
}

// neverAgain is the rest of 2度と and a negation in its clause. Without one, 2度 is a count or a temperature.
var neverAgain = regexp.MustCompile(`^[度ど]と[^、。]{0,30}(な[いかく]|ません|まい|[るうくすつむ]な|[ずぬ]|ごめん)`)

// japaneseAt reads the number that starts at a word. It returns where that ends, and its English
// wordings unless it is vague or idiomatic.
func japaneseAt(s string, words []text.Word, i int) (end int, wordings []string) {
	start := words[i].Start
	if size, year := eraYear(s[start:]); size > 0 {
		return start + size, []string{strconv.Itoa(year)}
	}
	inDigits := text.IsDigit(text.First(s[start:]))
	if words[i].Class != text.Numeral && !strings.ContainsRune(kanjiDigits+kanjiSmall, text.First(s[start:])) {
		return start, nil
	}
	v, size := numeral(s[start:])
	end = start + size
	before, written, after := s[:start], s[start:end], s[end:]
	switch {
	case size == 0:
		return start, nil
	case v == nil:
		return end, []string{written}
	case !inDigits && !isQuantity(s, words[i:], end) || strings.ContainsRune("数何幾", text.Last(before)) || strings.HasPrefix(after, "数"):
		return end, nil
	case inDigits && text.IsLatin(text.Last(before)):
		return end, nil // Part of a code, such as H2O or PS5.
	case small(v) == 2 && neverAgain.MatchString(after):
		return end, nil
	}
	if more, wordings := withUnit(v, before, after); wordings != nil {
		return end + more, wordings
	}
	for _, row := range lists["units"] {
		if unit := strings.Split(row, "|"); strings.HasPrefix(after, unit[0]) {
			return end + len(unit[0]), patterned(withUnitWays(v, written), unit[1:]...)
		}
	}
	return end, quantity(v, written, after)
}

// withUnitWays returns the ways to write a number before a unit, where digits are usual.
func withUnitWays(v *big.Rat, written string) []string {
	ways := slices.DeleteFunc(inEnglish(v), func(way string) bool {
		return !text.IsDigit(text.First(way)) && !slices.Contains(spelled(small(v)), way)
	})
	if text.All(written, text.IsASCII) {
		return append([]string{written}, ways...)
	}
	return ways
}

// quantity returns the ways to write a bare number. Digits stay as they were typed.
func quantity(v *big.Rat, written, after string) []string {
	switch n := small(v); {
	case text.All(written, text.IsASCII):
		return append([]string{written}, inEnglish(v)...)
	case n == 1:
		return nil
	case n >= 0 && n < 10:
		return append(spelled(n)[:1], inEnglish(v)...)
	case strings.HasPrefix(after, "年") || !strings.ContainsAny(written, kanjiSmall+kanjiLarge):
		return append([]string{decimal(v)}, inEnglish(v)...)
	}
	return inEnglish(v)
}

// isQuantity reports whether kanji numerals that end at end are words of their own, and not part
// of a name or an idiom (千葉, 十分, 八百屋) or a rough range (二三日).
func isQuantity(s string, words []text.Word, end int) bool {
	written := []rune(s[words[0].Start:end])
	for i := 1; i < len(written); i++ {
		if a := kanjiIndex(kanjiDigits, written[i-1]); a > 0 && kanjiIndex(kanjiDigits, written[i]) == a+1 && (len(written) == 2 || strings.ContainsAny(string(written), kanjiSmall)) {
			return false
		}
	}
	for _, word := range words {
		if word.Start >= end {
			break
		}
		// UniDic lists some counts as nouns: 二人, 二十日.
		counted := word.Class == text.Noun && word.End > end && slices.Contains([]string{"人", "日", "つ", "月"}, s[end:word.End])
		if word.Class != text.Numeral && word.Class != text.Symbol && !counted {
			return false
		}
	}
	return true
}

func eraYear(s string) (size, year int) {
	for _, era := range lists["eras"] {
		name, first, _ := strings.Cut(era, " ")
		if rest, ok := strings.CutPrefix(s, name); ok {
			year, _ = strconv.Atoi(first)
			if strings.HasPrefix(rest, "元年") {
				return len(name + "元年"), year
			}
			if n, size, ok := counted(rest, "年"); ok && n > 0 && n <= 100 && !strings.HasPrefix(rest[size:], "代") && !strings.HasPrefix(rest[size:], "間") {
				return len(name) + size, year + n - 1
			}
		}
	}
	return 0, 0
}

// withUnit handles the units that change how a value is written. It returns how much of after it used.
func withUnit(v *big.Rat, before, after string) (size int, wordings []string) {
	n := small(v)
	if rest, ok := strings.CutPrefix(after, "割"); ok && v.Cmp(big.NewRat(20, 1)) <= 0 && !strings.HasPrefix(rest, "り") {
		percent, size := new(big.Rat).Mul(v, power(1)), len("割")
		for i, unit := range []string{"分", "厘"} {
			if part, more, ok := counted(after[size:], unit); ok && part < 10 {
				percent, size = percent.Add(percent, new(big.Rat).Quo(big.NewRat(int64(part), 1), power(int64(i)))), size+more
			}
		}
		return size, patterned(inEnglish(percent), "N%", "N percent", "N per cent")
	}
	if rest, ok := strings.CutPrefix(after, "分の"); ok && n > 1 {
		if top, more, ok := counted(rest, ""); ok && top < n && strings.ContainsRune("はがをにのもでとだしほ程以、。\ufffd", text.First(rest[more:])) {
			return len("分の") + more, fraction(top, n)
		}
	}
	switch {
	case strings.HasPrefix(after, "月") && n >= 1 && n <= 12:
		month := lists["months"][n-1]
		return len("月"), []string{month, month[:3], month[:min(4, len(month))]}
	case strings.HasPrefix(after, "時") && n >= 0 && n <= 29 && !strings.ContainsRune("間代期的限", text.First(after[len("時"):])):
		return clock(n, before, after)
	}
	return 0, nil
}

func fraction(top, bottom int) []string {
	wordings := []string{fmt.Sprintf("%d/%d", top, bottom)}
	if bottom > 10 {
		return wordings
	}
	names := map[int][]string{2: {"half"}, 4: {"quarter", "fourth"}}[bottom]
	if names == nil {
		names = lists["ordinals"][bottom:][:1]
	}
	var spelt []string
	for _, name := range names {
		if top > 1 {
			name += "s"
		}
		spelt = append(spelt, lists["ones"][top]+"-"+name, lists["ones"][top]+" "+name)
		if top == 1 {
			spelt = append(spelt, name)
		}
	}
	return append(spelt, wordings...)
}

func clock(hour int, before, after string) (size int, wordings []string) {
	size = len("時")
	minute, more, ok := counted(after[size:], "分")
	if strings.HasPrefix(after[size:], "半") {
		minute, more, ok = 30, len("半"), true
	}
	short, half := (hour+11)%12+1, []string{" a.m.", " p.m."}[hour/12%2]
	if !ok || minute > 59 {
		if hour > 12 && !strings.HasSuffix(before, "午後") {
			return size, []string{strconv.Itoa(short) + half, fmt.Sprintf("%d:00", hour), fmt.Sprintf("%d:00%s", short, half)}
		}
		return 0, nil
	}
	wordings = []string{fmt.Sprintf("%d:%02d", hour, minute), fmt.Sprintf("%02d:%02d", hour, minute), fmt.Sprintf("%d:%02d%s", short, minute, half)}
	if minute == 30 && hour <= 12 {
		wordings = append(wordings, "half past "+lists["ones"][hour], "half past "+strconv.Itoa(hour), lists["ones"][hour]+" thirty", lists["ones"][hour]+"-thirty")
	}
	return size + more, wordings
}
