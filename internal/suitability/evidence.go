package suitability

import (
	"math"
	"strings"

	"github.com/ambimt/ambimt/internal/text"
	"github.com/ambimt/ambimt/kernels"
)

// Evidence is what a search shows of its own result. That of a sentence's parts adds up.
type Evidence [evidenceKinds]float32

const (
	sourcePieces = iota
	outputPieces
	logProbs
	surprises   // Pieces under 1 in 8.
	certainties // Pieces over 9 in 10.
	sourceWords
	uncovered
	overcovered
	unmet
	searches
	evidenceKinds
)

// NewEvidence takes the log-probability of each output piece, the attention that each source word
// had, and how many firm annotations the model missed when it was left alone.
func NewEvidence(source int, pieces, covered []float32, missed int) (e Evidence) {
	e[sourcePieces], e[outputPieces], e[sourceWords], e[unmet], e[searches] = float32(source), float32(len(pieces)), float32(len(covered)), float32(missed), 1
	for _, logProb := range pieces {
		if e[logProbs] += max(logProb, -8); logProb < -2.08 {
			e[surprises]++
		} else if logProb > -0.105 {
			e[certainties]++
		}
	}
	for _, attention := range covered {
		e[uncovered] += max(0, 0.5-attention)
		e[overcovered] += min(1, max(0, attention-2))
	}
	return e
}

// Add takes in the evidence of another part.
func (e *Evidence) Add(other Evidence) {
	for i, x := range other {
		e[i] += x
	}
}

// Searched reports whether the model had any part in a translation.
func (e Evidence) Searched() bool { return e[searches] > 0 }

// Features returns the evidence as shares and ratios.
func (e Evidence) Features() []float32 {
	pieces, words := e[outputPieces], e[sourceWords]+1
	mean, length, ratio := e[logProbs]/pieces, kernels.Log(pieces), kernels.Log(pieces/(e[sourcePieces]+e[searches]))
	return []float32{mean, kernels.Log(0.05 - mean), mean * length, e[surprises] / pieces, e[certainties] / pieces, e[uncovered] / words, e[overcovered] / words,
		e[unmet] / words, length, ratio, ratio * ratio}
}

// Doubt is a word of a translation that the model was unsure of, and the span of the source that it was looking at.
type Doubt struct {
	text.Span
	Word        string  `json:"word"`
	SourceStart int     `json:"source_start"`
	SourceEnd   int     `json:"source_end"`
	Confidence  float32 `json:"confidence"`
}

// A word is doubted when the model gave it less than this.
const doubted = 0.15

// Doubts returns the unsure words of a translation.
func Doubts(translation string, links []text.Link) (doubts []Doubt) {
	for _, word := range text.LinkedWords(translation, links) {
		d, logProb := Doubt{Span: word[0].Target.Join(word[len(word)-1].Target), SourceStart: word[0].Source.Start, SourceEnd: word[0].Source.End}, float32(0)
		for _, link := range word {
			logProb += link.LogProb
		}
		d.Word, d.Confidence = d.Of(translation), float32(math.Round(1000*math.Exp(float64(logProb)))/1000)
		if d.Confidence < doubted && !word[0].Copied && strings.ContainsFunc(d.Word, text.IsWordCharacter) {
			doubts = append(doubts, d)
		}
	}
	return doubts
}
