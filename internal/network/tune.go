package network

import (
	"fmt"
	"slices"

	"github.com/ambimt/ambimt/internal/bundle"
	"github.com/ambimt/ambimt/kernels"
)

// Tune returns the encoder as a direction's tensors change it, or e itself if they do not. The
// change to each matrix is half the product of two narrow ones, so that it takes little room in a bundle.
func Tune(e *Encoder, tensors *bundle.Tensors) (*Encoder, error) {
	if !tensors.Has("tuning.0.own.gain") {
		return e, tensors.Err()
	}
	t, tuned := tuner{tensors, kernels.Available()[0].NewUnit()}, *e
	tuned.Stack.Layers = nil
	for i, layer := range e.Stack.Layers {
		name := fmt.Sprint("tuning.", i)
		tuned.Stack.Layers = append(tuned.Stack.Layers, Layer{Own: t.block(layer.Own, name+".own"), Feed: t.block(layer.Feed, name+".feed")})
	}
	return &tuned, tensors.Err()
}

type tuner struct {
	*bundle.Tensors
	unit *kernels.Unit
}

func (t tuner) block(b Block, name string) Block {
	norm := &Norm{t.plus(b.Norm.Gain, name+".gain"), t.plus(b.Norm.Bias, name+".bias"), b.Norm.Epsilon}
	return Block{norm, t.linear(b.In, name+".inward"), t.linear(b.Out, name+".outward")}
}

func (t tuner) plus(vector []float32, name string) []float32 {
	change := t.Vector(name, len(vector))
	if t.Err() == nil {
		t.unit.AddScaled(change, vector, 1)
	}
	return change
}

func (t tuner) linear(w *kernels.Packed, name string) *kernels.Packed {
	left, right, bias := t.Tensor(name+".left"), t.Tensor(name+".right"), t.Vector(name+".bias", w.Outputs)
	rank := len(left.Data) / w.Outputs
	if rank < 1 || rank%kernels.Lanes != 0 || rank > w.Inputs || !slices.Equal(left.Shape, []int{w.Outputs, rank}) || !slices.Equal(right.Shape, []int{rank, w.Inputs}) {
		t.Fail(name, "has the wrong shape")
	}
	if t.Err() != nil {
		return nil
	}
	for i := range left.Data {
		left.Data[i] /= 2
	}
	changed, ok := t.unit.Changed(w, matrix(left), matrix(right), bias)
	if !ok {
		t.Fail(name, "is too large")
	}
	return changed
}

func matrix(t bundle.Tensor) kernels.Matrix {
	return kernels.Matrix{Data: t.Data, Rows: t.Shape[0], Cols: t.Shape[1], Stride: t.Shape[1]}
}
