package main

// #include "shim.h"
import "C"

import "unsafe"

// buffer grows in C's memory, where a result's JSON must lie, so that Go's collector never sees it.
type buffer struct {
	data       unsafe.Pointer
	size, room int
}

func (b *buffer) add(more []byte) {
	if b.size+len(more) > b.room {
		b.room = 2 * (b.size + len(more))
		grown := C.realloc(b.data, C.size_t(b.room))
		if grown == nil {
			panic("out of memory")
		}
		b.data = grown
	}
	b.size += copy(unsafe.Slice((*byte)(b.data), b.room)[b.size:], more)
}

func (b *buffer) finish() C.ambimt_string {
	b.add([]byte{0})
	return C.ambimt_string{data: (*C.char)(b.data), size: C.size_t(b.size - 1)}
}

// write gives an item's JSON, or an array with every item on a line of its own.
func (r *result) write(out *buffer, index C.size_t) (err error) {
	var line []byte
	if index != C.AMBIMT_ALL {
		line, err = r.items[index].AppendJSON(nil)
		out.add(line)
		return err
	}
	out.add([]byte("["))
	for i := 0; i < len(r.items) && err == nil; i++ {
		line, err = r.items[i].AppendJSON(append(line[:0], ",\n"[max(0, 1-i):]...))
		out.add(line)
	}
	out.add([]byte("\n]"))
	return err
}
