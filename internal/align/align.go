// Package align finds which words of a sentence and its translation belong together.
//
// Two hidden Markov models, one for each direction, are trained to agree (Liang, Taskar and
// Klein 2006): both learn from the product of their posteriors, which also gives the links.
package align

import (
	"slices"
	"sync"
)

// Pair is a sentence and its translation, as word numbers from 0.
type Pair [2][]int32

// Link joins a word of each side, by position.
type Link [2]int

const (
	rounds        = 3
	seedPartners  = 40
	keptPosterior = 0.02
	linkPosterior = 0.12
)

// Model holds how often each two words are linked.
type Model struct {
	counts map[[2]int32]float32
	words  [2][]float32 // How often each word occurs.
	totals [2][]float32 // Its row's or column's sum in counts.
	alone  [2][]float32 // The chance that a word with no partner is this one.
	tokens [2]float32
}

// Train learns from the pairs on that many threads, and returns each pair's links.
func Train(pairs []Pair, threads int) [][]Link {
	m := seed(pairs)
	for round := range rounds {
		counts := make([]map[[2]int32]float32, threads)
		for i := range counts {
			counts[i] = map[[2]int32]float32{}
		}
		m.each(pairs, threads, round > 0, func(thread, index int, link Link, posterior float32) {
			counts[thread][[2]int32{pairs[index][0][link[0]], pairs[index][1][link[1]]}] += posterior
		})
		for _, more := range counts[1:] {
			for key, n := range more {
				counts[0][key] += n
			}
		}
		m.update(counts[0])
	}
	links := make([][]Link, len(pairs))
	m.each(pairs, threads, true, func(_, index int, link Link, posterior float32) {
		if posterior > linkPosterior {
			links[index] = append(links[index], link)
		}
	})
	return links
}

// seed starts each word with the partners that it meets most, by Dice's coefficient. That keeps
// the table sparse from the first round.
func seed(pairs []Pair) *Model {
	m := new(Model)
	var sentences [][]int32
	for index, pair := range pairs {
		for side, words := range pair {
			for _, word := range words {
				m.words[side] = append(m.words[side], make([]float32, max(0, int(word)+1-len(m.words[side])))...)
				m.words[side][word]++
			}
			m.tokens[side] += float32(len(words))
		}
		sentences = append(sentences, make([][]int32, len(m.words[0])-len(sentences))...)
		for _, word := range pair[0] {
			if own := sentences[word]; len(own) == 0 || own[len(own)-1] != int32(index) {
				sentences[word] = append(own, int32(index))
			}
		}
	}
	counts, met := map[[2]int32]float32{}, make([]float32, len(m.words[1]))
	var partners []int32
	for word, own := range sentences {
		for _, index := range own {
			for _, partner := range pairs[index][1] {
				if met[partner]++; met[partner] == 1 {
					partners = append(partners, partner)
				}
			}
		}
		dice := func(p int32) float32 { return min(met[p], m.words[0][word]) / (m.words[0][word] + m.words[1][p]) }
		slices.SortFunc(partners, func(a, b int32) int { return int(1e9*dice(b)) - int(1e9*dice(a)) })
		for i, partner := range partners {
			if i < seedPartners {
				counts[[2]int32{int32(word), partner}] = dice(partner) * min(met[partner], m.words[0][word])
			}
			met[partner] = 0
		}
		partners = partners[:0]
	}
	m.update(counts)
	return m
}

func (m *Model) update(counts map[[2]int32]float32) {
	m.counts = counts
	for side := range 2 {
		totals := make([]float64, len(m.words[side])) // Wide enough that the order of the map does not show.
		for key, n := range counts {
			totals[key[side]] += float64(n)
		}
		m.totals[side], m.alone[side] = make([]float32, len(totals)), make([]float32, len(totals))
		var all float32
		for word, n := range m.words[side] {
			m.totals[side][word] = float32(totals[word])
			m.alone[side][word] = max(n-m.totals[side][word], 0.05*n)
			all += m.alone[side][word]
		}
		for word := range totals {
			m.alone[side][word] /= all
		}
	}
}

// each reports every likely link of every pair.
func (m *Model) each(pairs []Pair, threads int, ordered bool, visit func(thread, index int, link Link, posterior float32)) {
	var group sync.WaitGroup
	for thread := range threads {
		group.Go(func() {
			var chains [2]chain
			for index := thread; index < len(pairs); index += threads {
				m.posteriors(pairs[index], &chains, ordered)
				n, k := len(pairs[index][0]), len(pairs[index][1])
				for i := range n {
					for j := range k {
						if p := chains[0].cells[j*n+i] * chains[1].cells[i*k+j]; p > keptPosterior {
							visit(thread, index, Link{i, j}, p)
						}
					}
				}
			}
		})
	}
	group.Wait()
}

// posteriors fills chains[side] with the chance that each word of that side gave each of the other.
func (m *Model) posteriors(pair Pair, chains *[2]chain, ordered bool) {
	const smoothing, surprise = 1.5, 0.02
	n, k := len(pair[0]), len(pair[1])
	chains[0].reset(n, k)
	chains[1].reset(k, n)
	for i, a := range pair[0] {
		chains[1].alone[i] = m.alone[0][a]
		perA, priorA := 1/(m.totals[0][a]+smoothing), surprise*m.words[0][a]/m.tokens[0]
		for j, b := range pair[1] {
			count := m.counts[[2]int32{a, b}]
			chains[0].alone[j] = m.alone[1][b]
			chains[0].cells[j*n+i] = count*perA + surprise*m.words[1][b]/m.tokens[1]
			chains[1].cells[i*k+j] = count/(m.totals[1][b]+smoothing) + priorA
		}
	}
	chains[0].solve(ordered)
	chains[1].solve(ordered)
}
