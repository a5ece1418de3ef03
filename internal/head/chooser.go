package head

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/ambimt/ambimt/internal/bundle"
	"github.com/ambimt/ambimt/kernels"
)

// Passes is how many times a Chooser decides again under dropout.
const Passes = 10

// Word is the rows of a Chooser that belong to one word: its centre at Row, and then its classes.
type Word struct{ Row, Classes int }

// Chooser picks among classes that each word has for itself. It reads the word's state beside
// the sentence's mean state, through a projection that all words share, and measures from the
// word's centre, so that only the context is left. It is safe for concurrent use.
type Chooser struct {
	projection *kernels.Packed
	rows       kernels.Quantized
	bias       []float32
}

// LoadChooser reads the tensors that TrainChooser gave, for states of that width.
func LoadChooser(t *bundle.Tensors, stateWidth int) (*Chooser, error) {
	c := &Chooser{rows: t.Quantized("rows")}
	c.bias, c.rows.Values = t.Vector("bias", c.rows.Rows), slices.Clone(c.rows.Values)
	w, ok := kernels.NewWeights(t.Quantized("projection"), nil)
	if !ok || w.Rows != width || w.Cols != 2*stateWidth || c.rows.Cols != width {
		t.Fail("projection", "has the wrong shape")
		return nil, t.Err()
	}
	c.projection = kernels.Pack(w)
	return c, t.Err()
}

// Has reports whether the word's rows are there.
func (c *Chooser) Has(w Word) bool { return w.Row >= 0 && w.Row < c.rows.Rows-w.Classes }

// masks are fixed, so that the same text always gets the same votes. The first keeps everything.
var masks = func() kernels.Matrix {
	m, rng := kernels.NewMatrix(width, kernels.Lanes), rand.New(rand.NewPCG(1, 1))
	for i := range m.Data {
		if i%kernels.Lanes == 0 {
			m.Data[i] = 1
		} else if rng.Float32() >= dropout {
			m.Data[i] = 1 / (1 - dropout)
		}
	}
	return m
}()

// Logits returns a row for each class of a word: its logit, and then that of each of the Passes.
// input is the word's state and the sentence's.
func (c *Chooser) Logits(u *kernels.Unit, input kernels.Matrix, w Word) kernels.Matrix {
	hidden, terms, logits := kernels.NewMatrix(1, width), kernels.NewMatrix(w.Classes+1, width), kernels.NewMatrix(w.Classes, kernels.Lanes)
	u.Linear(hidden, input, c.projection, kernels.None)
	ids := make([]int32, terms.Rows)
	for i := range ids {
		ids[i] = int32(w.Row + i)
	}
	u.AddEmbeddings(terms, c.rows, ids)
	u.AddScaled(hidden.Data, terms.Row(0), -1)
	for i := width; i < len(terms.Data); i++ {
		terms.Data[i] *= hidden.Data[i%width]
	}
	u.Multiply(logits, terms.Slice(1, terms.Rows), masks)
	for i := range logits.Data {
		logits.Data[i] += c.bias[w.Row+1+i/kernels.Lanes]
	}
	return logits
}

// Softmax turns logits into probabilities, in place.
func Softmax(x []float32) {
	top, sum := slices.Max(x), float32(0)
	for i := range x {
		x[i] = float32(math.Exp(float64(x[i] - top)))
		sum += x[i]
	}
	for i := range x {
		x[i] /= sum
	}
}
