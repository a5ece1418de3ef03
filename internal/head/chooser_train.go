package head

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/ambimt/ambimt/internal/bundle"
	"github.com/ambimt/ambimt/kernels"
)

// Choice is one use of a word, and the class that was right.
type Choice struct {
	Word
	Label  int
	States [2]int32 // The rows of Choices.States for the word and for its sentence.
}

// Choices is what a Chooser learns from.
type Choices struct {
	States   kernels.Quantized
	Examples []Choice
	// Kin has a number for each row. Classes with the same number share what they learn, which is
	// how a rare word gains from the others that can mean the same.
	Kin []int
}

// A small set is passed over until it has had leastChooserSteps.
const chooserBatch, chooserEpochs, leastChooserSteps = 256, 3, 400

// The rate of the projection, and how much faster the rows of the classes learn.
const chooserRate, rowRate = 1e-3, 4

type chooserTrainer struct {
	trainer
	Choices
	centres        map[Word][]float32
	own, kin, bias *parameter
}

// TrainChooser returns a chooser's tensors.
func TrainChooser(u *kernels.Unit, c Choices, seed uint64) map[string]bundle.Tensor {
	t := &chooserTrainer{trainer: trainer{Unit: u, rng: rand.New(rand.NewPCG(seed, 0))}, Choices: c}
	inputs, rows := 2*c.States.Cols, len(c.Kin)
	t.weights, t.biases = []*parameter{newParameter(t.rng, inputs, width, 1/math.Sqrt(float64(inputs)))}, []*parameter{newParameter(t.rng, 1, width, 0)}
	t.own, t.kin, t.bias = newParameter(t.rng, rows, width, 0), newParameter(t.rng, slices.Max(c.Kin)+1, width, 0), newParameter(t.rng, rows, 1, 0)
	t.count()
	examples := slices.Clone(c.Examples)
	batches := (len(examples) + chooserBatch - 1) / chooserBatch
	steps := max(chooserEpochs*batches, min(leastChooserSteps, 60*batches))
	for step := range steps {
		if step%batches == 0 {
			t.rng.Shuffle(len(examples), func(i, j int) { examples[i], examples[j] = examples[j], examples[i] })
		}
		batch, done := examples[step%batches*chooserBatch:], float64(step+1)/float64(steps)
		t.learn(batch[:min(chooserBatch, len(batch))], float32(chooserRate*min(done*30, 1.02-done)))
	}
	for row, kin := range c.Kin {
		t.AddScaled(t.own.Row(row), t.kin.Row(kin), 1)
	}
	for word, centre := range t.centres {
		t.Multiply(t.own.Slice(word.Row, word.Row+1), kernels.Matrix{Rows: 1, Cols: inputs, Stride: inputs, Data: centre}, t.weights[0].Matrix)
	}
	return map[string]bundle.Tensor{"projection": {Shape: []int{width, inputs}, Data: t.transposed(t.weights[0].Matrix).Data},
		"rows": {Shape: []int{rows, width}, Data: t.own.Data}, "bias": {Shape: []int{rows}, Data: t.bias.Data}}
}

// addInput adds an example's two states to a row that holds them side by side.
func (t *chooserTrainer) addInput(row []float32, e Choice) {
	t.AddEmbeddings(kernels.Matrix{Rows: 2, Cols: t.States.Cols, Stride: t.States.Cols, Data: row}, t.States, e.States[:])
}

// count finds each word's mean input, and starts each class at its share of the word's uses.
func (t *chooserTrainer) count() {
	uses := map[Word]float32{}
	t.centres = map[Word][]float32{}
	for _, e := range t.Examples {
		if uses[e.Word]++; uses[e.Word] == 1 {
			t.centres[e.Word] = make([]float32, 2*t.States.Cols)
		}
		t.addInput(t.centres[e.Word], e)
		t.bias.Data[e.Row+1+e.Label]++
	}
	for word, centre := range t.centres {
		t.AddScaled(centre, centre, 1/uses[word]-1)
	}
	for row, n := range t.bias.Data {
		t.bias.Data[row] = kernels.Log(n + 1)
	}
}

func (t *chooserTrainer) learn(batch []Choice, rate float32) {
	t.used = 0
	x := t.matrix(kernels.Padded(len(batch)), 2*t.States.Cols)
	for i, e := range batch {
		t.addInput(x.Row(i), e)
		t.AddScaled(x.Row(i), t.centres[e.Word], -1)
	}
	t.drop(x, false)
	hidden, grad := t.forward(0, x), t.matrix(x.Rows, width)
	factors, touched := t.drop(hidden, false), map[int]bool{}
	for i, e := range batch {
		h, back, chances := hidden.Row(i), grad.Row(i), slices.Clone(t.bias.Data[e.Row+1:][:e.Classes])
		for class := range chances {
			own, kin := t.own.Row(e.Row+1+class), t.kin.Row(t.Kin[e.Row+1+class])
			for j, v := range h {
				chances[class] += v * (own[j] + kin[j])
			}
		}
		Softmax(chances)
		chances[e.Label]--
		for class, miss := range chances {
			row := e.Row + 1 + class
			own, kin, ownGrad := t.own.Row(row), t.kin.Row(t.Kin[row]), t.own.grad.Row(row)
			for j, v := range h {
				back[j] += miss * (own[j] + kin[j]) * factors[i*width+j]
				ownGrad[j] += miss * v
			}
			t.bias.grad.Data[row] += miss
			touched[row] = true
		}
	}
	t.backward(0, x, grad)
	t.weights[0].update(0, x.Cols, rate, 0.1)
	kin := map[int]bool{}
	for _, row := range slices.Sorted(maps.Keys(touched)) {
		t.AddScaled(t.kin.grad.Row(t.Kin[row]), t.own.grad.Row(row), 1)
		t.own.update(row, row+1, rate*rowRate, 0)
		t.bias.update(row, row+1, rate, 0)
		kin[t.Kin[row]] = true
	}
	for row := range kin {
		t.kin.update(row, row+1, rate*rowRate, 0)
	}
}
