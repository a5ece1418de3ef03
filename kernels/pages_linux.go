package kernels

import "golang.org/x/sys/unix"

// These are only advice, so a refusal does not matter.

func giveBack(pages []byte) { _ = unix.Madvise(pages, unix.MADV_DONTNEED) }

func preferHuge(pages []byte) { _ = unix.Madvise(pages, unix.MADV_HUGEPAGE) }
