package marian

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/hub"
)

// Store keeps imported models, in the folder ambimt of HF_HOME.
type Store struct{ hub.Client }

// NewStore returns the store that the environment names.
func NewStore(downloading func(name string, done, total int64)) Store {
	s := Store{hub.FromEnvironment()}
	s.Progress = downloading
	return s
}

func (s Store) folder() string { return filepath.Join(s.Home, "ambimt") }

// origin is a model that can be imported.
type origin struct {
	name  string // A hub id, or an absolute folder.
	onHub bool
	// stem starts the name of all its files in the store. For a folder, bundle goes on with the state of its files.
	stem, bundle string
}

// origin reports false for anything that is not to be imported. A name that could be a path is
// one, so that a slip does not reach the network.
func (s Store) origin(name string) (origin, bool) {
	if _, err := os.Stat(filepath.Join(name, "config.json")); err == nil && name != "" {
		name, _ = filepath.Abs(name) // It exists, so the working folder does.
		files, _ := os.ReadDir(name)
		state := sha256.New()
		for _, f := range files {
			if info, err := os.Stat(filepath.Join(name, f.Name())); err == nil && !info.IsDir() {
				_, _ = fmt.Fprintln(state, f.Name(), info.Size(), info.ModTime().UnixNano()) // A hash takes everything.
			}
		}
		stem := filepath.Join(s.folder(), fmt.Sprintf("folder-%.8x", sha256.Sum256([]byte(name))))
		return origin{name, false, stem, fmt.Sprintf("%s@%.8x.amb", stem, state.Sum(nil))}, true
	}
	_, err := os.Stat(filepath.Dir(name))
	stem := filepath.Join(s.folder(), strings.Replace(name, "/", "--", 1))
	return origin{name, true, stem, stem + "@main.amb"}, hub.IsID(name) && err != nil && filepath.Ext(name) != ".amb"
}

// Resolve returns the path of a model's bundles. It imports a Marian model that the store lacks.
func (s Store) Resolve(ctx context.Context, name string) (string, error) {
	o, ok := s.origin(name)
	if !ok {
		return name, nil
	}
	imported := func() bool {
		_, err := os.Stat(o.bundle)
		return err == nil
	}
	if imported() {
		return o.bundle, nil
	}
	return o.bundle, s.locked(ctx, o, func() error {
		if imported() { // By whoever held the lock.
			return nil
		}
		return s.add(ctx, o, "", o.bundle)
	})
}

// Add imports a model, even if the store has it, and returns its bundle. to and output may be empty.
func (s Store) Add(ctx context.Context, name, to, output string) (string, error) {
	o, ok := s.origin(name)
	if !ok {
		return "", fault.New(fault.InvalidArgument, "%s is neither a folder with a config.json nor a name on the hub, such as staka/fugumt-ja-en", name)
	}
	output = cmp.Or(output, o.bundle)
	return output, s.locked(ctx, o, func() error { return s.add(ctx, o, to, output) })
}

func (s Store) add(ctx context.Context, o origin, to, output string) error {
	defer debug.FreeOSMemory() // The weights as floats.
	from := source{name: o.name, to: to, revision: new(""), fetch: func(name string) (string, error) {
		_, err := os.Stat(filepath.Join(o.name, name))
		return filepath.Join(o.name, name), err
	}}
	downloads := o.stem + "@download"
	if o.onHub {
		repository := &hub.Repository{Client: s.Client, ID: o.name, Folder: downloads}
		from.revision, from.fetch = &repository.Revision, func(name string) (string, error) { return repository.Fetch(ctx, name) }
		if err := os.MkdirAll(downloads, 0o777); err != nil {
			return err
		}
	}
	if err := from.convert(output); err != nil {
		_ = os.Remove(downloads) // Only if it is empty.
		return err
	} else if output != o.bundle {
		return os.RemoveAll(downloads)
	}
	_, err := s.clear(o, o.bundle)
	return err
}

func (s Store) locked(ctx context.Context, o origin, work func() error) error {
	if err := os.MkdirAll(s.folder(), 0o777); err != nil {
		return fault.New(fault.IO, "cannot keep models (%v); set HF_HOME to a folder that can be written", err)
	}
	lock := flock.New(o.stem + ".lock")
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return err
	}
	defer func() { _ = lock.Unlock() }() // The system drops it at the latest when the process ends.
	return work()
}

// clear removes a model's files, but for one, and counts them.
func (s Store) clear(o origin, keep string) (removed int, err error) {
	files, err := os.ReadDir(s.folder())
	for _, f := range files {
		if path := filepath.Join(s.folder(), f.Name()); strings.HasPrefix(path, o.stem+"@") && path != keep {
			removed, err = removed+1, errors.Join(err, os.RemoveAll(path))
		}
	}
	return removed, err
}

// Remove deletes a model's bundle and downloads. A folder that it came from stays, and need not exist.
func (s Store) Remove(ctx context.Context, name string) error {
	o, ok := s.origin(name)
	if m, err := s.Info(name); !ok && err == nil && filepath.Dir(m.Path) == s.folder() {
		o.stem, ok = m.Path[:strings.LastIndex(m.Path, "@")], true
	}
	missing := &fs.PathError{Op: "remove", Path: name, Err: errors.New("it is not an imported model; see ambimt models list")}
	if !ok {
		return missing
	}
	return s.locked(ctx, o, func() error {
		removed, err := s.clear(o, "")
		if removed == 0 {
			return missing
		}
		return err
	})
}
