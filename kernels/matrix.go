package kernels

import "unsafe"

// Matrix is a view of float32 rows that lie Stride apart.
type Matrix struct {
	Rows, Cols, Stride int
	Data               []float32
}

// NewMatrix returns a matrix of zeros.
func NewMatrix(rows, cols int) Matrix {
	return Matrix{rows, cols, cols, Grow[float32](nil, rows*cols)}
}

// Row returns row i.
func (m Matrix) Row(i int) []float32 { return m.Data[i*m.Stride:][:m.Cols] }

// Clone returns a dense copy.
func (m Matrix) Clone() Matrix {
	own := NewMatrix(m.Rows, m.Cols)
	for row := range m.Rows {
		copy(own.Row(row), m.Row(row))
	}
	return own
}

// Slice returns rows [from, to).
func (m Matrix) Slice(from, to int) Matrix {
	return Matrix{to - from, m.Cols, m.Stride, m.Data[min(from*m.Stride, len(m.Data)):]}
}

// Columns returns columns [from, to).
func (m Matrix) Columns(from, to int) Matrix {
	return Matrix{m.Rows, to - from, m.Stride, m.Data[from:]}
}

// Grow returns n elements that start on a cache line, in s's memory if it is large enough.
// The contents are not kept.
func Grow[T int8 | uint8 | int32 | float32](s []T, n int) []T {
	if n <= cap(s) {
		return s[:n]
	}
	const line = 64
	s = make([]T, n+line)
	skip := -uintptr(unsafe.Pointer(&s[0])) % line / unsafe.Sizeof(s[0])
	return s[skip:][:n]
}

// need stops a call whose shapes would take C outside its buffers.
func need(ok bool) {
	if !ok {
		panic("kernels: shapes do not agree")
	}
}

func (m Matrix) sound() bool {
	return m.Cols%Lanes == 0 && m.Stride >= m.Cols && len(m.Data) >= (m.Rows-1)*m.Stride+m.Cols
}

func (m Matrix) dense() bool { return m.sound() && m.Stride == m.Cols }
