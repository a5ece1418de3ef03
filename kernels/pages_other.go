//go:build !linux

package kernels

func giveBack([]byte) {}

func preferHuge([]byte) {}
