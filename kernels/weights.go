package kernels

import (
	"math"
	"unsafe"
)

// MaxWeight bounds quantised weights. With 7 bits, AVX2's 16-bit pair sums cannot saturate.
const MaxWeight = 63

// Quantized is a matrix in portable form: row i is Scales[i] times its Values.
type Quantized struct {
	Rows, Cols int
	Values     []int8
	Scales     []float32
}

// Quantize rounds each row of a dense matrix to MaxWeight steps either side of zero.
func Quantize(data []float32, rows, cols int) Quantized {
	q := Quantized{rows, cols, make([]int8, rows*cols), make([]float32, rows)}
	for r := range rows {
		row := data[r*cols:][:cols]
		var bits uint32 // Without their signs, floats are in the order of their bits.
		for _, x := range row {
			bits = max(bits, math.Float32bits(x)<<1)
		}
		if bits == 0 {
			continue
		}
		largest, values := math.Float32frombits(bits>>1), q.Values[r*cols:][:len(row)]
		q.Scales[r] = largest / MaxWeight
		inverse := MaxWeight / float64(largest)
		for c, x := range row {
			// The sum's last bits are the nearest integer. The conversion keeps arm64 from fusing it with the product.
			values[c] = int8(math.Float64bits(float64(float64(x)*inverse) + 0x1.8p52))
		}
	}
	return q
}

// Floats undoes Quantize, up to its rounding.
func (q Quantized) Floats() []float32 {
	data := make([]float32, len(q.Values))
	for i, v := range q.Values {
		data[i] = float32(v) * q.Scales[i/q.Cols]
	}
	return data
}

// Weights is a layer before packing: its matrix, its bias, and each row's sum.
type Weights struct {
	Quantized
	bias []float32
	sums []int32
}

// NewWeights checks q and pairs it with a bias, which may be nil. It reports false if a weight
// is past MaxWeight or the shapes disagree.
func NewWeights(q Quantized, bias []float32) (*Weights, bool) {
	if bias == nil {
		bias = make([]float32, q.Rows)
	}
	if q.Rows < 1 || q.Cols < 1 || q.Cols%Lanes != 0 || len(q.Values) != q.Rows*q.Cols || len(q.Scales) != q.Rows || len(bias) != q.Rows {
		return nil, false
	}
	w := &Weights{q, bias, make([]int32, q.Rows)}
	return w, sumRows(w.sums, q)
}

// Packed is a layer in the order that the matrix product reads. Outputs are padded to Lanes
// with ones that always give Never.
type Packed struct {
	Outputs, Inputs int
	values          []int8
	scales, bias    []float32
	sums            []int32
}

// Never is a logit that cannot be chosen.
const Never = -1e30

// Pack returns the rows of the given layers, one after another.
func Pack(layers ...*Weights) *Packed {
	p, total := new(Packed), 0
	for _, w := range layers {
		total += w.Rows
	}
	p.values = fromSlab(Padded(total) * layers[0].Cols)
	p.reset(total, layers[0].Cols)
	at := 0
	for _, w := range layers {
		for row := range w.Rows {
			p.put(at, w, row)
			at++
		}
	}
	return p
}

// Select refills p with some rows of w, reusing its memory.
func (p *Packed) Select(w *Weights, rows []int32) {
	p.reset(len(rows), w.Cols)
	for at, row := range rows {
		p.put(at, w, int(row))
	}
}

func (p *Packed) reset(outputs, inputs int) {
	n := Padded(outputs)
	p.Outputs, p.Inputs = n, inputs
	p.values, p.sums = Grow(p.values, n*inputs), Grow(p.sums, n)
	p.scales, p.bias = Grow(p.scales, n), Grow(p.bias, n)
	for i := outputs; i < n; i++ {
		p.scales[i], p.sums[i], p.bias[i] = 0, 0, Never
	}
}

func (p *Packed) put(at int, w *Weights, row int) {
	need(w.Cols == p.Inputs)
	p.scales[at], p.sums[at], p.bias[at] = w.Scales[row], w.sums[row], w.bias[row]
	from := quads(w.Values[row*w.Cols:][:w.Cols])
	to := quads(p.values[at/Lanes*Lanes*w.Cols:][:Lanes*w.Cols])[at%Lanes:]
	for i := 0; i < len(from); i += 4 {
		f, t := from[i:i+4], to[i*Lanes:i*Lanes+3*Lanes+1]
		t[0], t[Lanes], t[2*Lanes], t[3*Lanes] = f[0], f[1], f[2], f[3]
	}
}

// Changed returns p plus the product of left and right, quantised anew, with bias added to its own.
// It reports false if a weight is no longer finite.
func (u *Unit) Changed(p *Packed, left, right Matrix, bias []float32) (*Packed, bool) {
	changed, sum := &Packed{values: fromSlab(len(p.values))}, NewMatrix(Lanes, p.Inputs)
	changed.reset(p.Outputs, p.Inputs)
	old, rows := Quantized{Rows: Lanes, Cols: p.Inputs, Values: make([]int8, Lanes*p.Inputs)}, make([]int32, Lanes)
	for at := 0; at < p.Outputs; at += Lanes {
		panel := quads(p.values[at*p.Inputs:][:len(old.Values)])
		for row := range Lanes {
			to := quads(old.Values[row*p.Inputs:][:p.Inputs])
			for i := range to {
				to[i] = panel[i*Lanes+row]
			}
			rows[row] = int32(row)
		}
		old.Scales = p.scales[at:][:Lanes]
		u.Multiply(sum, left.Slice(at, at+Lanes), right)
		u.AddEmbeddings(sum, old, rows)
		w, ok := NewWeights(Quantize(sum.Data, Lanes, p.Inputs), nil)
		for row := range Lanes {
			if !ok || !(w.Scales[row] <= math.MaxFloat32) {
				return nil, false
			}
			w.bias[row] = p.bias[at+row] + bias[at+row]
			changed.put(at+row, w, row)
		}
	}
	return changed, true
}

// Unpack returns the weights by input and then output, and each output's scale and bias.
func (p *Packed) Unpack() (values []int8, scales, bias []float32) {
	values = make([]int8, len(p.values))
	for i, v := range p.values {
		panel, rest := i/(Lanes*p.Inputs), i%(Lanes*p.Inputs)
		values[(rest/(4*Lanes)*4+rest%4)*p.Outputs+panel*Lanes+rest/4%Lanes] = v
	}
	return values, p.scales, p.bias
}

func quads(s []int8) [][4]int8 { return unsafe.Slice((*[4]int8)(unsafe.Pointer(&s[0])), len(s)/4) }
