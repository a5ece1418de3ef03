package engine

import (
	"context"
	"strings"
)

// Chunk is text that a stream committed, and how many words it had been given by then.
type Chunk struct {
	Text string `json:"text"`
	Read int    `json:"read"`
}

// Replayed is a line as a stream translated it.
type Replayed struct {
	Text   string  `json:"text"`
	Chunks []Chunk `json:"chunks"`
	Words  int     `json:"-"`
}

// Replay pushes a line through a stream one word at a time: a morpheme of Japanese, or what lies between spaces.
func (e *Engine) Replay(ctx context.Context, line string, options Options) (Replayed, error) {
	r := Replayed{Chunks: []Chunk{}}
	tokenized, err := e.Tokenize(ctx, []string{line}, Options{To: options.To})
	if err != nil {
		return r, err
	} else if tokenized[0].Error != nil {
		return r, tokenized[0].Error
	}
	words := strings.Fields(line)
	for i := range words {
		words[i] += " "
	}
	if tokenized[0].Language == "ja" {
		at := 0
		words = nil
		for _, token := range tokenized[0].Tokens {
			words, at = append(words, line[at:token.End]), token.End
		}
	}
	r.Words = len(words)
	s, err := e.Stream(options)
	for i := 0; i < len(words) && err == nil; i++ {
		if err = s.Push(ctx, words[i]); err == nil && i == len(words)-1 {
			err = s.Flush(ctx)
		}
		if committed := s.Pull().Text; committed != "" {
			r.Text, r.Chunks = r.Text+committed, append(r.Chunks, Chunk{committed, i + 1})
		}
	}
	return r, err
}
