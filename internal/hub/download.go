package hub

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"time"

	"github.com/ambimt/ambimt/internal/bundle"
	"github.com/ambimt/ambimt/internal/fault"
)

// largestFile is what a bundle may hold, as 32-bit floats.
const largestFile = 4 * bundle.MaxUnpacked

func (f remote) verify(path string) error {
	own, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = own.Close() }() // It was only read.
	info, err := own.Stat()
	if err != nil {
		return err
	}
	sum := sha256.New()
	if len(f.hash) == 2*sha1.Size {
		sum = sha1.New()
		_, _ = fmt.Fprintf(sum, "blob %d\x00", info.Size()) // A hash takes everything.
	}
	if _, err = io.Copy(sum, own); err == nil && fmt.Sprintf("%x", sum.Sum(nil)) != f.hash {
		err = fault.New(fault.IO, "%s arrived with the wrong checksum, and was discarded; try again", f.name)
	}
	return err
}

// download goes on from what an earlier try left, and tries again for as long as that gains anything.
func (r *Repository) download(ctx context.Context, f remote, path string) error {
	if f.size > largestFile {
		return fault.New(fault.TooLarge, "%s of %s is past the limit of %d GiB", f.name, r.ID, largestFile>>30)
	}
	partial := path + ".partial"
	out, err := os.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	sizeNow := func() int64 {
		size, _ := out.Seek(0, io.SeekEnd) // An open file has an end.
		return size
	}
	for before := int64(-1); sizeNow() > before && sizeNow() != f.size && ctx.Err() == nil; {
		before = sizeNow()
		if err = r.receive(ctx, f, out, before); err == nil {
			break
		}
	}
	if sizeNow() == f.size {
		err = nil
	}
	if err = errors.Join(err, ctx.Err(), out.Close()); err != nil {
		return err
	}
	if err := f.verify(partial); err != nil {
		return errors.Join(err, os.Remove(partial))
	}
	return os.Rename(partial, path)
}

func (r *Repository) receive(ctx context.Context, f remote, out *os.File, done int64) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	stalled, header := time.AfterFunc(patience, stop), http.Header{}
	defer stalled.Stop()
	if done > 0 && done < f.size {
		header.Set("Range", fmt.Sprintf("bytes=%d-", done))
	}
	response, err := r.request(ctx, http.MethodGet, f.name, header, false)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }() // It was only read.
	if response.StatusCode != http.StatusPartialContent {
		if done, err = 0, out.Truncate(0); err != nil {
			return err
		}
	}
	limit := int64(largestFile)
	if f.size >= 0 {
		limit = f.size
	}
	for err == nil && done < limit {
		var n int64
		n, err = io.CopyN(out, response.Body, min(64<<10, limit-done))
		if done += n; r.Progress != nil {
			r.Progress(f.name, done, f.size)
		}
		stalled.Reset(patience)
	}
	if err == nil || err == io.EOF && f.size < 0 {
		return nil
	}
	return fault.New(fault.IO, "the download of %s stopped after %d bytes (%v); run this again to go on from there", f.name, done, err)
}
