package metrics

import (
	"math"
	"regexp"
	"strings"
	"unicode"
)

const bleuOrder = 4

// BLEU is corpus BLEU with exponential smoothing, on the words that tokenise gives.
func BLEU(tokeniser string, tokenise func(string) []string) Metric {
	statistics := func(output, reference string) []float64 {
		a, b := tokenise(output), tokenise(reference)
		row := []float64{float64(len(a)), float64(len(b))}
		for n := 1; n <= bleuOrder; n++ {
			grams := wordGrams(a, n)
			row = append(row, float64(len(matches(grams, wordGrams(b, n)))), float64(len(grams)))
		}
		return row
	}
	return Metric{"BLEU", "nrefs:1|case:mixed|eff:no|tok:" + tokeniser + "|smooth:exp", statistics, func(sum []float64) float64 { return bleu(sum, bleuOrder) }}
}

func wordGrams(words []string, n int) (grams []string) {
	for i := n; i <= len(words); i++ {
		grams = append(grams, strings.Join(words[i-n:i], " "))
	}
	return grams
}

// SentenceBLEU scores one English sentence, on the orders of n-gram that it has.
func SentenceBLEU(output, reference string) float64 {
	row := BLEU("13a", Tokenise13a).Statistics(output, reference)
	return bleu(row, max(1, min(bleuOrder, int(row[0]))))
}

func bleu(sum []float64, order int) float64 {
	logs, smoothing := min(0, 1-sum[1]/sum[0]), 1.0
	for n := range order {
		matched, total := sum[2+2*n], sum[3+2*n]
		if total == 0 || sum[2] == 0 {
			return 0
		}
		if matched == 0 {
			smoothing /= 2
			matched = smoothing
		}
		logs += math.Log(matched/total) / float64(order)
	}
	return 100 * math.Exp(logs)
}

var rules13a = []struct {
	pattern *regexp.Regexp
	with    string
}{
	{regexp.MustCompile("[{-~[-` -&(-+:-@/]"), " $0 "},
	{regexp.MustCompile(`([^0-9])([.,])`), "$1 $2 "},
	{regexp.MustCompile(`([.,])([^0-9])`), " $1 $2"},
	{regexp.MustCompile(`([0-9])(-)`), "$1 $2 "},
}

// Tokenise13a is the tokeniser of WMT's mteval-v13a.
func Tokenise13a(s string) []string {
	s = strings.TrimRightFunc(s, isSpace)
	for _, pair := range [][2]string{{"<skipped>", ""}, {"-\n", ""}, {"&quot;", `"`}, {"&amp;", "&"}, {"&lt;", "<"}, {"&gt;", ">"}} {
		s = strings.ReplaceAll(s, pair[0], pair[1])
	}
	s = " " + s + " "
	for _, rule := range rules13a {
		s = rule.pattern.ReplaceAllString(s, rule.with)
	}
	return strings.FieldsFunc(s, isSpace)
}

// isSpace is Python's str.isspace, which also has the four separators.
func isSpace(r rune) bool { return unicode.IsSpace(r) || 0x1c <= r && r <= 0x1f }
