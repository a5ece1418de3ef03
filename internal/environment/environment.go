// Package environment reads variables as the host program has them now. Go's own copy is made
// once, when the library is loaded.
package environment

// #include <stdlib.h>
import "C"

import "unsafe"

// Get returns a variable's value, or "".
func Get(name string) string {
	key := C.CString(name)
	defer C.free(unsafe.Pointer(key))
	return C.GoString(C.getenv(key))
}
