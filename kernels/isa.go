// Package kernels holds the arithmetic of inference: C with intrinsics behind a small Go API.
// Every instruction set gives the same bits, and no row's result depends on another row.
package kernels

// #cgo CFLAGS: -std=c23 -O2 -Wall -Wextra -Werror
// #cgo LDFLAGS: -lm
// #include "kernels.h"
import "C"

import (
	"fmt"
	"strings"
)

// Lanes divides every width that the kernels take.
const Lanes = C.LANES

// Padded rounds n up to a multiple of Lanes.
func Padded(n int) int { return (n + Lanes - 1) / Lanes * Lanes }

// ISA is the kernels of one instruction set.
type ISA struct {
	Name string
	set  *C.kernel_set
}

// Available lists the instruction sets that this CPU runs, fastest first.
func Available() []ISA {
	return append(vectorSets(), ISA{"scalar", &C.kernels_scalar})
}

// Choose returns the named instruction set, or the fastest one for an empty name.
func Choose(name string) (ISA, error) {
	var names []string
	for _, isa := range Available() {
		if name == "" || strings.EqualFold(name, isa.Name) {
			return isa, nil
		}
		names = append(names, isa.Name)
	}
	return ISA{}, fmt.Errorf("this CPU has no instruction set %q; it runs %s", name, strings.Join(names, ", "))
}

// Unit runs kernels with scratch memory of its own. It serves one goroutine at a time.
type Unit struct {
	set    *C.kernel_set
	bytes  []uint8
	scores []float32
}

// NewUnit returns a unit that runs this instruction set.
func (isa ISA) NewUnit() *Unit { return &Unit{set: isa.set} }
