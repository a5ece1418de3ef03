package lexicon

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/japanese"

	"github.com/ambimt/ambimt/internal/file"
	"github.com/ambimt/ambimt/internal/text"
)

// Record is a line of edict or enamdict.
type Record struct {
	Word, Reading string
	Senses        []Sense
	Common        bool
}

// Sense is a numbered sense: its tags (part of speech, register, kind of name) and its glosses without their notes.
type Sense struct {
	Tags, Glosses []string
}

// Has reports whether the sense has one of the tags.
func (s Sense) Has(tags ...string) bool {
	return slices.ContainsFunc(s.Tags, func(tag string) bool { return slices.Contains(tags, tag) })
}

var (
	leadingTags = regexp.MustCompile(`^(?:\([\w,:-]+\) )+`)
	notes       = regexp.MustCompile(`\s*(?:\((?:[^()]|\([^()]*\))*\)|\{[^{}]*\})`)
)

// ReadEdict reads a file in edict's format and encoding, EUC-JP.
func ReadEdict(path string) ([]Record, error) {
	data, err := file.Read(path)
	if err == nil {
		data, err = japanese.EUCJP.NewDecoder().Bytes(data)
	}
	var records []Record
	for line := range strings.Lines(string(data)) {
		head, body, ok := strings.Cut(strings.TrimSpace(line), " /")
		if !ok || strings.HasPrefix(head, "？") { // The file's title.
			continue
		}
		word, reading, _ := strings.Cut(strings.TrimSuffix(head, "]"), " [")
		r := Record{Word: text.Folded(word), Reading: reading}
		for gloss := range strings.SplitSeq(strings.TrimSuffix(body, "/"), "/") {
			tags := leadingTags.FindString(gloss)
			if tags != "" || r.Senses == nil {
				r.Senses = append(r.Senses, Sense{Tags: strings.FieldsFunc(tags, func(c rune) bool { return strings.ContainsRune("(), ", c) })})
			}
			r.Common = r.Common || gloss == "(P)"
			if gloss = gloss[len(tags):]; strings.ContainsAny(gloss, "({") {
				gloss = strings.TrimSpace(notes.ReplaceAllString(gloss, ""))
			}
			if sense := &r.Senses[len(r.Senses)-1]; gloss != "" && !strings.ContainsAny(gloss, "()") && !strings.Contains(gloss, "...") {
				sense.Glosses = append(sense.Glosses, gloss)
			}
		}
		records = append(records, r)
	}
	return records, err
}

// Spellings returns how the word is written: as listed, and in kana if that is usual.
func (r Record) Spellings() []string {
	usuallyKana := utf8.RuneCountInString(r.Reading) > 2 && r.Senses[0].Has("uk")
	if usuallyKana && (r.Common || text.All(r.Reading, text.IsKatakana) || utf8.RuneCountInString(r.Reading) > 3) || r.Reading != "" && r.Senses[0].Has("exp", "int") {
		return []string{r.Word, r.Reading}
	}
	return []string{r.Word}
}

// Bare returns a gloss without the "to" or "to be" of a verb.
func Bare(gloss string) string {
	if rest, verb := strings.CutPrefix(gloss, "to "); verb {
		return strings.TrimPrefix(rest, "be ")
	}
	return gloss
}
