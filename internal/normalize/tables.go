package normalize

import (
	_ "embed"
	"strconv"
	"strings"

	"github.com/ambimt/ambimt/internal/lexicon"
	"github.com/ambimt/ambimt/internal/morph"
	"github.com/ambimt/ambimt/internal/text"
)

// Tables is what the corpora and dictionaries say of spellings.
type Tables struct {
	// Counts has, under a word's WordKey, how often the corpora have it among about 20 million.
	Counts lexicon.Table
	// Sounds has, under a kana.Sound, its usual spellings, the most used first.
	Sounds lexicon.Table
	// Listed has a word's label, and its standard form if it has one.
	Listed lexicon.Table
}

// WordKey tells a word by its spelling and its part of speech.
func WordKey(surface string, t morph.Token) string { return surface + " " + t.POS[0] }

// NameKey is in Counts for kana that spell a noun and are also a given name.
func NameKey(kana string) string { return kana + " 名" }

func (t Tables) count(s string, token morph.Token) int {
	value, _ := t.Counts.Get(WordKey(token.Of(s), token))
	n, _ := strconv.Atoi(value)
	return n
}

func (t Tables) spellings(sound string) []string {
	value, _ := t.Sounds.Get(sound)
	return strings.Fields(value)
}

//go:embed endings.tsv
var endingTable string

//go:embed honorifics.txt
var honorificList string

var endings, honorifics = text.Table(endingTable), text.Set(honorificList)
