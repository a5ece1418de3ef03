package cpu

import "github.com/ambimt/ambimt/kernels"

// arena hands out floats that all die together, so that a step allocates nothing.
type arena struct {
	memory []float32
	used   int
}

// floats returns n floats with any contents. When the arena is full it moves to larger memory;
// what it handed out before stays valid in the old.
func (a *arena) floats(n int) []float32 {
	if a.used+n > len(a.memory) {
		a.memory = kernels.Grow[float32](nil, (a.used+n)*3/2)
	}
	a.used += n
	return a.memory[a.used-n : a.used : a.used]
}

func (a *arena) matrix(rows, cols int) kernels.Matrix {
	return kernels.Matrix{Rows: rows, Cols: cols, Stride: cols, Data: a.floats(rows * cols)}
}

// Mark and Release are part of network.Ops.
func (a *arena) Mark() int        { return a.used }
func (a *arena) Release(mark int) { a.used = mark }
