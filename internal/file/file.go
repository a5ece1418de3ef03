// Package file reads and writes the files that users name.
package file

import (
	"bufio"
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/zstd"
)

// Read returns a file's bytes, unpacked if its name ends in .zst.
func Read(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if err != nil || !strings.HasSuffix(path, ".zst") {
		return data, err
	}
	decoder, err := zstd.NewReader(nil)
	if err != nil {
		return nil, err
	}
	defer decoder.Close()
	if data, err = decoder.DecodeAll(data, nil); err != nil {
		return nil, &os.PathError{Op: "unpack", Path: path, Err: err}
	}
	return data, nil
}

// Replace writes a file whole or not at all. An existing file keeps its permissions, a link is
// followed, and a device or pipe is written in place.
func Replace(path string, write func(io.Writer) error) error {
	old, err := os.Stat(path)
	exists := err == nil
	if exists && !old.Mode().IsRegular() {
		return fill(path, os.O_WRONLY, write)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	partial := path + "." + rand.Text()[:8] + ".partial"
	err = fill(partial, os.O_WRONLY|os.O_CREATE|os.O_EXCL, func(w io.Writer) error {
		if exists {
			if err := os.Chmod(partial, old.Mode().Perm()); err != nil {
				return err
			}
		}
		return write(w)
	})
	if err == nil {
		err = os.Rename(partial, path)
	}
	if err != nil {
		_ = os.Remove(partial)
	}
	return err
}

// Write is Replace for bytes at hand.
func Write(path string, data []byte) error {
	return Replace(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

func fill(path string, flags int, write func(io.Writer) error) error {
	f, err := os.OpenFile(path, flags, 0o666)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(f)
	if err = write(buffered); err == nil {
		err = buffered.Flush()
	}
	return errors.Join(err, f.Close())
}
