// Package document translates plain text, HTML and subtitles as streams, and leaves all but their words alone.
package document

import (
	"bufio"
	"io"
	"strings"

	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/text"
)

// MaxBlockBytes bounds a line, a paragraph, a cue, and one HTML tag or script.
const MaxBlockBytes = 64 << 20

// Block is text that is translated together.
type Block struct {
	Text string
	// Objects claim the places in Text of things that are not text, such as images.
	Objects []text.Annotation
}

// object stands in a Block's text for a thing that is not text.
const object = "\ufffc"

// Translated is a block's translation. It has the block's line breaks and objects.
type Translated struct {
	Text  string
	Links []text.Link
}

// Format is a kind of document.
type Format int

// The formats.
const (
	Text Format = iota
	HTML
	SRT
	VTT
)

// Formats names them in order.
var Formats = []string{"text", "html", "srt", "vtt"}

// Job is one document's translation.
type Job struct {
	Format Format
	// Width is the longest line of a subtitle, in columns. A Japanese character takes two.
	Width     int
	Translate func([]Block) ([]Translated, error)
}

// Run reads UTF-8 from in. Its memory does not grow with the document.
func (j Job) Run(in io.Reader, out io.Writer) error {
	p, r := &pump{translate: j.Translate, out: out}, bufio.NewReaderSize(&validator{in: in}, ChunkBytes)
	var err error
	switch j.Format {
	case HTML:
		err = translateHTML(r, p)
	case SRT, VTT:
		err = (&subtitles{pump: p, vtt: j.Format == VTT, width: j.Width}).translate(r)
	default:
		err = eachLine(r, func(line, end string) error {
			return p.add(&Block{Text: line}, func(t Translated) string { return t.Text + end })
		})
	}
	if err != nil {
		return err
	}
	return p.flush()
}

// ChunkBytes is about how much of a document is translated at once.
const ChunkBytes = 256 << 10

// pump gathers blocks, and writes them in order when it has enough for a batch.
type pump struct {
	translate func([]Block) ([]Translated, error)
	out       io.Writer
	blocks    []Block
	parts     []part
	bytes     int
}

// part is either verbatim text or the rendering of a block's translation.
type part struct {
	verbatim string
	render   func(Translated) string
}

const partOverhead = 16

func (p *pump) copy(s string) error {
	p.parts = append(p.parts, part{verbatim: s})
	return p.grew(len(s))
}

func (p *pump) add(b *Block, render func(Translated) string) error {
	p.blocks, p.parts = append(p.blocks, *b), append(p.parts, part{render: render})
	return p.grew(len(b.Text))
}

func (p *pump) grew(by int) error {
	if p.bytes += by + partOverhead; p.bytes < ChunkBytes {
		return nil
	}
	return p.flush()
}

func (p *pump) flush() error {
	translated, err := p.translate(p.blocks)
	if err != nil {
		return err
	}
	var out strings.Builder
	for _, part := range p.parts {
		if out.WriteString(part.verbatim); part.render != nil {
			out.WriteString(part.render(translated[0]))
			translated = translated[1:]
		}
	}
	p.blocks, p.parts, p.bytes = nil, nil, 0
	_, err = io.WriteString(p.out, out.String())
	return err
}

func tooLarge(what string) error {
	return fault.New(fault.TooLarge, "%s is past the limit of %d MiB; cut it into smaller ones", what, MaxBlockBytes>>20)
}
