package engine

import (
	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/text"
)

// Span is a range of an item's text, in the unit of Options.Offsets.
type Span = text.Span

// Annotation is something that was decided about a span, and how far to trust that.
type Annotation = text.Annotation

// Status is the kind of an error. Its numbers are those of ambimt_status in C.
type Status = fault.Status

// The statuses that the Go API returns.
const (
	OK              = fault.OK
	InvalidArgument = fault.InvalidArgument
	InvalidText     = fault.InvalidText
	BadModel        = fault.BadModel
	TooLarge        = fault.TooLarge
	Cancelled       = fault.Cancelled
	TimedOut        = fault.TimedOut
	IO              = fault.IO
	Unsupported     = fault.Unsupported
	Internal        = fault.Internal
)

// StatusOf returns the status of any error.
func StatusOf(err error) Status { return fault.StatusOf(err) }

// Result is what a call found for one item. Each call fills the fields that it computes.
type Result struct {
	Source string `json:"source"`
	// Language is the source's: "ja" or "en".
	Language string `json:"language,omitempty"`
	Text     string `json:"text"`
	Trust
	Annotations []Annotation `json:"annotations,omitzero"`
	Reasons     []Reason     `json:"reasons,omitzero"`
	Doubts      []Doubt      `json:"doubts,omitzero"`
	Sentences   []Sentence   `json:"sentences,omitzero"`
	NBest       []Candidate  `json:"nbest,omitzero"`
	Tokens      []Token      `json:"tokens,omitzero"`
	Pieces      []Piece      `json:"pieces,omitzero"`
	// Edits maps the offsets of Normalize.
	Edits []Edit `json:"edits,omitzero"`
	// Plan comes from SubstituteNames, and Problems from Restore.
	Plan     *Plan     `json:"plan,omitempty"`
	Problems []Problem `json:"problems,omitzero"`
	// Tentative is a stream's guess at what will follow Text, and Read is the words that it has consumed.
	Tentative string `json:"tentative,omitempty"`
	Read      int    `json:"read,omitempty"`
	// Error is set, and Text is empty, when this item failed.
	Error *Error `json:"error,omitempty"`

	tokensJSON []byte // Each with a comma after it.
}

// Error is why an item failed.
type Error = fault.Error

// Failed returns the result of an item that could not be handled.
func Failed(source string, err error) Result {
	return Result{Source: source, Error: &Error{Status: StatusOf(err), Message: err.Error()}}
}

// Sentence is one sentence of an item.
type Sentence struct {
	Span
	Source string `json:"source"`
	Text   string `json:"text,omitempty"`
	Trust
}

// Candidate is one of the n best translations. Scores compare only within an item.
type Candidate struct {
	Text  string  `json:"text"`
	Score float32 `json:"score"`
}

// Token is a morpheme of Japanese, as UniDic describes it, or a word of English.
type Token struct {
	Span
	Surface       string   `json:"surface"`
	Base          string   `json:"base"`
	Lemma         string   `json:"lemma,omitempty"`
	Reading       string   `json:"reading,omitempty"`
	Pronunciation string   `json:"pronunciation,omitempty"`
	POS           []string `json:"pos,omitempty"`
	Conjugation   string   `json:"conjugation,omitempty"`
	Form          string   `json:"form,omitempty"`
}

// Piece is one of the encoder's subword pieces.
type Piece struct {
	Span
	Piece string `json:"piece"`
	ID    int32  `json:"id"`
}
