package main

// #include "shim.h"
import "C"

import (
	"context"
	"errors"
	"runtime/debug"
	"strings"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/ambimt/ambimt/engine"
	"github.com/ambimt/ambimt/internal/fault"
)

//export goOpen
func goOpen(config *C.char, out *C.ambimt_engine, failure *C.ambimt_error) C.ambimt_status {
	return reportAside(failure, func() error {
		if out == nil {
			return null("engine")
		}
		c, err := engine.Decode[engine.Config]([]byte(C.GoString(config)))
		if err != nil {
			return err
		}
		e, err := engine.Open(c)
		if err == nil {
			*out = newHandle(e)
		}
		return err
	})
}

//export goClose
func goClose(handle C.ambimt_engine) C.ambimt_status {
	return report(nil, func() error {
		_, err := lookUp[*engine.Engine](handle, "engine", true)
		if err == nil {
			debug.FreeOSMemory()
		}
		return err
	})
}

type token struct {
	ctx    context.Context
	cancel context.CancelFunc
}

//export goCancelNew
func goCancelNew(out *C.ambimt_cancel) C.ambimt_status {
	return report(nil, func() error {
		if out == nil {
			return null("token")
		}
		ctx, cancel := context.WithCancel(context.Background())
		*out = newHandle(token{ctx, cancel})
		return nil
	})
}

//export goCancelTrigger
func goCancelTrigger(handle C.ambimt_cancel) C.ambimt_status {
	return report(nil, func() error {
		t, err := lookUp[token](handle, "cancel token", false)
		if err == nil {
			t.cancel()
		}
		return err
	})
}

//export goCancelFree
func goCancelFree(handle C.ambimt_cancel) C.ambimt_status {
	return report(nil, func() error {
		_, err := lookUp[token](handle, "cancel token", true)
		return err
	})
}

var methods = [...]func(*engine.Engine, context.Context, []string, engine.Options) ([]engine.Result, error){
	C.METHOD_TRANSLATE:        (*engine.Engine).Translate,
	C.METHOD_TOKENIZE:         (*engine.Engine).Tokenize,
	C.METHOD_SUBSTITUTE_NAMES: (*engine.Engine).SubstituteNames,
	C.METHOD_RESTORE:          (*engine.Engine).Restore,
	C.METHOD_SCORE:            (*engine.Engine).Score,
	C.METHOD_TAG_SENSES:       (*engine.Engine).TagSenses,
	C.METHOD_NORMALIZE:        (*engine.Engine).Normalize,
}

//export goBatch
func goBatch(method C.int, handle C.ambimt_engine, texts *C.ambimt_string, count C.size_t, call *C.ambimt_call, out *C.ambimt_result, failure *C.ambimt_error) C.ambimt_status {
	return reportAside(failure, func() error {
		if out == nil {
			return null("result")
		}
		e, err := lookUp[*engine.Engine](handle, "engine", false)
		if err != nil {
			return err
		}
		items, refused, err := copyTexts(texts, count)
		if err != nil {
			return err
		}
		return withCall(call, func(ctx context.Context, options engine.Options) error {
			results, err := methods[method](e, ctx, items, options)
			if err != nil {
				return err
			}
			for i, err := range refused {
				if len(results) != len(items) { // A choice among the items has no place for one item's error.
					return err
				}
				results[i] = engine.Failed("", err)
			}
			*out = newHandle(&result{items: results})
			return nil
		})
	})
}

// copyTexts copies a batch. An item that cannot even be copied is left empty, with its error in refused.
func copyTexts(texts *C.ambimt_string, count C.size_t) (items []string, refused map[int]error, err error) {
	const past = 1 << 40 // Any size beyond the limits, without overflow.
	if texts == nil && count > 0 {
		return nil, nil, null("texts")
	}
	if err := engine.CheckBatchSize(int(min(count, past)), 0); err != nil {
		return nil, nil, err
	}
	given, total := unsafe.Slice(texts, count), 0
	refused = map[int]error{}
	for i, s := range given {
		if err := engine.CheckItemSize(int(min(s.size, past))); err != nil {
			refused[i] = err
		} else if total += int(s.size); s.data == nil && s.size > 0 {
			refused[i] = null("the data of a text with a size")
		}
	}
	if err := engine.CheckBatchSize(len(given), total); err != nil {
		return nil, nil, err
	}
	items = make([]string, count)
	for i, s := range given {
		if refused[i] == nil {
			items[i] = strings.Clone(unsafe.String((*byte)(unsafe.Pointer(s.data)), s.size))
		}
	}
	return items, refused, nil
}

// withCall runs work under a call's token and time limit.
func withCall(given *C.ambimt_call, work func(context.Context, engine.Options) error) error {
	var call C.ambimt_call
	if given != nil {
		if given.size != C.sizeof_ambimt_call {
			return fault.New(fault.InvalidArgument, "call.size is %d, not %d; set it to sizeof(ambimt_call), with the header of this library", given.size, C.sizeof_ambimt_call)
		}
		call = *given
	}
	options, err := engine.Decode[engine.Options]([]byte(C.GoString(call.options)))
	if err != nil {
		return err
	}
	options.TokensAsJSON = true
	if counter := (*uint64)(unsafe.Pointer(call.progress)); counter != nil {
		options.Progress = func(bytes int) { atomic.AddUint64(counter, uint64(bytes)) }
	}
	t := token{ctx: context.Background()}
	if call.cancel != 0 {
		if t, err = lookUp[token](call.cancel, "cancel token", false); err != nil {
			return err
		}
	}
	if call.timeout_ms > 0 {
		const century = 100 * 365 * 24 * 3600 * 1000
		t.ctx, t.cancel = context.WithTimeout(t.ctx, time.Duration(min(call.timeout_ms, century))*time.Millisecond)
		defer t.cancel()
	}
	switch err := work(t.ctx, options); {
	case errors.Is(err, context.Canceled):
		return fault.New(fault.Cancelled, "the call was cancelled")
	case errors.Is(err, context.DeadlineExceeded):
		return fault.New(fault.TimedOut, "the call ran past its time limit of %d ms; raise the limit or pass less text", call.timeout_ms)
	default:
		return err
	}
}
