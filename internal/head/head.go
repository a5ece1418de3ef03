// Package head holds the small models that read the encoder's states and train in Go: Logistic
// for a whole sentence, and Head, which labels each word on the int8 kernels.
//
// In a Head, a word's vector is a projection of its state plus an embedding for each feature. Residual
// convolutions then mix in its neighbours.
package head

import (
	"fmt"
	"slices"

	"github.com/ambimt/ambimt/internal/bundle"
	"github.com/ambimt/ambimt/kernels"
)

// Labels is how many labels a head has room for.
const Labels = kernels.Lanes

const width = 128

// dilations are how far away each layer's two neighbours are.
var dilations = []int{1, 2, 1, 4}

// Feature is a hash of 24 bits, so that it is exact as a float.
type Feature uint32

// NewFeature hashes a kind of feature and its value.
func NewFeature(kind byte, value string) Feature {
	hash := (2166136261 ^ uint32(kind)) * 16777619
	for i := range len(value) {
		hash = (hash ^ uint32(value[i])) * 16777619
	}
	return Feature(hash>>24 ^ hash&(1<<24-1))
}

// Sentence is what a head reads: a row of states and some features for each word.
type Sentence struct {
	States   kernels.Matrix
	Features [][]Feature
}

// Head is safe for concurrent use.
type Head struct {
	rows       map[Feature]int32
	embeddings kernels.Quantized
	layers     []*kernels.Packed // The projection, the convolutions and the output.
}

func layerName(i int) string { return fmt.Sprint("layers.", i) }

// shapes returns the inputs and outputs of each layer.
func shapes(stateWidth int) [][2]int {
	return slices.Concat([][2]int{{stateWidth, width}}, slices.Repeat([][2]int{{3 * width, width}}, len(dilations)), [][2]int{{width, Labels}})
}

// Load reads the tensors that Train gave, for states of that width.
func Load(t *bundle.Tensors, stateWidth int) (*Head, error) {
	h := &Head{embeddings: t.Quantized("embeddings")}
	h.rows = make(map[Feature]int32, h.embeddings.Rows)
	for row, feature := range t.Vector("features", h.embeddings.Rows) {
		h.rows[Feature(feature)] = int32(row)
	}
	for i, shape := range shapes(stateWidth) {
		w, ok := kernels.NewWeights(t.Quantized(layerName(i)+".weight"), t.Vector(layerName(i)+".bias", shape[1]))
		if !ok || w.Cols != shape[0] || h.embeddings.Cols != width {
			t.Fail(layerName(i), "has the wrong shape")
			break
		}
		h.layers = append(h.layers, kernels.Pack(w))
	}
	return h, t.Err()
}

// neighbours lays each row of x beside the rows at a distance before and after it, within its own sentence.
func neighbours(x kernels.Matrix, sentences []int, distance int, visit func(row, side, other int)) {
	start := 0
	for _, end := range sentences {
		for row := start; row < min(end, x.Rows); row++ {
			for side := range 3 {
				if other := row + (side-1)*distance; other >= start && other < end {
					visit(row, side, other)
				}
			}
		}
		start = end
	}
}

func widen(wide, x kernels.Matrix, sentences []int, distance int) {
	clear(wide.Data)
	neighbours(x, sentences, distance, func(row, side, other int) { copy(wide.Row(row)[side*width:], x.Row(other)) })
}

// LogProbs returns each word's log-probability of each label.
func (h *Head) LogProbs(u *kernels.Unit, s Sentence) kernels.Matrix {
	n := s.States.Rows
	x, change, wide, out := kernels.NewMatrix(n, width), kernels.NewMatrix(n, width), kernels.NewMatrix(n, 3*width), kernels.NewMatrix(n, Labels)
	if n == 0 {
		return out
	}
	u.Linear(x, s.States, h.layers[0], kernels.None)
	ids := make([]int32, n)
	for slot, more := 0, true; more; slot++ {
		more = false
		for word, features := range s.Features {
			if ids[word] = -1; slot < len(features) {
				if row, known := h.rows[features[slot]]; known {
					ids[word] = row
				}
				more = true
			}
		}
		u.AddEmbeddings(x, h.embeddings, ids)
	}
	for i, distance := range dilations {
		widen(wide, x, []int{n}, distance)
		u.Linear(change, wide, h.layers[1+i], kernels.ReLU)
		u.AddScaled(x.Data, change.Data, 1)
	}
	u.Linear(out, x, h.layers[len(h.layers)-1], kernels.None)
	logSums := make([]float32, n)
	u.TopK(out, ids, logSums)
	for i := range out.Data {
		out.Data[i] -= logSums[i/Labels]
	}
	return out
}
