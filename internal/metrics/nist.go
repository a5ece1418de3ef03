package metrics

import (
	"math"
	"strings"
)

const nistOrder = 5

// NIST (Doddington 2002) weighs each matched n-gram by how much it tells, in the given references.
func NIST(references []string) Metric {
	counts := map[string]float64{}
	for _, reference := range references {
		words := Tokenise13a(reference)
		counts[""] += float64(len(words))
		for n := 1; n <= nistOrder; n++ {
			for _, gram := range wordGrams(words, n) {
				counts[gram]++
			}
		}
	}
	statistics := func(output, reference string) []float64 {
		a, b := Tokenise13a(output), Tokenise13a(reference)
		row := []float64{float64(len(a)), float64(len(b))}
		for n := 1; n <= nistOrder; n++ {
			grams, information := wordGrams(a, n), 0.0
			for _, gram := range matches(grams, wordGrams(b, n)) {
				information += math.Log2(counts[gram[:max(0, strings.LastIndexByte(gram, ' '))]] / counts[gram])
			}
			row = append(row, information, float64(len(grams)))
		}
		return row
	}
	return Metric{"NIST", "case:mixed|tok:13a|n:5", statistics, func(sum []float64) (score float64) {
		for n := range nistOrder {
			score += sum[2+2*n] / max(1, sum[3+2*n])
		}
		// The penalty halves the score at two thirds of the references' length.
		return score * math.Pow(0.5, math.Pow(math.Log(min(1, sum[0]/sum[1]))/math.Log(1.5), 2))
	}}
}
