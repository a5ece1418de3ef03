package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ambimt/ambimt/engine"
	"github.com/ambimt/ambimt/internal/fault"
)

// method is a call of the engine on a batch.
type method = func(*engine.Engine, context.Context, []string, engine.Options) ([]engine.Result, error)

// lineCommand gives one line of output for each line of input.
type lineCommand struct {
	setup
	streams
}

func (l *lineCommand) command(use, short string, run func(*engine.Engine) work) *cobra.Command {
	c := &cobra.Command{Use: use + " [TEXT...]", Short: short, RunE: func(c *cobra.Command, args []string) error {
		debug.SetGCPercent(engine.GCPercent)
		e, err := engine.Open(l.config)
		if err != nil {
			return err
		}
		return l.run(c, args, run(e))
	}}
	l.flags(c)
	return c
}

// byLine calls a method on the lines. plain writes a result when there is no --json.
func (l *lineCommand) byLine(e *engine.Engine, call method, plain func(engine.Result) string) work {
	return func(ctx context.Context, in io.Reader, out io.Writer, progress func(int)) error {
		l.options.Progress, l.options.TokensAsJSON = progress, true
		if _, err := call(e, ctx, nil, l.options); err != nil { // Bad options are refused before any input is awaited.
			return err
		}
		number := 0
		return engine.Lines(in, func(lines, ends []string) error {
			results, err := call(e, ctx, lines, l.options)
			var written bytes.Buffer
			for i := 0; i < len(results) && err == nil; i++ {
				if number++; results[i].Error != nil {
					err = fmt.Errorf("line %d: %w", number, results[i].Error)
				} else if l.json {
					var line []byte
					line, err = results[i].AppendJSON(written.AvailableBuffer())
					written.Write(append(line, '\n'))
				} else {
					written.WriteString(plain(results[i]) + ends[i])
				}
			}
			if _, writeErr := written.WriteTo(out); err == nil {
				err = writeErr
			}
			return err
		})
	}
}

func resultText(r engine.Result) string { return r.Text }

var formatOfExtension = map[string]string{".html": "html", ".htm": "html", ".xhtml": "html", ".srt": "srt", ".vtt": "vtt"}

func translateCommand() *cobra.Command {
	var l lineCommand
	var document bool
	c := l.command("translate", "Translate text, HTML or subtitles", func(e *engine.Engine) work {
		if l.options.Format == "" {
			l.options.Format = formatOfExtension[strings.ToLower(filepath.Ext(l.input))]
		}
		if !document && (l.options.Format == "" || l.options.Format == "text") {
			return l.byLine(e, (*engine.Engine).Translate, candidates)
		}
		return func(ctx context.Context, in io.Reader, out io.Writer, progress func(int)) error {
			if l.options.Progress = progress; l.json || l.options.NBest > 1 || l.options.FlagUnder > 0 {
				return fault.New(fault.InvalidArgument, "--json, --nbest and --flag-under work on separate lines of plain text, not on a document")
			}
			if l.encoding != "" && !strings.EqualFold(l.encoding, "utf-8") && strings.EqualFold(l.options.Format, "html") {
				in = io.MultiReader(strings.NewReader(engine.ByteOrderMark), in) // The page may still name its old encoding.
			}
			return e.TranslateDocument(ctx, in, out, l.options)
		}
	})
	l.translationFlags(c)
	f := c.Flags()
	f.IntVar(&l.options.NBest, "nbest", 0, "give this many translations of each line, with tabs between them")
	f.Float64Var(&l.options.FlagUnder, "flag-under", 0, "start a line with [?] if its confidence is under this")
	f.StringVar(&l.options.Format, "format", "", "text, html, srt or vtt (default: by the input's extension, or text)")
	f.IntVar(&l.options.Width, "width", 0, "longest line of a subtitle, in columns (default 42)")
	f.BoolVar(&document, "document", false, "treat all lines as one text, with one direction and one spelling for each name")
	return c
}

func candidates(r engine.Result) string {
	texts := []string{flag(r) + r.Text}
	for _, candidate := range r.NBest[min(1, len(r.NBest)):] {
		texts = append(texts, candidate.Text)
	}
	return strings.Join(texts, "\t")
}

func sensesCommand() *cobra.Command {
	var l lineCommand
	var numbered bool
	c := l.command("senses", "Choose among the translations of ambiguous words", func(e *engine.Engine) work {
		return l.byLine(e, (*engine.Engine).TagSenses, func(r engine.Result) string {
			if numbered {
				return r.Text
			}
			var tags []string
			for _, a := range r.Annotations {
				tag := fmt.Sprintf("%s=%s %.2f", a.Source, a.Target, a.Confidence)
				for _, other := range a.Alternatives {
					tag += fmt.Sprintf(", %s %.2f", other.Target, other.Confidence)
				}
				tags = append(tags, strings.Join(append([]string{tag}, a.Flags...), "; "))
			}
			return strings.Join(tags, "\t")
		})
	})
	l.translationFlags(c)
	c.Flags().BoolVar(&numbered, "numbered", false, "print the tokens with sense numbers, as in 利益_02")
	return c
}

func normalizeCommand() *cobra.Command {
	var l lineCommand
	var labels bool
	c := l.command("normalize", "Bring Japanese as people type it to its standard spelling, and label what it shows", func(e *engine.Engine) work {
		return l.byLine(e, (*engine.Engine).Normalize, func(r engine.Result) string {
			for i := 0; i < len(r.Annotations) && labels; i++ {
				r.Text += fmt.Sprintf("\t%s %s", r.Annotations[i].Kind, r.Annotations[i].Source)
			}
			return r.Text
		})
	})
	l.translationFlags(c)
	c.Flags().BoolVar(&labels, "labels", false, "follow each line with its labelled spans")
	return c
}

func tokenizeCommand() *cobra.Command {
	var l lineCommand
	c := l.command("tokenize", "Cut text into morphemes or words", func(e *engine.Engine) work {
		return l.byLine(e, (*engine.Engine).Tokenize, func(r engine.Result) string {
			if !l.options.Pieces {
				return r.Text
			}
			pieces := make([]string, len(r.Pieces))
			for i, piece := range r.Pieces {
				pieces[i] = piece.Piece
			}
			return strings.Join(pieces, " ")
		})
	})
	l.engineFlags(c)
	c.Flags().BoolVar(&l.options.Pieces, "pieces", false, "give the encoder's subword pieces")
	return c
}
