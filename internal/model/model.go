// Package model loads the bundles that make up a translator: the encoder, the tables, and a
// bridge and decoder for each direction. Each loads when it is first used.
package model

import (
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/ambimt/ambimt/internal/bundle"
	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/head"
	"github.com/ambimt/ambimt/internal/lexicon"
	"github.com/ambimt/ambimt/internal/normalize"
	"github.com/ambimt/ambimt/internal/text"
	"github.com/ambimt/ambimt/models"
)

// The kinds of bundle that are not a direction. A bundle's file is named after its kind.
const (
	EncoderKind   = "encoder"
	TablesKind    = "tables"
	NamesKind     = "names"
	ScorerKind    = "scorer"
	SpellingsKind = "spellings"
	SegmentsKind  = "segments"
	MarianKind    = "marian" // It takes the place of a direction.
)

// Licence covers the built-in weights and tables, and whatever is trained from them.
const Licence = "CC-BY-SA-4.0"

// Entries of the bundles.
const (
	WeightsEntry   = "weights.safetensors"
	piecesEntry    = "pieces.spm"
	outputEntry    = "pieces.json"
	shortlistEntry = "shortlist.bin"
	lemmasEntry    = "lemmas-en.tsv"
	formsEntry     = "forms-en.tsv"
)

// Model is safe for concurrent use.
type Model struct {
	Encoder    func() (*Encoder, error)
	Names      func() (*Names, error)
	Scorer     func() (*Scorer, error)
	Segments   func() (*head.Head, error)
	Spellings  func() (normalize.Tables, error)
	English    func() (lexicon.English, error)
	Dictionary [2]func() (lexicon.Dictionary, error) // By source language, like Direction.
	Direction  [2]func() (*Direction, error)
	Senses     [2]func() (*Senses, error)

	files map[string]string // By kind: what replaces the built-in bundle.
}

// Path returns where a bundle of a kind lies in a folder.
func Path(folder, kind string) string { return filepath.Join(folder, kind+".amb") }

// Open returns the built-in model, with any bundles at path, a file or a folder, in place of its own.
func Open(path string) (*Model, error) {
	m := &Model{files: map[string]string{}}
	if path != "" {
		if err := m.find(path); err != nil {
			return nil, err
		}
	}
	m.Encoder, m.English = part(m, EncoderKind, loadEncoder), part(m, TablesKind, loadEnglish)
	m.Spellings = part(m, SpellingsKind, loadSpellings)
	m.Segments = part(m, SegmentsKind, func(b *bundle.Bundle) (*head.Head, error) { return loadHead(b, m.Encoder) })
	m.Names = part(m, NamesKind, func(b *bundle.Bundle) (*Names, error) { return loadNames(b, m.Encoder) })
	m.Scorer = part(m, ScorerKind, func(b *bundle.Bundle) (*Scorer, error) { return loadScorer(b, m.Encoder) })
	for _, language := range []text.Language{text.Japanese, text.English} {
		m.Dictionary[language] = part(m, TablesKind, func(b *bundle.Bundle) (lexicon.Dictionary, error) { return loadDictionary(b, language) })
		m.Direction[language] = part(m, language.Direction(), func(b *bundle.Bundle) (*Direction, error) { return loadDirection(b, m.Encoder) })
		m.Senses[language] = part(m, SensesKind(language), func(b *bundle.Bundle) (*Senses, error) { return loadSenses(b, m.Encoder) })
	}
	return m, nil
}

func (m *Model) find(path string) error {
	paths := []string{path}
	if entries, err := os.ReadDir(path); err == nil {
		paths = nil
		for _, entry := range entries {
			if filepath.Ext(entry.Name()) == ".amb" {
				paths = append(paths, filepath.Join(path, entry.Name()))
			}
		}
	}
	if paths == nil {
		return fault.New(fault.BadModel, "%s has no .amb file and no config.json; name a bundle, a folder of bundles, or the folder of a Marian model", path)
	}
	for _, path := range paths {
		if err := UseFile(path, func(b *bundle.Bundle) error { return m.replace(b, path) }); err != nil {
			return err
		}
	}
	return nil
}

func (m *Model) replace(b *bundle.Bundle, path string) (err error) {
	kinds := []string{b.Kind}
	switch b.Kind {
	case MarianKind:
		var config MarianConfig
		if err := json.Unmarshal(b.Config, &config); err != nil {
			return b.Damaged(err)
		}
		kinds = config.Directions
	case EncoderKind, TablesKind, NamesKind, ScorerKind, SpellingsKind, SegmentsKind, text.Japanese.Direction(), text.English.Direction(), SensesKind(text.Japanese), SensesKind(text.English):
	default:
		return fault.New(fault.BadModel, "%s holds %q, which this ambimt cannot use; upgrade ambimt", path, b.Kind)
	}
	for _, kind := range kinds {
		if other := m.files[kind]; other != "" {
			return fault.New(fault.BadModel, "%s and %s both hold %q; keep one of them in the folder", other, path, kind)
		}
		m.files[kind], err = filepath.Abs(path) // The host may change its folder before the part is used.
	}
	return err
}

// Use opens the bundle of a kind for the time of a call.
func (m *Model) Use(kind string, use func(*bundle.Bundle) error) error {
	if path := m.files[kind]; path != "" {
		return UseFile(path, use)
	}
	f, err := models.Builtin.Open("builtin/" + kind + ".amb")
	if err != nil {
		return fault.New(fault.Unsupported, "there is no built-in %s model; train one and name it as the model", kind)
	}
	return read(f, "the built-in "+kind+".amb", use)
}

// UseFile opens a bundle for the time of a call.
func UseFile(path string, use func(*bundle.Bundle) error) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	return read(f, path, use)
}

func read(f fs.File, name string, use func(*bundle.Bundle) error) (err error) {
	defer func() { err = errors.Join(err, f.Close()) }()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	b, err := bundle.Open(name, f.(io.ReaderAt), info.Size())
	if err != nil {
		return err
	}
	return use(b)
}

func part[T any](m *Model, kind string, load func(*bundle.Bundle) (T, error)) func() (T, error) {
	return sync.OnceValues(func() (loaded T, err error) {
		defer fault.Recover(&err)
		err = m.Use(kind, func(b *bundle.Bundle) (err error) {
			loaded, err = load(b)
			return err
		})
		runtime.GC() // The next part can then reuse the memory that this one was unpacked in.
		return loaded, err
	})
}

// weights reads a bundle's configuration and tensors.
func weights(b *bundle.Bundle, config any) (*bundle.Tensors, error) {
	if err := json.Unmarshal(b.Config, config); err != nil {
		return nil, b.Damaged(err)
	}
	data, err := b.Read(WeightsEntry)
	return bundle.ParseTensors(data), err
}

// save writes a bundle with quantised weights.
func save(path string, manifest bundle.Manifest, config any, tensors map[string]bundle.Tensor, entries map[string][]byte) (err error) {
	if manifest.Config, err = json.Marshal(config); err != nil {
		return err
	}
	if entries[WeightsEntry], err = bundle.EncodeTensors(tensors, true); err != nil {
		return err
	}
	return bundle.Save(path, manifest, entries)
}
