//go:build simde

package kernels

// #cgo CFLAGS: -DAMBIMT_SIMDE -Wno-psabi
import "C"

func init() { emulated = true }
