package main

// #include "shim.h"
import "C"

import (
	"context"

	"github.com/ambimt/ambimt/engine"
	"github.com/ambimt/ambimt/internal/fault"
)

//export goStreamOpen
func goStreamOpen(handle C.ambimt_engine, options *C.char, out *C.ambimt_stream, failure *C.ambimt_error) C.ambimt_status {
	return report(failure, func() error {
		if out == nil {
			return null("stream")
		}
		e, err := lookUp[*engine.Engine](handle, "engine", false)
		if err != nil {
			return err
		}
		decoded, err := engine.Decode[engine.Options]([]byte(C.GoString(options)))
		if err != nil {
			return err
		}
		s, err := e.Stream(decoded)
		if err == nil {
			*out = newHandle(s)
		}
		return err
	})
}

func onStream(handle C.ambimt_stream, call *C.ambimt_call, failure *C.ambimt_error, work func(*engine.Stream, context.Context) error) C.ambimt_status {
	return reportAside(failure, func() error {
		s, err := lookUp[*engine.Stream](handle, "stream", false)
		if err != nil {
			return err
		}
		return withCall(call, func(ctx context.Context, _ engine.Options) error {
			if call != nil && C.GoString(call.options) != "" {
				return fault.New(fault.InvalidArgument, "a stream takes its options when it is opened")
			}
			return work(s, ctx)
		})
	})
}

//export goStreamPush
func goStreamPush(handle C.ambimt_stream, data *C.char, size C.size_t, call *C.ambimt_call, failure *C.ambimt_error) C.ambimt_status {
	return onStream(handle, call, failure, func(s *engine.Stream, ctx context.Context) error {
		texts, refused, err := copyTexts(&C.ambimt_string{data: data, size: size}, 1)
		if err != nil {
			return err
		} else if refused[0] != nil {
			return refused[0]
		}
		return s.Push(ctx, texts[0])
	})
}

//export goStreamFlush
func goStreamFlush(handle C.ambimt_stream, call *C.ambimt_call, failure *C.ambimt_error) C.ambimt_status {
	return onStream(handle, call, failure, (*engine.Stream).Flush)
}

//export goStreamPull
func goStreamPull(handle C.ambimt_stream, out *C.ambimt_result, failure *C.ambimt_error) C.ambimt_status {
	return report(failure, func() error {
		if out == nil {
			return null("result")
		}
		s, err := lookUp[*engine.Stream](handle, "stream", false)
		if err == nil {
			*out = newHandle(&result{items: []engine.Result{s.Pull()}})
		}
		return err
	})
}

//export goStreamClose
func goStreamClose(handle C.ambimt_stream) C.ambimt_status {
	return report(nil, func() error {
		_, err := lookUp[*engine.Stream](handle, "stream", true)
		return err
	})
}
