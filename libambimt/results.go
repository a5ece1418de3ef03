package main

// #include "shim.h"
import "C"

import (
	"cmp"
	"sync"
	"unsafe"

	"github.com/ambimt/ambimt/engine"
	"github.com/ambimt/ambimt/internal/fault"
)

// result is a call's items, and the C copies of the strings that were asked for.
type result struct {
	items []engine.Result

	sync.Mutex
	copies map[string]*C.char
	json   map[C.size_t]C.ambimt_string
	freed  bool
}

func (r *result) export(s string) C.ambimt_string {
	if r.copies == nil {
		r.copies = map[string]*C.char{}
	}
	if r.copies[s] == nil {
		r.copies[s] = C.CString(s)
	}
	return C.ambimt_string{data: r.copies[s], size: C.size_t(len(s))}
}

// read gives body a result under its lock, so that it cannot be freed meanwhile.
func read[T any](handle C.ambimt_result, out *T, failure *C.ambimt_error, body func(*result) (T, error)) C.ambimt_status {
	return report(failure, func() error {
		if out == nil {
			return null("the output pointer")
		}
		r, err := lookUp[*result](handle, "result", false)
		if err != nil {
			return err
		}
		r.Lock()
		defer r.Unlock()
		if r.freed {
			return fault.New(fault.BadHandle, "the result was freed by another thread")
		}
		*out, err = body(r)
		return err
	})
}

func outOfRange(what string, index C.size_t, count int) error {
	return fault.New(fault.InvalidArgument, "there is no %s %d; there are %d, counted from 0", what, index, count)
}

// item returns an item, or an empty one and its error.
func (r *result) item(index C.size_t) (engine.Result, error) {
	if index >= C.size_t(len(r.items)) {
		return engine.Result{}, outOfRange("item", index, len(r.items))
	}
	if err := r.items[index].Error; err != nil {
		return engine.Result{}, err
	}
	return r.items[index], nil
}

//export goResultCount
func goResultCount(handle C.ambimt_result, out *C.size_t, failure *C.ambimt_error) C.ambimt_status {
	return read(handle, out, failure, func(r *result) (C.size_t, error) { return C.size_t(len(r.items)), nil })
}

//export goResultText
func goResultText(handle C.ambimt_result, index C.size_t, out *C.ambimt_string, failure *C.ambimt_error) C.ambimt_status {
	return read(handle, out, failure, func(r *result) (C.ambimt_string, error) {
		item, err := r.item(index)
		return r.export(item.Text), err
	})
}

//export goResultTrust
func goResultTrust(handle C.ambimt_result, index C.size_t, out *C.ambimt_trust, failure *C.ambimt_error) C.ambimt_status {
	return read(handle, out, failure, func(r *result) (C.ambimt_trust, error) {
		item, err := r.item(index)
		none := new(float32(-1))
		return C.ambimt_trust{suitability: C.float(*cmp.Or(item.Suitability, none)), confidence: C.float(*cmp.Or(item.Confidence, none))}, err
	})
}

//export goResultAnnotationCount
func goResultAnnotationCount(handle C.ambimt_result, index C.size_t, out *C.size_t, failure *C.ambimt_error) C.ambimt_status {
	return read(handle, out, failure, func(r *result) (C.size_t, error) {
		item, err := r.item(index)
		return C.size_t(len(item.Annotations)), err
	})
}

//export goResultAnnotation
func goResultAnnotation(handle C.ambimt_result, index, which C.size_t, out *C.ambimt_annotation, failure *C.ambimt_error) C.ambimt_status {
	if out != nil && out.size != C.sizeof_ambimt_annotation {
		return report(failure, func() error {
			return fault.New(fault.InvalidArgument, "set annotation.size to sizeof(ambimt_annotation)")
		})
	}
	return read(handle, out, failure, func(r *result) (C.ambimt_annotation, error) {
		item, err := r.item(index)
		if err == nil && which >= C.size_t(len(item.Annotations)) {
			err = outOfRange("annotation", which, len(item.Annotations))
		}
		if err != nil {
			return *out, err
		}
		a := item.Annotations[which]
		filled := C.ambimt_annotation{size: out.size, start: C.size_t(a.Start), end: C.size_t(a.End),
			kind: r.export(string(a.Kind)), target: r.export(a.Target), confidence: C.float(a.Confidence)}
		if a.Firm {
			filled.firm = 1
		}
		return filled, nil
	})
}

//export goResultJSON
func goResultJSON(handle C.ambimt_result, index C.size_t, out *C.ambimt_string, failure *C.ambimt_error) C.ambimt_status {
	return read(handle, out, failure, func(r *result) (C.ambimt_string, error) {
		if index >= C.size_t(len(r.items)) && index != C.AMBIMT_ALL {
			return C.ambimt_string{}, outOfRange("item", index, len(r.items))
		}
		if made, ok := r.json[index]; ok {
			return made, nil
		}
		var out buffer
		err := r.write(&out, index)
		if r.json == nil {
			r.json = map[C.size_t]C.ambimt_string{}
		}
		if err != nil {
			C.free(out.data)
			return C.ambimt_string{}, err
		}
		r.json[index] = out.finish()
		return r.json[index], nil
	})
}

//export goResultFree
func goResultFree(handle C.ambimt_result) C.ambimt_status {
	return report(nil, func() error {
		r, err := lookUp[*result](handle, "result", true)
		if err != nil {
			return err
		}
		r.Lock()
		defer r.Unlock()
		for _, s := range r.copies {
			C.free(unsafe.Pointer(s))
		}
		for _, s := range r.json {
			C.free(unsafe.Pointer(s.data))
		}
		r.freed = true
		return nil
	})
}
