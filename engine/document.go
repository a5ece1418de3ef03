package engine

import (
	"context"
	"io"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/ambimt/ambimt/internal/document"
	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/names"
	"github.com/ambimt/ambimt/internal/pipeline"
	"github.com/ambimt/ambimt/internal/text"
)

// TranslateDocument translates a stream of UTF-8 in Options.Format, in memory that does not grow
// with it. Without Options.To, the script of its first words decides for all of it.
func (e *Engine) TranslateDocument(ctx context.Context, in io.Reader, out io.Writer, options Options) (err error) {
	defer fault.Recover(&err)
	c, err := e.check(options, nil)
	if err != nil {
		return err
	}
	_, err = e.document(ctx, c, in, out)
	return err
}

// document returns the lowest confidence of the document's sentences.
func (e *Engine) document(ctx context.Context, c *call, in io.Reader, out io.Writer) (float32, error) {
	settings, confidence := c.Settings, float32(1)
	settings.Wanted, settings.Memory = 1, new(names.Memory)
	err := document.Job{Format: c.format, Width: c.width, Translate: func(blocks []document.Block) ([]document.Translated, error) {
		items := make([]pipeline.Item, len(blocks))
		var sample strings.Builder
		for i, block := range blocks {
			if items[i] = (pipeline.Item{Text: block.Text, Pins: block.Objects}); settings.From == nil {
				sample.WriteString(block.Text + "\n")
			}
		}
		if from, ok := pipeline.Detect(sample.String()); ok {
			settings.From = &from
		}
		results, err := e.pipeline.Translate(ctx, items, settings)
		translated := make([]document.Translated, len(results))
		for i, r := range results {
			if r.Err != nil {
				return nil, r.Err
			}
			confidence = min(confidence, r.Confidence)
			translated[i] = document.Translated{Text: r.Translations[0].Text, Links: r.Translations[0].Links}
		}
		return translated, err
	}}.Run(in, out)
	return confidence, err
}

// translateDocuments is Translate for items that are whole documents.
func (e *Engine) translateDocuments(ctx context.Context, c *call, texts []string) ([]Result, error) {
	if len(c.pins) > 0 || c.Wanted > 1 {
		return nil, invalid("pins and nbest work on plain text only; use terms in a document")
	}
	results := make([]Result, len(texts))
	for i, s := range texts {
		var out strings.Builder
		var confidence float32
		_, err := c.item(i, s)
		if err == nil {
			confidence, err = e.document(ctx, c, strings.NewReader(s), &out)
		}
		if results[i] = (Result{Source: s, Text: out.String(), Trust: c.trust(text.English, pipeline.Assessment{}, confidence, true)}); ctx.Err() != nil {
			return nil, ctx.Err()
		} else if err != nil {
			results[i] = Failed(s, err)
		}
	}
	return results, nil
}

// Decoded returns a stream in a named encoding as UTF-8. The names are the web's. Bytes that the
// encoding does not have are an error.
func Decoded(in io.Reader, name string) (io.Reader, error) {
	encoding, err := htmlindex.Get(strings.Replace(strings.ToLower(name), "cp932", "shift_jis", 1))
	if err != nil {
		return nil, invalid("unknown encoding %q; try shift_jis, euc-jp, iso-2022-jp or utf-16", name)
	}
	if encoding == unicode.UTF8 {
		return in, nil
	}
	return transform.NewReader(in, transform.Chain(unicode.BOMOverride(encoding.NewDecoder()), strict{name: name})), nil
}

// strict fails on the replacement character, which a decoder writes for bytes that it cannot read.
type strict struct {
	transform.NopResetter
	name string
}

func (s strict) Transform(dst, src []byte, atEOF bool) (int, int, error) {
	n, _, err := transform.Nop.Transform(dst, src, atEOF)
	for n > 0 && n < len(src) && src[n]&0xc0 == 0x80 {
		n--
	}
	if strings.Contains(string(src[:n]), "\ufffd") {
		return 0, 0, fault.New(fault.InvalidText, "the input has bytes that are not %s; name its real encoding with --encoding", s.name)
	}
	return n, n, err
}

// ByteOrderMark makes a browser read a page as UTF-8, whatever encoding the page names.
const ByteOrderMark = text.ByteOrderMark

// Lines reads UTF-8 and hands on its lines in batches, with their ends apart. A line from a live
// pipe is not kept waiting for the next.
func Lines(in io.Reader, visit func(lines, ends []string) error) error {
	return document.Lines(in, visit)
}
