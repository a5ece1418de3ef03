// Package numbers computes how the numbers, dates and times of a text read in the other language.
package numbers

import (
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/ambimt/ambimt/internal/text"
)

// Find returns a firm annotation for each number of s, which is in NFKC.
func Find(language text.Language, s string, words []text.Word) []text.Annotation {
	find := japaneseAt
	if language == text.English {
		find = englishAt
	}
	var found []text.Annotation
	done := 0
	for i, word := range words {
		if word.Start < done {
			continue
		}
		end, wordings := find(s, words, i)
		if joined := compound.FindString(s[word.Start:]); joined != "" && word.Class == text.Numeral {
			end, wordings = word.Start+len(joined), []string{joined, strings.TrimPrefix(joined, "0")}
			if hour, minute, clock := strings.Cut(joined, ":"); clock && language == text.English {
				wordings = append(wordings, hour+"時"+strings.TrimPrefix(strings.TrimPrefix(minute, "0"), "0"))
			}
		}
		start := word.Start
		if sign := minusSign(s[:start]); sign > 0 && wordings != nil && start-sign >= done {
			start, wordings = start-sign, patterned(wordings, "-N", "−N", "minus N", "マイナスN", "N degrees below zero")
		}
		if done = end; len(wordings) > 0 {
			var forms []string
			for _, form := range wordings[1:] {
				if form != wordings[0] && form != "" && !slices.Contains(forms, form) {
					forms = append(forms, form)
				}
			}
			found = append(found, text.Annotation{Kind: text.Number, Span: text.At(start, end), Target: wordings[0], Forms: forms, Confidence: 1, Firm: true})
		}
	}
	return found
}

// compound matches a time or a ratio in digits, which is one thing: 10:30, 3/4.
var compound = regexp.MustCompile(`^\d{1,2}(?:(?::\d\d){1,2}|/\d{1,2})\b`)

// minusSign returns the size of the sign at the end of a text. A hyphen after a word or a number,
// or at the start of a line, is none.
func minusSign(before string) int {
	for _, sign := range []string{"マイナス", "−", "-"} {
		rest, ok := strings.CutSuffix(before, sign)
		if last := text.Last(strings.TrimRight(rest, " ")); ok && (sign == "マイナス" || !text.IsDigit(last) && rest != "" &&
			(strings.ContainsRune(" (:=、", text.Last(rest)) || text.IsHiragana(last))) {
			return len(sign)
		}
	}
	return 0
}

// patterned puts each wording into each pattern, in place of N.
func patterned(wordings []string, patterns ...string) (all []string) {
	for _, pattern := range patterns {
		for _, wording := range wordings {
			all = append(all, strings.Replace(pattern, "N", wording, 1))
		}
	}
	return all
}

func power(exponent int64) *big.Rat {
	return new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(10), big.NewInt(exponent), nil))
}

// decimal writes a value that has a finite decimal form.
func decimal(v *big.Rat) string {
	places, _ := v.FloatPrec()
	return v.FloatString(places)
}

// small returns a whole value under 10,000, or -1.
func small(v *big.Rat) int {
	if v.IsInt() && v.Cmp(power(4)) < 0 {
		return int(v.Num().Int64())
	}
	return -1
}

// grouped writes a value with commas between thousands.
func grouped(v *big.Rat) string {
	s := decimal(v)
	whole, _, _ := strings.Cut(s, ".")
	for at := len(whole) - 3; at > 0; at -= 3 {
		s = s[:at] + "," + s[at:]
	}
	return s
}

// maxDigits is past any quantity. Longer runs of digits are codes, and are copied.
const maxDigits = 40

// digits reads the digits at the start of s, with commas between thousands and a decimal point.
func digits(s string) (v *big.Rat, size int) {
	run := func(from int) int { return len(s) - len(strings.TrimLeftFunc(s[from:], text.IsDigit)) }
	size = run(0)
	for first := size; first > 0 && first <= 3 && strings.HasPrefix(s[size:], ",") && run(size+1) == size+4; {
		size += 4
	}
	if size > 0 && strings.HasPrefix(s[size:], ".") && run(size+1) > size+1 {
		size = run(size + 1)
	}
	if size == 0 || size > maxDigits {
		return nil, size
	}
	plain := strings.ReplaceAll(s[:size], ",", "")
	if !strings.Contains(plain, ".") {
		plain += ".0" // Or a leading zero would be read as octal.
	}
	v, _ = new(big.Rat).SetString(plain)
	return v, size
}
