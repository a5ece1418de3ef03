package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ambimt/ambimt/engine"
	"github.com/ambimt/ambimt/internal/text"
)

func streamCommand() *cobra.Command {
	var l lineCommand
	c := l.command("stream", "Translate a live pipe, word by word", func(e *engine.Engine) work {
		return func(ctx context.Context, in io.Reader, out io.Writer, _ func(int)) error {
			if !l.json {
				return live(ctx, e, l.options, in, out)
			}
			encoder := json.NewEncoder(out)
			encoder.SetEscapeHTML(false)
			return engine.Lines(in, func(lines, _ []string) error {
				for _, line := range lines {
					replayed, err := replay(ctx, e, l.options, line)
					if err == nil {
						err = encoder.Encode(replayed)
					}
					if err != nil {
						return err
					}
				}
				return nil
			})
		}
	})
	l.translationFlags(c)
	c.Flags().IntVar(&l.options.Latency, "latency", 0, "words to read between two tries at committing (default 2)")
	c.Flags().Lookup("json").Usage = "replay each line word by word, and print when each part was committed"
	return c
}

func live(ctx context.Context, e *engine.Engine, options engine.Options, in io.Reader, out io.Writer) error {
	s, err := e.Stream(options)
	buffer := make([]byte, 4096)
	for first, ended := true, false; err == nil && !ended; first = false {
		n, readErr := in.Read(buffer)
		more := string(buffer[:n])
		if ended = readErr != nil; first {
			more = strings.TrimPrefix(more, engine.ByteOrderMark)
		}
		if err = s.Push(ctx, more); ended || err != nil {
			err = errors.Join(err, s.Flush(ctx))
		}
		_, writeErr := io.WriteString(out, s.Pull().Text)
		if err = errors.Join(err, writeErr); readErr != io.EOF {
			err = errors.Join(err, readErr)
		}
	}
	return err
}

type chunk struct {
	Text string `json:"text"`
	Read int    `json:"read"`
}

type replayed struct {
	Text   string  `json:"text"`
	Chunks []chunk `json:"chunks"`
}

// replay pushes a line one word at a time: a morpheme of Japanese, or what lies between spaces.
func replay(ctx context.Context, e *engine.Engine, options engine.Options, line string) (replayed, error) {
	r := replayed{Chunks: []chunk{}}
	tokenized, err := callAll(ctx, e, (*engine.Engine).Tokenize, []string{line}, engine.Options{To: options.To})
	if err != nil {
		return r, err
	}
	words := strings.Fields(line)
	for i := range words {
		words[i] += " "
	}
	if from, _ := text.ParseLanguage(tokenized[0].Language); from == text.Japanese {
		at := 0
		words = nil
		for _, token := range tokenized[0].Tokens {
			words, at = append(words, line[at:token.End]), token.End
		}
	}
	s, err := e.Stream(options)
	for i := 0; i < len(words) && err == nil; i++ {
		if err = s.Push(ctx, words[i]); err == nil && i == len(words)-1 {
			err = s.Flush(ctx)
		}
		if committed := s.Pull().Text; committed != "" {
			r.Text, r.Chunks = r.Text+committed, append(r.Chunks, chunk{committed, i + 1})
		}
	}
	return r, err
}
