package network

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/ambimt/ambimt/internal/bundle"
	"github.com/ambimt/ambimt/kernels"
)

func filled(value float32, shape ...int) bundle.Tensor {
	size := 1
	for _, n := range shape {
		size *= n
	}
	return bundle.Tensor{Shape: shape, Data: slices.Repeat([]float32{value}, size)}
}

// tunedOnes tunes a layer whose weights are all 1 by tensors that are all 1, after edit has had them.
func tunedOnes(t *testing.T, edit func(map[string]bundle.Tensor)) (plain, tuned *Encoder, err error) {
	const width, rank = 16, 16
	ones := filled(1, width).Data
	w, _ := kernels.NewWeights(kernels.Quantize(filled(1, width, width).Data, width, width), ones)
	block := Block{&Norm{ones, ones, 1e-5}, kernels.Pack(w), kernels.Pack(w)}
	plain = &Encoder{Stack: Stack{Layers: []Layer{{Own: block, Feed: block}}}}
	tensors := map[string]bundle.Tensor{}
	for _, block := range []string{"tuning.0.own.", "tuning.0.feed."} {
		tensors[block+"gain"], tensors[block+"bias"] = filled(1, width), filled(1, width)
		for _, name := range []string{block + "inward.", block + "outward."} {
			tensors[name+"left"], tensors[name+"right"], tensors[name+"bias"] = filled(1, width, rank), filled(1, rank, width), filled(1, width)
		}
	}
	edit(tensors)
	data, err := bundle.EncodeTensors(tensors, false)
	if err != nil {
		t.Fatal(err)
	}
	tuned, err = Tune(plain, bundle.ParseTensors(data))
	return plain, tuned, err
}

func TestTuningLeavesTheSharedEncoderAlone(t *testing.T) {
	plain, tuned, err := tunedOnes(t, func(map[string]bundle.Tensor) {})
	if err != nil {
		t.Fatal(err)
	}
	for e, want := range map[*Encoder][3]float32{plain: {1, 1, 1}, tuned: {9, 2, 2}} {
		block := e.Stack.Layers[0].Feed
		values, scales, bias := block.Out.Unpack()
		if got := [3]float32{float32(values[0]) * scales[0], bias[0], block.Norm.Gain[0]}; got != want {
			t.Errorf("weight, bias and gain are %v, want %v", got, want)
		}
	}
}

func TestWithoutATuningTheEncoderIsShared(t *testing.T) {
	plain, tuned, err := tunedOnes(t, func(tensors map[string]bundle.Tensor) {
		clear(tensors)
		tensors["table"] = filled(1, 1)
	})
	if err != nil || tuned != plain {
		t.Errorf("got another encoder, or %v", err)
	}
}

func TestABadTuningIsRefused(t *testing.T) {
	_, _, err := tunedOnes(t, func(tensors map[string]bundle.Tensor) {
		tensors["tuning.0.own.inward.left"], tensors["tuning.0.own.inward.right"] = filled(1, 16, 4), filled(1, 4, 16)
	})
	if err == nil {
		t.Error("a rank that the kernels cannot multiply was accepted")
	}
	for _, c := range []struct {
		name   string
		tensor bundle.Tensor
	}{
		{"inward.left", filled(1, 8, 32)},
		{"inward.left", filled(1, 256)},
		{"inward.left", filled(math.MaxFloat32, 16, 16)},
		{"outward.right", filled(1, 4, 16)},
		{"outward.bias", filled(1, 15)},
		{"gain", filled(1, 17)},
	} {
		_, _, err := tunedOnes(t, func(tensors map[string]bundle.Tensor) { tensors["tuning.0.feed."+c.name] = c.tensor })
		if err == nil || !strings.Contains(err.Error(), "tuning.0.feed") {
			t.Errorf("%s of shape %v: %v", c.name, c.tensor.Shape, err)
		}
	}
}
