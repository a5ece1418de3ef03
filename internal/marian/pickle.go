package marian

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/nlpodyssey/gopickle/pytorch"
	"github.com/nlpodyssey/gopickle/types"

	"github.com/ambimt/ambimt/internal/bundle"
)

// readPickle reads a state dictionary that torch.save wrote. No code in it is run.
func readPickle(path string) (tensors map[string]bundle.Tensor, err error) {
	defer func() {
		if cause := recover(); cause != nil { // gopickle, and the strides below, trust the file's sizes.
			err = fmt.Errorf("%v", cause)
		}
	}()
	loaded, err := pytorch.Load(path)
	if err != nil {
		return nil, err
	}
	var entries types.Dict
	switch d := loaded.(type) {
	case *types.Dict:
		entries = *d
	case *types.OrderedDict:
		for key, entry := range d.Map {
			entries.Set(key, entry.Value)
		}
	default:
		return nil, errors.New("it is not a state dictionary")
	}
	tensors = map[string]bundle.Tensor{}
	for _, entry := range entries {
		if t, ok := entry.Value.(*pytorch.Tensor); ok {
			data := values(t)
			if slices.ContainsFunc(data, func(x float32) bool { return !(x >= -math.MaxFloat32 && x <= math.MaxFloat32) }) {
				return nil, fmt.Errorf("tensor %v is not finite", entry.Key)
			} else if data != nil {
				tensors[fmt.Sprint(entry.Key)] = bundle.Tensor{Shape: t.Size, Data: data}
			}
		}
	}
	return tensors, nil
}

// values returns a vector or matrix of floats by rows, and nil for any other tensor.
func values(t *pytorch.Tensor) (data []float32) {
	switch s := t.Source.(type) {
	case *pytorch.FloatStorage:
		data = s.Data
	case *pytorch.HalfStorage:
		data = s.Data
	case *pytorch.BFloat16Storage:
		data = s.Data
	}
	if data == nil || len(t.Size) < 1 || len(t.Size) > 2 {
		return nil
	}
	size, stride := append([]int{1}, t.Size...)[len(t.Size)-1:], append([]int{0}, t.Stride...)[len(t.Size)-1:]
	data = data[t.StorageOffset:]
	own := data[:size[0]*size[1]]
	if stride[1] != 1 || size[0] > 1 && stride[0] != size[1] { // Checkpoints that came from Marian itself hold transposed views.
		own = make([]float32, len(own))
		for i := range own {
			own[i] = data[i/size[1]*stride[0]+i%size[1]*stride[1]]
		}
	}
	return own
}
