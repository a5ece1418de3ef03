package main

// #include "shim.h"
import "C"

import (
	"sync"

	"github.com/ambimt/ambimt/internal/fault"
)

var handles = struct {
	sync.Mutex
	last C.uint64_t
	open map[C.uint64_t]any
}{open: map[C.uint64_t]any{}}

func newHandle(value any) C.uint64_t {
	handles.Lock()
	defer handles.Unlock()
	handles.last++
	handles.open[handles.last] = value
	return handles.last
}

// lookUp returns what a handle stands for. With remove, the handle is closed.
func lookUp[T any](handle C.uint64_t, kind string, remove bool) (T, error) {
	handles.Lock()
	defer handles.Unlock()
	value, ok := handles.open[handle].(T)
	if !ok {
		return value, fault.New(fault.BadHandle, "handle %d is not an open %s; it may have been closed or freed", handle, kind)
	}
	if remove {
		delete(handles.open, handle)
	}
	return value, nil
}

//export goOpenHandles
func goOpenHandles() C.uint64_t {
	handles.Lock()
	defer handles.Unlock()
	return C.uint64_t(len(handles.open))
}
