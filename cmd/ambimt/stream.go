package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ambimt/ambimt/engine"
	"github.com/ambimt/ambimt/internal/eval"
	"github.com/ambimt/ambimt/internal/file"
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
					replayed, err := e.Replay(ctx, line, l.options)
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
	c.Flags().IntVar(&l.options.Latency, "latency", 0, "words for which a phrase must hold before it is committed (default 2)")
	l.policyFlag(c)
	c.Flags().Lookup("json").Usage = "replay each line word by word, and print when each part was committed"
	return c
}

func (s *setup) policyFlag(c *cobra.Command) {
	c.Flags().StringVar(&s.options.Policy, "policy", "", "agreement, or for English segments or context (default agreement)")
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

func evalStreamCommand() *cobra.Command {
	var v setup
	var latencies []int
	var plot string
	c := &cobra.Command{
		Use:   "stream PAIRS.tsv|INTERPRETED.jsonl",
		Short: "Measure a stream's BLEU and lagging at several latencies",
		Args:  cobra.ExactArgs(1),
		RunE: func(c *cobra.Command, args []string) error {
			set, err := eval.ReadSpoken(args[0])
			if err != nil {
				return err
			}
			e, err := engine.Open(v.config)
			if err != nil {
				return err
			}
			var drawn bytes.Buffer
			if _, err := v.source("ja"); err != nil {
				return err
			}
			if err := eval.Stream(c.Context(), c.OutOrStdout(), &drawn, e, set, v.options, latencies); err != nil || plot == "" {
				return err
			}
			return file.Write(plot, drawn.Bytes())
		},
	}
	v.translationFlags(c)
	c.Flags().Lookup("to").Usage = "en or ja (default ja)"
	v.policyFlag(c)
	c.Flags().IntSliceVar(&latencies, "latency", []int{1, 2, 4}, "the latencies to try")
	c.Flags().StringVar(&plot, "plot", "", "write BLEU against lagging to this SVG file")
	return c
}
