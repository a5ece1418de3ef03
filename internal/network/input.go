package network

import "github.com/ambimt/ambimt/kernels"

// These numbers are rows of trained tables, so they never change.

// HintKind tells the model how far to trust a hint. It also marks the source pieces under one.
type HintKind int32

// The kinds of hint.
const (
	NoHint      HintKind = iota
	Suggested            // A dictionary's best gloss.
	Exact                // Words that the translation must have.
	SenseHint            // A tagger's choice.
	SecondGloss          // A dictionary's next gloss.
	Inflecting           // Words that the translation must have, in any inflection.
	NumberHint           // A value, to be written in digits or words.
	SlotHint             // Only on source pieces: literal text.
	HintKinds
)

// Tag is a fact about a whole sentence. NoTag leaves the model to guess.
type Tag int32

// The tags, in TagGroups groups: the corpus to sound like, the style, and whether the source is cut short.
const (
	NoTag Tag = iota - 1
	Polite
	Plain
	Unfinished
	FirstCorpus Tag = 8
	Tags            = 32
	TagGroups       = 3
)

// Limits that the position tables set, in pieces.
const (
	MaxLength = 256
	MaxHint   = 15
)

// Hint is one piece of a hint for the source pieces from Start up to End.
type Hint struct {
	Piece, Previous int32 // Previous is -1 on a hint's first piece.
	Position        int32
	Kind            HintKind
	Start, End      int32
}

// Input is a sentence as the model reads it.
type Input struct {
	IDs    []int32    // The encoder's pieces, between its start and end marks.
	Pieces []int32    // For each, the same piece in the output vocabulary, or -1.
	Kinds  []HintKind // For each, the kind of hint that covers it.
	Hints  []Hint
	Tags   [TagGroups]Tag
	// Shortlist is the pieces that the output may use besides the translator's frequent ones,
	// in ascending order. Nil allows all.
	Shortlist []int32
	// Asked lists the pieces whose LogProb a search may want, besides the end.
	Asked []int32
}

// Worker runs networks for one goroutine at a time.
type Worker interface {
	// Encode returns each sentence's states. They hold until the next Encode.
	Encode(e *Encoder, sentences [][]int32) ([]kernels.Matrix, error)
	// Start readies a batch for decoding, given its states. The stepper holds until the next Start or Encode.
	Start(t *Translator, inputs []*Input, states []kernels.Matrix) (Stepper, error)
}

// Backend is where networks run.
type Backend struct {
	NewWorker func() Worker
	// Rows and Bytes bound a batch: its hypotheses, and its text.
	Rows, Bytes int
}

// Row is a hypothesis that takes a step: the row of the step before that it continues, and its last piece.
type Row struct {
	Sentence, Parent int
	Piece            int32
}

// Choice is a next piece and its log-probability.
type Choice struct {
	Piece   int32
	LogProb float32
}

// Stepper decodes a batch of sentences. What it returns holds until the next Step.
type Stepper interface {
	// Step advances the rows, which are in order of sentence, and finds each one's k best pieces.
	Step(rows []Row, k int) error
	Best(row int) []Choice
	// LogProb returns the log-probability of an asked piece, or kernels.Never if it is not allowed.
	LogProb(row int, piece int32) float32
	// Attention returns the alignment head's weights on the sentence's source pieces, then its hints.
	Attention(row int) []float32
}

// Columns lays out a batch for Bridge.
func Columns(inputs []*Input) (c BridgeColumns[[]int32]) {
	sourceRows := 0
	for _, in := range inputs {
		sourceRows += len(in.IDs)
	}
	for _, in := range inputs {
		offset := int32(len(c.Piece))
		c.Position, c.Piece = Count(c.Position, len(in.IDs)), append(c.Piece, in.Pieces...)
		for i, kind := range in.Kinds {
			c.Kind, c.Order = append(c.Kind, int32(kind)), append(c.Order, offset+int32(i))
		}
		for _, h := range in.Hints {
			c.Order = append(c.Order, int32(sourceRows+len(c.HintPiece)))
			c.HintStart, c.HintEnd = append(c.HintStart, offset+h.Start), append(c.HintEnd, offset+h.End)
			c.HintPiece, c.HintPrevious = append(c.HintPiece, h.Piece), append(c.HintPrevious, h.Previous)
			c.HintPosition, c.HintKind = append(c.HintPosition, h.Position), append(c.HintKind, int32(h.Kind))
		}
	}
	return c
}
