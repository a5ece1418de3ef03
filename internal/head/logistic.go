package head

import (
	"math"
	"slices"
)

// Logistic maps features to a number between 0 and 1. The last weight is the bias.
type Logistic []float32

// Predict rounds to three places, which also hides how CPUs differ in exp.
func (l Logistic) Predict(features []float32) float32 {
	return float32(math.Round(1000/(1+math.Exp(-float64(l.logit(features))))) / 1000)
}

func (l Logistic) logit(features []float32) float32 {
	sum := l[len(features)]
	for i, x := range features {
		sum += float32(l[i] * x)
	}
	return sum
}

// Sample is features with a target from 0 to 1, and how much it counts.
type Sample struct {
	Features       []float32
	Target, Weight float32
}

// TrainLogistic minimises cross-entropy. penalty gives each feature's L2 penalty, in its standard units.
func TrainLogistic(samples []Sample, penalty func(feature int) float32) Logistic {
	const steps, momentum = 300, 0.9
	n, total := len(samples[0].Features), float32(0)
	mean, deviation := make([]float32, n), make([]float32, n)
	for _, s := range samples {
		total += s.Weight
		for i, x := range s.Features {
			mean[i] += x / float32(len(samples))
		}
	}
	standard := make([][]float32, len(samples))
	for row, s := range samples {
		standard[row] = slices.Clone(s.Features)
		for i := range n {
			standard[row][i] -= mean[i]
			deviation[i] += standard[row][i] * standard[row][i] / float32(len(samples))
		}
	}
	for i := range n {
		deviation[i] = float32(math.Sqrt(float64(deviation[i])) + 1e-4)
		for _, row := range standard {
			row[i] /= deviation[i]
		}
	}
	rate := min(0.15, 4/largestVariance(standard))
	l, velocity := make(Logistic, n+1), make([]float32, n+1)
	for range steps {
		for i := range velocity {
			if velocity[i] *= momentum; i < n {
				velocity[i] += penalty(i) * l[i]
			}
		}
		for row, s := range samples {
			miss := (float32(1/(1+math.Exp(-float64(l.logit(standard[row]))))) - s.Target) * s.Weight / total
			for i, x := range standard[row] {
				velocity[i] += miss * x
			}
			velocity[n] += miss
		}
		for i, v := range velocity {
			l[i] -= rate * v
		}
	}
	for i := range n {
		l[i] /= deviation[i]
		l[n] -= l[i] * mean[i]
	}
	return l
}

// largestVariance is the top eigenvalue of the rows' covariance, by power iteration. Features that
// move together make it large, and a step must be small beside it.
func largestVariance(rows [][]float32) (size float32) {
	direction := make(Logistic, len(rows[0])+1)
	copy(direction, rows[0])
	for range 12 {
		next := make(Logistic, len(direction))
		for _, row := range rows {
			along := direction.logit(row) / float32(len(rows))
			for i, x := range row {
				next[i] += along * x
			}
		}
		size = float32(math.Sqrt(float64(next.logit(next[:len(rows[0])])))) + 1e-9
		for i := range next {
			direction[i] = next[i] / size
		}
	}
	return size
}
