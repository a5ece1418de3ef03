package bundle

import (
	"encoding/binary"
	"fmt"
	"math"
	"strings"
	"unsafe"

	"github.com/nlpodyssey/safetensors"

	"github.com/ambimt/ambimt/kernels"
)

// scaleSuffix turns the name of a quantised matrix into the name of its rows' scales.
const scaleSuffix = ".scale"

// Tensor is a vector or matrix of floats.
type Tensor struct {
	Shape []int
	Data  []float32
}

// Tensors reads a safetensors file. The first failure is kept for Err, and reads after it give
// zero values, so that a loader can check once.
type Tensors struct {
	file safetensors.SafeTensors
	err  error
}

// ParseTensors opens safetensors data.
func ParseTensors(data []byte) *Tensors {
	file, err := safetensors.Deserialize(data)
	return &Tensors{file, err}
}

// Err returns the first failure.
func (t *Tensors) Err() error { return t.err }

// Fail records that a tensor is unusable.
func (t *Tensors) Fail(name, cause string) {
	if t.err == nil {
		t.err = fmt.Errorf("tensor %s %s", name, cause)
	}
}

// Has reports whether there is such a tensor.
func (t *Tensors) Has(name string) bool {
	_, ok := t.file.Tensor(name)
	return ok && t.err == nil
}

func (t *Tensors) view(name string) (view safetensors.TensorView, shape []int) {
	if !t.Has(name) {
		t.Fail(name, "is missing")
		return view, nil
	}
	view, _ = t.file.Tensor(name)
	for _, n := range view.Shape() {
		shape = append(shape, int(n))
	}
	return view, shape
}

// Tensor returns a tensor as finite floats, however it is stored.
func (t *Tensors) Tensor(name string) Tensor {
	view, shape := t.view(name)
	if t.err != nil {
		return Tensor{}
	}
	if view.DType() == safetensors.I8 {
		return Tensor{shape, t.Quantized(name).Floats()}
	}
	raw, size := view.Data(), int(view.DType().Size())
	data := make([]float32, len(raw)/size)
	for i := range data {
		switch view.DType() {
		case safetensors.F32:
			data[i] = math.Float32frombits(binary.LittleEndian.Uint32(raw[4*i:]))
		case safetensors.F16:
			data[i] = fromHalf(binary.LittleEndian.Uint16(raw[2*i:]))
		case safetensors.BF16:
			data[i] = math.Float32frombits(uint32(binary.LittleEndian.Uint16(raw[2*i:])) << 16)
		default:
			t.Fail(name, "has type "+view.DType().String())
			return Tensor{}
		}
		if !(data[i] >= -math.MaxFloat32 && data[i] <= math.MaxFloat32) {
			t.Fail(name, "is not finite")
		}
	}
	return Tensor{shape, data}
}

func fromHalf(h uint16) float32 {
	if h&0x7c00 == 0x7c00 {
		return float32(math.NaN())
	}
	return math.Float32frombits(uint32(h&0x8000)<<16|uint32(h&0x7fff)<<13) * 0x1p112
}

// Vector returns n floats.
func (t *Tensors) Vector(name string, n int) []float32 {
	v := t.Tensor(name)
	if len(v.Data) != n {
		t.Fail(name, fmt.Sprintf("has %d values, not %d", len(v.Data), n))
	}
	return v.Data
}

// Quantized returns a matrix that EncodeTensors quantised. Its values point into the file's data.
func (t *Tensors) Quantized(name string) kernels.Quantized {
	view, shape := t.view(name)
	if view.DType() != safetensors.I8 || len(shape) != 2 || len(view.Data()) == 0 {
		t.Fail(name, "is not a quantised matrix")
		return kernels.Quantized{}
	}
	return kernels.Quantized{Rows: shape[0], Cols: shape[1], Values: cast[int8](view.Data()), Scales: t.Vector(name+scaleSuffix, shape[0])}
}

// All returns every tensor as floats.
func (t *Tensors) All() (map[string]Tensor, error) {
	all := map[string]Tensor{}
	for _, name := range t.file.Names() {
		if view, _ := t.file.Tensor(name); !strings.HasSuffix(name, scaleSuffix) && view.DType() != safetensors.I64 {
			all[name] = t.Tensor(name)
		}
	}
	return all, t.err
}

// EncodeTensors returns safetensors data. With quantise, matrices are stored in 7 bits by rows.
func EncodeTensors(tensors map[string]Tensor, quantise bool) ([]byte, error) {
	views := map[string]safetensors.TensorView{}
	var failure error
	add := func(name string, kind safetensors.DType, shape []int, data []byte) {
		sizes := make([]uint64, len(shape))
		for i, n := range shape {
			sizes[i] = uint64(n)
		}
		view, err := safetensors.NewTensorView(kind, sizes, data)
		if views[name] = view; err != nil {
			failure = fmt.Errorf("tensor %s: %w", name, err)
		}
	}
	for name, t := range tensors {
		if !quantise || len(t.Shape) != 2 {
			add(name, safetensors.F32, t.Shape, cast[byte](t.Data))
			continue
		}
		q := kernels.Quantize(t.Data, t.Shape[0], t.Shape[1])
		add(name, safetensors.I8, t.Shape, cast[byte](q.Values))
		add(name+scaleSuffix, safetensors.F32, t.Shape[:1], cast[byte](q.Scales))
	}
	if failure != nil {
		return nil, failure
	}
	return safetensors.Serialize(views, nil)
}

// cast views a slice's memory as single bytes. Every supported CPU is little-endian.
func cast[To int8 | byte, From any](s []From) []To {
	var one From
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(one)))
}
