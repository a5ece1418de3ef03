package kernels

// #include "kernels.h"
import "C"

import "golang.org/x/sys/cpu"

func vectorSets() []ISA {
	if cpu.ARM64.HasASIMDDP {
		return []ISA{{"neon", &C.kernels_neon}}
	}
	return nil
}
