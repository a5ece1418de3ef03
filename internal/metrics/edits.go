package metrics

import (
	"slices"
	"strings"

	"github.com/ambimt/ambimt/internal/text"
)

func ratio(sum []float64) float64 {
	if sum[1] == 0 {
		return 100 * min(sum[0], 1)
	}
	return 100 * sum[0] / sum[1]
}

// WER is the word error rate, on 13a tokens.
var WER = Metric{"WER", "case:mixed|tok:13a", func(output, reference string) []float64 {
	a, b := Tokenise13a(output), Tokenise13a(reference)
	return []float64{float64(text.Distance(a, b)), float64(len(b))}
}, ratio}

// TER is the translation edit rate (Snover et al. 2006), with tercom's greedy search for shifts.
var TER = Metric{"TER", "nrefs:1|case:lc|tok:tercom|norm:no|punct:yes|asian:no", func(output, reference string) []float64 {
	a, b := strings.Fields(strings.ToLower(output)), strings.Fields(strings.ToLower(reference))
	shifts, budget := 0, mostShiftTrials
	for len(b) > 0 {
		shifted := bestShift(a, b, &budget)
		if shifted == nil || budget <= 0 {
			break
		}
		a, shifts = shifted, shifts+1
	}
	return []float64{float64(shifts + text.Distance(a, b)), float64(len(b))}
}, ratio}

const longestShift, furthestShift, mostShiftTrials = 10, 50, 1000

// editAlignment returns, along a cheapest edit path, the last output word at or before each
// reference word, and which words of each side are wrong.
func editAlignment(a, b []string) (partner []int, wrongA, wrongB []bool) {
	cost := make([][]int, len(a)+1)
	step := func(i, j int) int {
		if a[i-1] == b[j-1] {
			return cost[i-1][j-1]
		}
		return cost[i-1][j-1] + 1
	}
	for i := range cost {
		cost[i] = make([]int, len(b)+1)
		for j := range cost[i] {
			if cost[i][j] = i + j; i > 0 && j > 0 {
				cost[i][j] = min(step(i, j), cost[i-1][j]+1, cost[i][j-1]+1)
			}
		}
	}
	partner, wrongA, wrongB = make([]int, len(b)), make([]bool, len(a)), make([]bool, len(b))
	for i, j := len(a), len(b); i > 0 || j > 0; {
		switch {
		case i > 0 && j > 0 && cost[i][j] == step(i, j):
			i, j = i-1, j-1
			partner[j], wrongA[i], wrongB[j] = i, a[i] != b[j], a[i] != b[j]
		case i > 0 && cost[i][j] == cost[i-1][j]+1:
			i--
			wrongA[i] = true
		default:
			j--
			partner[j], wrongB[j] = i-1, true
		}
	}
	return partner, wrongA, wrongB
}

// bestShift returns the output after the shift that saves most edits, or nil if none saves any.
func bestShift(a, b []string, budget *int) (best []string) {
	partner, wrongA, wrongB := editAlignment(a, b)
	before, rank := text.Distance(a, b), []int{0, longestShift + 1}
	for from := range a {
		for to := max(0, from-furthestShift); to < min(len(b), from+furthestShift+1); to++ {
			for n := 1; n <= longestShift && from+n <= len(a) && to+n <= len(b) && a[from+n-1] == b[to+n-1] && *budget > 0; n++ {
				if !slices.Contains(wrongA[from:from+n], true) || !slices.Contains(wrongB[to:to+n], true) || from <= partner[to] && partner[to] < from+n {
					continue
				}
				places := []int{0}
				if to > 0 {
					places[0] = partner[to-1] + 1
				}
				for _, p := range partner[to : to+n] {
					places = append(places, p+1)
				}
				for _, place := range slices.Compact(places) {
					at := place
					if place > from+n {
						at -= n
					}
					rest := slices.Delete(slices.Clone(a), from, from+n)
					shifted := slices.Insert(rest, min(at, len(rest)), a[from:from+n]...)
					*budget--
					if own := []int{before - text.Distance(shifted, b), n, -from, -place}; slices.Compare(own, rank) > 0 {
						best, rank = shifted, own
					}
				}
			}
		}
	}
	return best
}
