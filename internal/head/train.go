package head

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/ambimt/ambimt/internal/bundle"
	"github.com/ambimt/ambimt/kernels"
)

// Example is a sentence with a label for each word.
type Example struct {
	Sentence
	Labels []int
}

const (
	batchWords     = 512
	peakRate       = 2e-3
	dropout        = 0.25
	featureDropout = 0.3
	leastUses      = 2
)

// parameter is a matrix with its gradient and Adam's two averages.
type parameter struct {
	kernels.Matrix
	grad         kernels.Matrix
	mean, square []float32
}

func newParameter(rng *rand.Rand, rows, cols int, deviation float64) *parameter {
	p := &parameter{kernels.NewMatrix(rows, cols), kernels.NewMatrix(rows, cols), make([]float32, rows*cols), make([]float32, rows*cols)}
	for i := range p.Data {
		p.Data[i] = float32(rng.NormFloat64() * deviation)
	}
	return p
}

func (p *parameter) update(from, to int, rate, decay float32) {
	for i := from * p.Cols; i < to*p.Cols; i++ {
		g := p.grad.Data[i]
		p.mean[i] += 0.1 * (g - p.mean[i])
		p.square[i] += 0.01 * (g*g + 1e-12 - p.square[i])
		p.Data[i] -= rate * (p.mean[i]/float32(math.Sqrt(float64(p.square[i]))+1e-6) + decay*p.Data[i])
		p.grad.Data[i] = 0
	}
}

type trainer struct {
	*kernels.Unit
	rng             *rand.Rand
	rows            map[Feature]int
	embeddings      *parameter
	weights, biases []*parameter // Each weight is inputs by outputs.
	spare           []kernels.Matrix
	used            int
}

// Train returns a head's tensors. An example that is listed twice counts twice.
func Train(u *kernels.Unit, examples []Example, epochs int, seed uint64, report func(epoch int, loss float64)) map[string]bundle.Tensor {
	t := &trainer{Unit: u, rng: rand.New(rand.NewPCG(seed, 0)), rows: map[Feature]int{}}
	uses := map[Feature]int{}
	for _, e := range examples {
		for _, f := range slices.Concat(e.Features...) {
			uses[f]++
		}
	}
	var features []float32
	for _, f := range slices.Sorted(maps.Keys(uses)) {
		if uses[f] > leastUses {
			t.rows[f], features = len(features), append(features, float32(f))
		}
	}
	t.embeddings = newParameter(t.rng, len(features), width, 0)
	for _, shape := range shapes(examples[0].States.Cols) {
		t.weights = append(t.weights, newParameter(t.rng, shape[0], shape[1], 0.7/math.Sqrt(float64(shape[0]))))
		t.biases = append(t.biases, newParameter(t.rng, 1, shape[1], 0))
	}
	for epoch := range epochs {
		var batch []Example
		loss, words, size := 0.0, 0, 0
		for i, index := range t.rng.Perm(len(examples)) {
			if batch, size = append(batch, examples[index]), size+len(examples[index].Labels); size >= batchWords || i == len(examples)-1 {
				done := (float64(epoch) + float64(i+1)/float64(len(examples))) / float64(epochs)
				loss, words = loss+t.step(batch, size, float32(peakRate*min(done*30, 1.02-done))), words+size
				batch, size = batch[:0], 0
			}
		}
		report(epoch+1, loss/float64(words))
	}
	tensors := map[string]bundle.Tensor{"features": {Shape: []int{len(features)}, Data: features},
		"embeddings": {Shape: []int{len(features), width}, Data: t.embeddings.Data}}
	for i, w := range t.weights {
		tensors[layerName(i)+".weight"] = bundle.Tensor{Shape: []int{w.Cols, w.Rows}, Data: t.transposed(w.Matrix).Data}
		tensors[layerName(i)+".bias"] = bundle.Tensor{Shape: []int{w.Cols}, Data: t.biases[i].Data}
	}
	return tensors
}

// matrix returns zeros that last until the next step.
func (t *trainer) matrix(rows, cols int) kernels.Matrix {
	if t.used++; t.used > len(t.spare) {
		t.spare = append(t.spare, kernels.Matrix{})
	}
	m := &t.spare[t.used-1]
	*m = kernels.Matrix{Rows: rows, Cols: cols, Stride: cols, Data: kernels.Grow(m.Data, rows*cols)}
	clear(m.Data)
	return *m
}

