package metrics

import "strings"

const chrfOrder, chrfBeta = 6, 2

// ChrF is the character n-gram F-score, without white space or word n-grams.
var ChrF = Metric{"chrF", "nrefs:1|case:mixed|eff:yes|nc:6|nw:0|space:no", chrfStatistics, chrf}

func characterGrams(s string) (grams [chrfOrder][]string) {
	s = strings.Join(strings.FieldsFunc(s, isSpace), "")
	var starts []int
	for at := range s + " " {
		starts = append(starts, at)
	}
	for n := range grams {
		for i := n + 1; i < len(starts); i++ {
			grams[n] = append(grams[n], s[starts[i-n-1]:starts[i]])
		}
	}
	return grams
}

func chrfStatistics(output, reference string) (row []float64) {
	a, b := characterGrams(output), characterGrams(reference)
	for n := range chrfOrder {
		if len(b[n]) == 0 {
			a[n] = nil
		}
		row = append(row, float64(len(a[n])), float64(len(b[n])), float64(len(matches(a[n], b[n]))))
	}
	return row
}

func chrf(sum []float64) float64 {
	var precision, recall, orders float64
	for ; len(sum) > 0; sum = sum[3:] {
		if sum[0] > 0 && sum[1] > 0 {
			precision, recall, orders = precision+sum[2]/sum[0], recall+sum[2]/sum[1], orders+1
		}
	}
	if precision+recall == 0 {
		return 0
	}
	return 100 * (1 + chrfBeta*chrfBeta) * precision * recall / (chrfBeta*chrfBeta*precision + recall) / orders
}
