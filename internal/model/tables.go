package model

import (
	"errors"
	"unsafe"

	"github.com/ambimt/ambimt/internal/bundle"
	"github.com/ambimt/ambimt/internal/lexicon"
	"github.com/ambimt/ambimt/internal/text"
)

func glossesEntry(language text.Language) string { return "glosses-" + language.String() + ".tsv" }

func table(b *bundle.Bundle, entry string) (lexicon.Table, error) {
	data, err := b.Read(entry)
	return lexicon.Table(unsafe.String(unsafe.SliceData(data), len(data))), err
}

func loadEnglish(b *bundle.Bundle) (lexicon.English, error) {
	lemmas, err := table(b, lemmasEntry)
	forms, formsErr := table(b, formsEntry)
	return lexicon.English{Lemmas: lemmas, Forms: forms}, errors.Join(err, formsErr)
}

func loadDictionary(b *bundle.Bundle, language text.Language) (lexicon.Dictionary, error) {
	glosses, err := table(b, glossesEntry(language))
	return lexicon.Dictionary{Language: language, Table: glosses}, err
}

// SaveTables writes the tables' bundle into a folder.
func SaveTables(folder string, english lexicon.English, dictionaries [2]lexicon.Dictionary) error {
	entries := map[string][]byte{lemmasEntry: []byte(english.Lemmas), formsEntry: []byte(english.Forms)}
	for _, d := range dictionaries {
		entries[glossesEntry(d.Language)] = []byte(d.Table)
	}
	return bundle.Save(Path(folder, TablesKind), bundle.Manifest{Kind: TablesKind, Licence: Licence}, entries)
}
