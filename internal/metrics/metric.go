// Package metrics scores translations against references, as sacreBLEU does.
package metrics

import (
	"math/rand/v2"
	"slices"
)

// Metric is statistics for each segment, which add up, and a score of their sum.
type Metric struct {
	Name, Signature string
	Statistics      func(output, reference string) []float64
	Score           func(sum []float64) float64
}

// Table is a metric's statistics for every segment of a set.
type Table struct {
	Metric
	rows [][]float64
}

// Measure compares outputs with their references.
func (m Metric) Measure(outputs, references []string) Table {
	t := Table{m, make([][]float64, len(outputs))}
	for i := range outputs {
		t.rows[i] = m.Statistics(outputs[i], references[i])
	}
	return t
}

func (t Table) scoreOf(row func(int) int) float64 {
	if len(t.rows) == 0 {
		return 0
	}
	sum := make([]float64, len(t.rows[0]))
	for i := range t.rows {
		for j, x := range t.rows[row(i)] {
			sum[j] += x
		}
	}
	return t.Score(sum)
}

// Total is the score of the whole set.
func (t Table) Total() float64 { return t.scoreOf(func(i int) int { return i }) }

// Interval is a figure and its 95% bootstrap interval.
type Interval struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

const resamples = 1000

// resampled scores draws of the segments. The seed is fixed, so all tables of a set get the same draws.
func (t Table) resampled() []float64 {
	rng, scores := rand.New(rand.NewPCG(12345, 0)), make([]float64, resamples)
	for i := range scores {
		scores[i] = t.scoreOf(func(int) int { return rng.IntN(len(t.rows)) })
	}
	return scores
}

func interval(value float64, samples []float64) Interval {
	slices.Sort(samples)
	return Interval{value, samples[resamples/40], samples[resamples-1-resamples/40]}
}

// Interval is the total with its interval.
func (t Table) Interval() Interval { return interval(t.Total(), t.resampled()) }

// Minus is the difference from another system on the same set, by the paired bootstrap (Koehn 2004).
func (t Table) Minus(other Table) Interval {
	samples := t.resampled()
	for i, score := range other.resampled() {
		samples[i] -= score
	}
	return interval(t.Total()-other.Total(), samples)
}

// matches returns the runs of n items that two sequences share, each no more often than both have it.
func matches(output, reference []string) (shared []string) {
	left := make(map[string]int, len(reference))
	for _, gram := range reference {
		left[gram]++
	}
	for _, gram := range output {
		if left[gram]--; left[gram] >= 0 {
			shared = append(shared, gram)
		}
	}
	return shared
}
