package marian

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/ambimt/ambimt/internal/bundle"
	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/model"
	"github.com/ambimt/ambimt/internal/text"
	"github.com/ambimt/ambimt/models"
)

//go:embed known.tsv
var knownTable string

const onHub = "on the hub"

// Model describes a bundle, or a known model that is not imported yet.
type Model struct {
	Name, Licence, Path, Record string
	Directions                  []string
	Bytes                       int64
}

// Megabytes is the size in words.
func (m Model) Megabytes() string {
	if m.Path == onHub {
		return fmt.Sprintf("about %d MB", m.Bytes/1e6)
	}
	return fmt.Sprintf("%.1f MB", float64(m.Bytes)/1e6)
}

func (m *Model) describe(b *bundle.Bundle) error {
	var config model.MarianConfig
	var own record
	var compact bytes.Buffer
	if b.Kind == model.MarianKind && (json.Unmarshal(b.Config, &config) != nil || json.Unmarshal(b.Training, &own) != nil) {
		return b.Damaged("its manifest is malformed")
	} else if b.Kind == text.Japanese.Direction() || b.Kind == text.English.Direction() {
		config.Directions = []string{b.Kind}
	}
	_ = json.Compact(&compact, b.Training) // A bundle need have no record.
	m.Name, m.Licence, m.Directions, m.Record, m.Bytes = cmp.Or(own.From, b.Kind), cmp.Or(b.Licence, "not stated"), config.Directions, compact.String(), b.Size
	return nil
}

// List returns the built-in bundles, the imported models, and then the other known ones.
func (s Store) List() (all []Model, err error) {
	builtIn, err := model.Open("")
	files, _ := fs.ReadDir(models.Builtin, "builtin")
	for i := 0; i < len(files) && err == nil; i++ {
		all = append(all, Model{Path: "built in"})
		err = builtIn.Use(strings.TrimSuffix(files[i].Name(), ".amb"), all[i].describe)
	}
	files, _ = os.ReadDir(s.folder()) // Nothing may have been imported yet.
	for _, f := range files {
		m := Model{Name: f.Name(), Licence: "damaged", Path: filepath.Join(s.folder(), f.Name())}
		if filepath.Ext(m.Path) == ".amb" {
			_ = model.UseFile(m.Path, m.describe) // A damaged one is listed as that.
			all = append(all, m)
		}
	}
	for _, row := range text.Table(knownTable) {
		if megabytes, _ := strconv.ParseInt(row[3], 10, 64); !slices.ContainsFunc(all, func(m Model) bool { return m.Name == row[0] }) {
			all = append(all, Model{Name: row[0], Directions: row[1:2], Licence: row[2], Bytes: megabytes * 1e6, Path: onHub})
		}
	}
	return all, err
}

// Info describes a model of the list, or a bundle.
func (s Store) Info(name string) (Model, error) {
	if info, err := os.Stat(name); err == nil && !info.IsDir() {
		m := Model{Path: name}
		err := model.UseFile(name, m.describe)
		return m, err
	}
	all, err := s.List()
	folder, _ := filepath.Abs(name)
	for _, m := range all {
		if m.Name == name || m.Name == folder {
			return m, err
		}
	}
	return Model{}, cmp.Or(err, fault.New(fault.InvalidArgument, "%s is not imported; run ambimt models add on it, or see ambimt models list", name))
}
