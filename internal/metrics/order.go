package metrics

import (
	"math"
	"slices"
	"strings"

	"github.com/kljensen/snowball/english"
)

// averaged makes a metric of a score for each segment, on lower-case 13a tokens.
func averaged(name, signature string, score func(output, reference []string) float64) Metric {
	return Metric{name, "case:lc|tok:13a|" + signature, func(output, reference string) []float64 {
		return []float64{score(Tokenise13a(strings.ToLower(output)), Tokenise13a(strings.ToLower(reference))), 1}
	}, ratio}
}

// METEOR (Lavie and Agarwal 2007) matches words and then their stems, with no synonyms.
var METEOR = averaged("METEOR", "alpha:0.9|beta:3|gamma:0.5|modules:exact,stem", func(a, b []string) float64 {
	partner, taken := slices.Repeat([]int{-1}, len(a)), make([]bool, len(b))
	for _, form := range []func(string) string{strings.Clone, func(word string) string { return english.Stem(word, true) }} {
		forms := make([]string, len(b))
		for j := range b {
			forms[j] = form(b[j])
		}
		for i := range slices.Backward(a) {
			for j, own := len(b)-1, form(a[i]); j >= 0 && partner[i] < 0; j-- {
				if !taken[j] && forms[j] == own {
					partner[i], taken[j] = j, true
				}
			}
		}
	}
	var matched, chunks float64
	for i, j := range partner {
		if j >= 0 {
			if matched++; i == 0 || j == 0 || partner[i-1] != j-1 {
				chunks++
			}
		}
	}
	if matched == 0 {
		return 0
	}
	fragmentation := chunks / matched
	return matched / (0.9*float64(len(b)) + 0.1*float64(len(a))) * (1 - 0.5*fragmentation*fragmentation*fragmentation)
})

// only returns where a run of words starts in s, if it is there just once, and otherwise -1.
func only(s, run []string) int {
	at := -1
	for i := 0; i+len(run) <= len(s); i++ {
		if slices.Equal(s[i:i+len(run)], run) {
			if at >= 0 {
				return -1
			}
			at = i
		}
	}
	return at
}

// RIBES (Isozaki et al. 2010) is Kendall's tau between the two orders of the words that can be
// matched, each by the shortest context that is unique on both sides.
var RIBES = averaged("RIBES", "alpha:0.25|beta:0.1", func(a, b []string) float64 {
	var places []int
	for i := range a {
		for window, found := 0, !slices.Contains(b, a[i]); !found && window < len(a); window++ {
			for _, start := range []int{i, i - window} {
				if found || start < 0 || start+window >= len(a) {
					continue
				}
				if run := a[start : start+window+1]; only(a, run) >= 0 && only(b, run) >= 0 {
					places, found = append(places, only(b, run)+i-start), true
				}
			}
		}
	}
	var ascending, pairs float64
	for i, p := range places {
		for _, q := range places[i+1:] {
			if pairs++; p < q {
				ascending++
			}
		}
	}
	if len(places) == 1 && len(b) == 1 {
		ascending, pairs = 1, 1
	}
	if pairs == 0 {
		return 0
	}
	precision, brevity := float64(len(places))/float64(len(a)), math.Exp(min(0, 1-float64(len(b))/float64(len(a))))
	return ascending / pairs * math.Pow(precision, 0.25) * math.Pow(brevity, 0.1)
})
