package kernels

import (
	"os"
	"sync"
	"unsafe"
	"weak"
)

const hugePage = 2 << 20

// whole returns the pages of a size that lie entirely within memory.
func whole(memory []int8, page int) []byte {
	skip := min(len(memory), int(-uintptr(unsafe.Pointer(unsafe.SliceData(memory)))%uintptr(page)))
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(memory))), len(memory))[skip:][:(len(memory)-skip)/page*page]
}

// Discard frees the memory of values that will not be read again, without waiting for the rest of
// the file that they lie in. That keeps a model from being in memory twice while it loads.
func (q Quantized) Discard() { giveBack(whole(q.Values, os.Getpagesize())) }

// slab is the memory that the next layers are packed into. Weights stream by too fast for the
// translation of small pages, so layers share huge ones. A slab lives as long as its layers do.
var slab struct {
	sync.Mutex
	start      weak.Pointer[int8]
	used, size int
}

// fromSlab returns n zeros that start on a cache line. n is a multiple of one.
func fromSlab(n int) []int8 {
	const usual, least = 3 * hugePage, 64 << 10
	if n < least {
		return Grow[int8](nil, n)
	}
	slab.Lock()
	defer slab.Unlock()
	start := slab.start.Value()
	if start == nil || slab.used+n > slab.size {
		memory := make([]int8, max(usual, n+hugePage-1)/hugePage*hugePage+hugePage)
		giveBack(whole(memory, os.Getpagesize())) // Go may have used it before, in small pages.
		pages := whole(memory, hugePage)
		preferHuge(pages)
		start = (*int8)(unsafe.Pointer(&pages[0]))
		slab.start, slab.used, slab.size = weak.Make(start), 0, len(pages)
	}
	slab.used += n
	return unsafe.Slice(start, slab.size)[slab.used-n : slab.used : slab.used]
}