func (t *trainer) transposed(m kernels.Matrix) kernels.Matrix {
	out := t.matrix(m.Cols, m.Rows)
	kernels.Transpose(out.Data, m)
	return out
}

func (t *trainer) forward(layer int, x kernels.Matrix) kernels.Matrix {
	y := t.matrix(x.Rows, t.weights[layer].Cols)
	t.Multiply(y, x, t.weights[layer].Matrix)
	for row := range y.Rows {
		t.AddScaled(y.Row(row), t.biases[layer].Data, 1)
	}
	return y
}

// backward sets a layer's gradients, and returns its input's.
func (t *trainer) backward(layer int, x, grad kernels.Matrix) kernels.Matrix {
	t.Multiply(t.weights[layer].grad, t.transposed(x), grad)
	for row := range grad.Rows {
		t.AddScaled(t.biases[layer].grad.Data, grad.Row(row), 1)
	}
	back := t.matrix(x.Rows, x.Cols)
	if layer > 0 {
		t.Multiply(back, grad, t.transposed(t.weights[layer].Matrix))
	}
	return back
}

// drop applies dropout, and with rectify ReLU. It returns what each value was multiplied by.
func (t *trainer) drop(x kernels.Matrix, rectify bool) []float32 {
	factors, bits := t.matrix(x.Rows, x.Cols).Data, uint64(0)
	for i, v := range x.Data {
		if bits >>= 8; i%8 == 0 {
			bits = t.rng.Uint64()
		}
		if float32(uint8(bits)) >= 256*dropout && (v > 0 || !rectify) {
			factors[i] = 1 / (1 - dropout)
		}
		x.Data[i] *= factors[i]
	}
	return factors
}

func (t *trainer) step(batch []Example, words int, rate float32) (loss float64) {
	t.used = 0
	states := t.matrix(kernels.Padded(words), batch[0].States.Cols)
	var ends, labels []int
	var lookups [][2]int // A word, and a row of the embeddings.
	for _, e := range batch {
		copy(states.Data[len(labels)*states.Cols:], e.States.Data)
		for word, features := range e.Features {
			for _, f := range features {
				if row, known := t.rows[f]; known && t.rng.Float32() >= featureDropout {
					lookups = append(lookups, [2]int{len(labels) + word, row})
				}
			}
		}
		labels = append(labels, e.Labels...)
		ends = append(ends, len(labels))
	}
	t.drop(states, false)
	x := t.forward(0, states)
	for _, l := range lookups {
		t.AddScaled(x.Row(l[0]), t.embeddings.Row(l[1]), 1)
	}
	inputs, factors := make([]kernels.Matrix, len(dilations)), make([][]float32, len(dilations))
	for i, distance := range dilations {
		inputs[i] = t.matrix(x.Rows, 3*width)
		widen(inputs[i], x, ends, distance)
		change := t.forward(1+i, inputs[i])
		factors[i] = t.drop(change, true)
		t.AddScaled(x.Data, change.Data, 1)
	}
	last := len(t.weights) - 1
	logits, grad, logSums := t.forward(last, x), t.matrix(x.Rows, Labels), make([]float32, x.Rows)
	t.TopK(logits, make([]int32, x.Rows), logSums)
	for word, label := range labels {
		for i, logit := range logits.Row(word) {
			grad.Row(word)[i] = float32(math.Exp(float64(max(-20, logit-logSums[word]))))
		}
		grad.Row(word)[label]--
		loss += float64(logSums[word] - logits.Row(word)[label])
	}
	grad = t.backward(last, x, grad)
	for i, distance := range slices.Backward(dilations) {
		through := t.matrix(x.Rows, width)
		for j, factor := range factors[i] {
			through.Data[j] = grad.Data[j] * factor
		}
		wide := t.backward(1+i, inputs[i], through)
		neighbours(x, ends, distance, func(row, side, other int) { t.AddScaled(grad.Row(other), wide.Row(row)[side*width:][:width], 1) })
	}
	t.backward(0, states, grad)
	touched := map[int]bool{}
	for _, l := range lookups {
		t.AddScaled(t.embeddings.grad.Row(l[1]), grad.Row(l[0]), 1)
		touched[l[1]] = true
	}
	for row := range touched {
		t.embeddings.update(row, row+1, 2*rate, 0)
	}
	for i, w := range t.weights {
		w.update(0, w.Rows, rate, 0.1)
		t.biases[i].update(0, 1, rate, 0)
	}
	return loss
}
