package kernels

// #include "kernels.h"
import "C"

import "golang.org/x/sys/cpu"

// emulated is set by the simde build tag, under which the AVX-512 kernels run on any CPU.
var emulated bool

func vectorSets() (sets []ISA) {
	if emulated || cpu.X86.HasAVX512F && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512VNNI {
		sets = append(sets, ISA{"vnni", &C.kernels_avx512})
	}
	if cpu.X86.HasAVX2 && cpu.X86.HasAVXVNNI {
		sets = append(sets, ISA{"avxvnni", &C.kernels_avxvnni})
	}
	if cpu.X86.HasAVX2 {
		sets = append(sets, ISA{"avx2", &C.kernels_avx2})
	}
	return sets
}
