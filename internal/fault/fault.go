// Package fault defines the errors of ambimt: a status that never changes its number, and a
// message that names the cause and the cure.
package fault

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
)

// Status mirrors ambimt_status in include/ambimt.h.
type Status int32

// The statuses.
const (
	OK Status = iota
	InvalidArgument
	InvalidText
	BadHandle
	BadModel
	TooLarge
	Cancelled
	TimedOut
	IO
	Unsupported
	Forked
	Internal
)

// Error is an error with a status.
type Error struct {
	Status  Status `json:"status"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return e.Message }

// New formats an error.
func New(status Status, format string, args ...any) error {
	return &Error{status, fmt.Sprintf(format, args...)}
}

// StatusOf returns the status that describes any error.
func StatusOf(err error) Status {
	var own *Error
	var path *fs.PathError
	switch {
	case err == nil:
		return OK
	case errors.As(err, &own):
		return own.Status
	case errors.Is(err, context.Canceled):
		return Cancelled
	case errors.Is(err, context.DeadlineExceeded):
		return TimedOut
	case errors.As(err, &path):
		return IO
	}
	return Internal
}

// Recover, when deferred, turns a panic into an Internal error, so that it cannot end the host.
func Recover(err *error) {
	if cause := recover(); cause != nil {
		*err = New(Internal, "internal error: %v; please report it with the input that caused it", cause)
	}
}
