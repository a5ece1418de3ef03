package head

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/ambimt/ambimt/internal/bundle"
	"github.com/ambimt/ambimt/kernels"
)

// A word's label is its own feature plus twice the sign of the next word's state.
func TestLearnsFromStatesFeaturesAndNeighbours(t *testing.T) {
	rng, examples := rand.New(rand.NewPCG(1, 1)), make([]Example, 1500)
	for i := range examples {
		e := Example{Sentence{kernels.NewMatrix(6, 16), make([][]Feature, 6)}, make([]int, 6)}
		for word := range 6 {
			feature, sign := rng.IntN(2), rng.IntN(2)
			e.Features[word], e.Labels[word] = []Feature{NewFeature('a', strconv.Itoa(feature)), NewFeature('b', strconv.Itoa(feature))}, feature
			for j := range 4 {
				e.States.Row(word)[j] = float32(2*sign - 1)
			}
			if word > 0 {
				e.Labels[word-1] += 2 * sign
			}
		}
		examples[i] = e
	}
	u := kernels.Available()[0].NewUnit()
	data, err := bundle.EncodeTensors(Train(u, examples[50:], 5, 1, func(int, float64) {}), true)
	h, loadErr := Load(bundle.ParseTensors(data), 16)
	if err != nil || loadErr != nil {
		t.Fatal(err, loadErr)
	}
	for _, e := range examples[:50] {
		logProbs := h.LogProbs(u, e.Sentence)
		for word, label := range e.Labels {
			if logProbs.Row(word)[label] < -0.69 {
				t.Fatalf("label %d has %v", label, logProbs.Row(word))
			}
		}
	}
}

func TestLogisticRecoversItsWeights(t *testing.T) {
	rng, truth := rand.New(rand.NewPCG(1, 1)), Logistic{0.02, -3, 1}
	samples := make([]Sample, 500)
	for i := range samples {
		features := []float32{100 * rng.Float32(), rng.Float32()}
		samples[i] = Sample{features, truth.Predict(features), 1}
	}
	learned := TrainLogistic(samples, func(int) float32 { return 0 })
	for _, s := range samples {
		if gap := learned.Predict(s.Features) - s.Target; gap > 0.01 || gap < -0.01 {
			t.Fatalf("got %v", learned)
		}
	}
}
