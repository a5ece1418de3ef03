package model

import (
	"errors"

	"github.com/ambimt/ambimt/internal/bundle"
	"github.com/ambimt/ambimt/internal/lexicon"
	"github.com/ambimt/ambimt/internal/normalize"
)

func spellingEntries(t *normalize.Tables) map[string]*lexicon.Table {
	return map[string]*lexicon.Table{"counts.tsv": &t.Counts, "sounds.tsv": &t.Sounds, "listed.tsv": &t.Listed}
}

func loadSpellings(b *bundle.Bundle) (t normalize.Tables, err error) {
	for entry, into := range spellingEntries(&t) {
		own, readErr := table(b, entry)
		*into, err = own, errors.Join(err, readErr)
	}
	return t, err
}

// SaveSpellings writes the normaliser's bundle into a folder.
func SaveSpellings(folder string, t normalize.Tables) error {
	entries := map[string][]byte{}
	for entry, own := range spellingEntries(&t) {
		entries[entry] = []byte(*own)
	}
	return bundle.Save(Path(folder, SpellingsKind), bundle.Manifest{Kind: SpellingsKind, Licence: Licence}, entries)
}
