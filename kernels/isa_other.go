//go:build !amd64 && !arm64

package kernels

func vectorSets() []ISA { return nil }
