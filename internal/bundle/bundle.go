// Package bundle reads and writes *.amb files: zip archives of zstd entries, with a manifest.
package bundle

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"slices"

	"github.com/klauspost/compress/zstd"

	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/file"
)

// Format is the newest version of the format, and the one that Save writes. In version 1, a
// direction has no tuning of the encoder.
const Format = 2

// MaxUnpacked bounds the bytes that a bundle's entries may hold together.
const MaxUnpacked = 2 << 30

const manifestEntry = "manifest.json"

// Manifest describes a bundle.
type Manifest struct {
	Format   int             `json:"format"`
	Kind     string          `json:"kind"`
	Licence  string          `json:"licence"`
	Config   json.RawMessage `json:"config,omitempty"`
	Training json.RawMessage `json:"training,omitempty"`
	Checks   []Check         `json:"checks,omitempty"`
}

// Check is an input and the output that the bundle gave for it when it was made.
type Check struct {
	Input  string `json:"input"`
	Output string `json:"output"`
}

// Bundle is an open bundle. Entries are unpacked, and their checksums tested, when they are read.
type Bundle struct {
	Manifest
	Name    string
	Size    int64
	entries map[string]*zip.File
}

// Open reads a bundle's manifest. name stands in messages.
func Open(name string, data io.ReaderAt, size int64) (*Bundle, error) {
	b := &Bundle{Name: name, Size: size, entries: map[string]*zip.File{}}
	archive, err := zip.NewReader(data, size)
	if err != nil {
		return nil, b.Damaged("it is cut short, or is not a bundle")
	}
	archive.RegisterDecompressor(zstd.ZipMethodWinZip, zstd.ZipDecompressor())
	var total uint64
	for _, entry := range archive.File {
		if total += min(entry.UncompressedSize64, MaxUnpacked+1); total > MaxUnpacked {
			return nil, fault.New(fault.TooLarge, "%s unpacks to a size past the limit of %d MiB; it is not a model that ambimt can run", name, MaxUnpacked>>20)
		}
		b.entries[entry.Name] = entry
	}
	var version struct{ Format int }
	if err := b.ReadJSON(manifestEntry, &version); err != nil {
		return nil, err
	}
	if version.Format > Format {
		return nil, fault.New(fault.BadModel, "%s has format %d, and this ambimt reads up to %d; upgrade ambimt", name, version.Format, Format)
	}
	if err := b.ReadJSON(manifestEntry, &b.Manifest); err != nil {
		return nil, err
	}
	if b.Format < 1 {
		return nil, b.Damaged("its manifest has no format version")
	}
	return b, nil
}

// Damaged returns the error for a bundle whose contents make no sense.
func (b *Bundle) Damaged(cause any) error {
	return fault.New(fault.BadModel, "%s is damaged (%v); get a fresh copy", b.Name, cause)
}

// Read unpacks an entry.
func (b *Bundle) Read(name string) ([]byte, error) {
	entry := b.entries[name]
	if entry == nil {
		return nil, b.Damaged("it has no " + name)
	}
	r, err := entry.Open()
	if err != nil {
		return nil, b.Damaged(name + ": " + err.Error())
	}
	data := make([]byte, entry.UncompressedSize64)
	if _, err = io.ReadFull(r, data); err == nil {
		_, err = io.Copy(io.Discard, r) // The checksum is tested at the end.
	}
	if err = errors.Join(err, r.Close()); err != nil {
		return nil, b.Damaged(name + ": " + err.Error())
	}
	return data, nil
}

// ReadJSON decodes an entry.
func (b *Bundle) ReadJSON(name string, into any) error {
	data, err := b.Read(name)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, into); err != nil {
		return b.Damaged(name + ": " + err.Error())
	}
	return nil
}

// Save writes a bundle whole or not at all. The same contents give the same bytes.
func Save(path string, manifest Manifest, entries map[string][]byte) error {
	manifest.Format = Format
	header, err := json.MarshalIndent(manifest, "", " ")
	if err != nil {
		return err
	}
	all := map[string][]byte{manifestEntry: header}
	maps.Copy(all, entries)
	return file.Replace(path, func(w io.Writer) error {
		archive := zip.NewWriter(w)
		archive.RegisterCompressor(zstd.ZipMethodWinZip, zstd.ZipCompressor(
			zstd.WithEncoderLevel(zstd.SpeedBestCompression), zstd.WithWindowSize(1<<20), zstd.WithAllLitEntropyCompression(true)))
		for _, name := range slices.Sorted(maps.Keys(all)) {
			entry, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zstd.ZipMethodWinZip})
			if err != nil {
				return err
			}
			if _, err := entry.Write(all[name]); err != nil {
				return err
			}
		}
		return archive.Close()
	})
}
