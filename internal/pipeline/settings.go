package pipeline

import (
	"regexp"

	"github.com/ambimt/ambimt/internal/glossary"
	"github.com/ambimt/ambimt/internal/model"
	"github.com/ambimt/ambimt/internal/names"
	"github.com/ambimt/ambimt/internal/network"
	"github.com/ambimt/ambimt/internal/text"
)

// Feature is something that a caller can turn off.
type Feature string

// The features.
const (
	WithGlosses   Feature = "glosses"
	WithPhrases   Feature = "phrases"
	WithNumbers   Feature = "numbers"
	WithNames     Feature = "names"
	WithSenses    Feature = "senses"
	WithNormalize Feature = "normalize"
	WithPreEdit   Feature = "preedit"
	WithShortlist Feature = "shortlist"
)

// Features lists them all.
var Features = []Feature{WithSenses, WithNames, WithNumbers, WithNormalize, WithGlosses, WithPhrases, WithPreEdit, WithShortlist}

// Settings are a call's checked options.
type Settings struct {
	// From is nil when each item's script decides.
	From         *text.Language
	Beam, Wanted int
	Without      map[Feature]bool
	Style        network.Tag
	NameStyle    names.Style
	// Memory, unless nil, is shared by all items, as the parts of one document.
	Memory     *names.Memory
	Glossaries []*glossary.Glossary // The first has the last word.
	Patterns   []*regexp.Regexp
	// Scorer, unless nil, replaces the model's, and makes results keep their Features.
	Scorer *model.Scorer
	// Progress, unless nil, is told of each further run of bytes that is done.
	Progress func(bytes int)

	// Lexicons overrule the model's senses, and the first the rest.
	Lexicons []*model.Senses
	// Withheld lists the flags that keep a sense from the translator.
	Withheld []string

	goal goal
}

// goal is how far a call takes its text.
type goal int

const (
	toTranslation goal = iota
	toAssessment
	toSenses
)

// Item is a text to translate, with the caller's own annotations on it.
type Item struct {
	Text string
	Pins []text.Annotation
}

// Result is an item's translations, best first. Spans are in the item's text.
type Result struct {
	From         text.Language
	Translations []Translation
	Annotations  []text.Annotation
	Sentences    []Sentence
	Assessment
	Confidence float32 // The lowest of the sentences'.
	Err        error
}

// Sentence is a sentence of an item and its best translation.
type Sentence struct {
	text.Span
	Translation
	Assessment
	Confidence float32
}
