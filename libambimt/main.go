// Command libambimt is the C library: build it with -buildmode=c-shared. It holds handles, JSON
// and errors, and no logic. include/ambimt.h is its manual.
package main

// #cgo CFLAGS: -Wall -Wextra -Werror -Wno-unused-parameter
// #include "shim.h"
import "C"

import (
	"runtime/debug"
	"strings"
	"unsafe"

	"github.com/ambimt/ambimt/engine"
	"github.com/ambimt/ambimt/internal/fault"
)

func main() {}

func init() { debug.SetGCPercent(engine.GCPercent) }

var version = C.CString(engine.Version)

//export goVersion
func goVersion() *C.char { return version }

// report runs the body of an export, and turns its error or panic into a status.
func report(to *C.ambimt_error, body func() error) C.ambimt_status {
	err := func() (err error) {
		defer fault.Recover(&err)
		return body()
	}()
	status := C.ambimt_status(fault.StatusOf(err))
	if to != nil {
		message, room := "", unsafe.Slice((*byte)(unsafe.Pointer(&to.message[0])), len(to.message))
		if err != nil {
			message = strings.ToValidUTF8(err.Error(), "\ufffd")
			message = strings.ToValidUTF8(message[:min(len(message), len(room)-1)], "")
		}
		to.status, room[copy(room, message)] = status, 0
	}
	return status
}

// reportAside is report on a goroutine of its own. C calls made from an export run on the host
// thread's stack, which may be too small for the kernels.
func reportAside(to *C.ambimt_error, body func() error) C.ambimt_status {
	done := make(chan C.ambimt_status)
	go func() { done <- report(to, body) }()
	return <-done
}

func null(name string) error { return fault.New(fault.InvalidArgument, "%s must not be NULL", name) }
