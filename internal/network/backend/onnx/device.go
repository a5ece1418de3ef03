package onnx

/*
#cgo CFLAGS: -Wall -Wextra -Werror -Wno-unused-parameter
#cgo LDFLAGS: -ldl
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "device.h"

static void *const *api;
static void *memories[2];

#define CALL(type, name, ...) ((type(*)(__VA_ARGS__))api[at_##name])

// Turns a status into a message for the caller to free, or NULL.
static char *failure(void *status) {
  if (!status) return NULL;
  char *message = strdup(CALL(const char *, GetErrorMessage, void *)(status));
  CALL(void, ReleaseStatus, void *)(status);
  return message;
}

// onnxruntime_go has opened this library, and has checked its version.
static char *open_api(const char *library) {
  struct base { void *const *(*get)(unsigned); } *(*base)(void) = dlsym(dlopen(library, RTLD_LAZY), "OrtGetApiBase");
  api = base()->get(ort_version);
  char *message = NULL;
  for (int cuda = 0; cuda < 2 && !message; cuda++)
    message = failure(CALL(void *, CreateMemoryInfo, const char *, int, int, int, void **)(cuda ? "Cuda" : "Cpu", 0, 0, 0, memories + cuda));
  return message;
}

static char *bind_input(void *binding, const char *name, void *value) {
  return failure(CALL(void *, BindInput, void *, const char *, void *)(binding, name, value));
}

static char *bind_to_device(void *binding, const char *name, int cuda) {
  return failure(CALL(void *, BindOutputToDevice, void *, const char *, void *)(binding, name, memories[cuda]));
}

static void release(void *value) { CALL(void, ReleaseValue, void *)(value); }

// Takes the first n outputs, in the order that they were bound.
static char *take_outputs(void *binding, void **kept, size_t n) {
  void *allocator, **values;
  size_t count;
  void *status = CALL(void *, GetAllocatorWithDefaultOptions, void **)(&allocator);
  if (!status) status = CALL(void *, GetBoundOutputValues, void *, void *, void ***, size_t *)(binding, allocator, &values, &count);
  if (status) return failure(status);
  for (size_t i = 0; i < count; i++) {
    if (i < n) kept[i] = values[i];
    else release(values[i]);
  }
  return failure(CALL(void *, AllocatorFree, void *, void *)(allocator, values));
}
*/
import "C"

import (
	"errors"
	"unsafe"

	ort "github.com/yalue/onnxruntime_go"
)

// onDevice is an OrtValue that a run made, and that only later runs read.
type onDevice struct{ value unsafe.Pointer }

func (v onDevice) release() { C.release(v.value) }

func failure(message *C.char) error {
	if message == nil {
		return nil
	}
	defer C.free(unsafe.Pointer(message))
	return errors.New(C.GoString(message))
}

func withString(s string, call func(*C.char) *C.char) error {
	own := C.CString(s)
	defer C.free(unsafe.Pointer(own))
	return failure(call(own))
}

func openAPI(library string) error {
	return withString(library, func(s *C.char) *C.char { return C.open_api(s) })
}

// raw is the OrtIoBinding, which is the Go struct's only field.
func raw(b *ort.IoBinding) unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(b)) }

func bindInput(b *ort.IoBinding, name string, v onDevice) error {
	return withString(name, func(s *C.char) *C.char { return C.bind_input(raw(b), s, v.value) })
}

func bindToDevice(b *ort.IoBinding, name string, cuda bool) error {
	return withString(name, func(s *C.char) *C.char { return C.bind_to_device(raw(b), s, map[bool]C.int{true: 1}[cuda]) })
}

func takeOutputs(b *ort.IoBinding, n int) ([]onDevice, error) {
	kept := make([]onDevice, n+1)
	err := failure(C.take_outputs(raw(b), &kept[0].value, C.size_t(n)))
	return kept[:n], err
}
