package align

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// Word n translates as word n, in the reverse order, and word 0 of the second side translates nothing.
func TestLearnsAReversedLanguage(t *testing.T) {
	rng, pairs := rand.New(rand.NewPCG(1, 1)), make([]Pair, 400)
	for i := range pairs {
		for _, word := range rng.Perm(60)[:3+rng.IntN(6)] {
			pairs[i][0] = append(pairs[i][0], int32(word+1))
		}
		pairs[i][1] = append(slices.Clone(pairs[i][0]), 0)
		slices.Reverse(pairs[i][1])
	}
	right, all := 0, 0
	for i, links := range Train(pairs, 2) {
		for _, link := range links {
			if right++; pairs[i][0][link[0]] != pairs[i][1][link[1]] {
				right -= 2
			}
		}
		all += len(pairs[i][0])
	}
	if right < all*98/100 {
		t.Errorf("%d more right than wrong links, of %d", right, all)
	}
}
