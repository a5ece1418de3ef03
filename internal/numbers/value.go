// Package numbers computes how the numbers, dates and times of a text read in the other language.
package numbers

import (
	"math/big"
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
		if done = end; len(wordings) > 0 {
			var forms []string
			for _, form := range wordings[1:] {
				if form != wordings[0] && form != "" && !slices.Contains(forms, form) {
					forms = append(forms, form)
				}
			}
			found = append(found, text.Annotation{Kind: text.Number, Span: text.At(word.Start, end), Target: wordings[0], Forms: forms, Confidence: 1, Firm: true})
		}
	}
	return found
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
