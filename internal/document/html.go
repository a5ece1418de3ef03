package document

import (
	_ "embed"
	"errors"
	"io"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/text"
)

// MaxNesting bounds how deep HTML elements may lie. Browsers stop at the same depth.
const MaxNesting = 512

//go:embed elements.txt
var elementTable string

var elements = func() map[string]map[string]bool {
	kinds := map[string]map[string]bool{}
	for _, row := range text.Table(elementTable) {
		kinds[row[0]] = text.Set(row[1])
	}
	return kinds
}()

type tokenKind uint8

const (
	words tokenKind = iota
	opening
	closing
	opaque    // Kept whole, and a word of the sentence.
	point     // Kept whole, and no word: a comment.
	lineBreak // <br>
	dropped   // Ruby, which means nothing beside a translation.
)

// token is a part of a run of inline content.
type token struct {
	kind      tokenKind
	raw, text string // text is the element's name for a tag.
}

type element struct {
	name      string
	translate bool
}

type htmlReader struct {
	*pump
	open []element
	run  []token
	size int
	// keeping is the depth of the inline element that is being kept whole or dropped, or 0.
	keeping int
	kept    strings.Builder
}

func translateHTML(r io.Reader, p *pump) error {
	z, h := html.NewTokenizer(r), &htmlReader{pump: p}
	z.SetMaxBuf(MaxBlockBytes)
	for {
		kind := z.Next()
		raw := string(z.Raw())
		switch {
		case kind == html.ErrorToken && errors.Is(z.Err(), html.ErrBufferExceeded):
			return tooLarge("an HTML tag or text")
		case kind == html.ErrorToken && z.Err() != io.EOF:
			return z.Err()
		case kind == html.ErrorToken:
			return h.boundary(raw)
		}
		t := z.Token()
		if t.Data == "noscript" && kind == html.StartTagToken || kind == html.SelfClosingTagToken && h.inside("svg", "math") {
			z.NextIsNotRawText()
		}
		if err := h.take(t, raw); err != nil {
			return err
		}
	}
}

func (h *htmlReader) inside(names ...string) bool {
	return slices.ContainsFunc(h.open, func(e element) bool { return slices.Contains(names, e.name) })
}

func (h *htmlReader) translating() bool { return len(h.open) == 0 || h.open[len(h.open)-1].translate }

func (h *htmlReader) take(t html.Token, raw string) error {
	if h.size += len(raw); h.size > MaxBlockBytes {
		return tooLarge("an HTML paragraph")
	}
	switch t.Type {
	case html.StartTagToken, html.SelfClosingTagToken:
		return h.start(t, raw)
	case html.EndTagToken:
		return h.end(t.Data, raw)
	case html.TextToken:
		return h.inline(token{words, raw, t.Data})
	case html.CommentToken:
		return h.inline(token{point, raw, ""})
	}
	return h.boundary(raw)
}

func (h *htmlReader) inline(t token) error {
	switch {
	case h.keeping > 0:
		h.kept.WriteString(t.raw)
	case !h.translating():
		return h.boundary(t.raw)
	default:
		h.run = append(h.run, t)
	}
	return nil
}

// translates applies an element's translate attribute, or the class that means the same.
func translates(t html.Token, inherited bool) bool {
	for _, a := range t.Attr {
		switch value := strings.ToLower(a.Val); {
		case a.Key == "translate" && (value == "yes" || value == "" || value == "no"):
			return value != "no"
		case a.Key == "class" && slices.Contains(strings.Fields(value), "notranslate"):
			return false
		}
	}
	return inherited
}

func (h *htmlReader) start(t html.Token, raw string) error {
	name := t.Data
	if n := len(h.open); n > 0 && elements["implied"][name] {
		if last := h.open[n-1].name; last == name || elements["implied"][last] && (name == "tr" || last == "p" || last[0] == name[0] && last != "tr") {
			h.popTo(n - 1)
		}
	}
	outer, void := h.translating(), elements["void"][name] || t.Type == html.SelfClosingTagToken && (name == "svg" || h.inside("svg", "math"))
	inner := translates(t, outer) && !elements["opaque-block"][name]
	var err error
	switch {
	case h.keeping > 0:
		h.kept.WriteString(raw)
	case !outer:
		err = h.boundary(raw)
	case name == "br":
		h.run = append(h.run, token{lineBreak, raw, name})
	case name == "wbr":
		h.run = append(h.run, token{point, raw, name})
	case elements["ruby"][name]:
		h.run = append(h.run, token{dropped, raw, name})
	case elements["reading"][name] || elements["opaque"][name] || elements["inline"][name] && !inner:
		h.run = append(h.run, token{map[bool]tokenKind{true: dropped, false: opaque}[elements["reading"][name]], raw, name})
		if !void {
			h.keeping = len(h.open) + 1
		}
	case elements["inline"][name]:
		h.run = append(h.run, token{opening, raw, name})
	default:
		err = h.boundary(raw)
	}
	if !void {
		h.open = append(h.open, element{name, inner})
	}
	if len(h.open) > MaxNesting {
		return fault.New(fault.TooLarge, "HTML elements are nested past the limit of %d; close the elements that are left open", MaxNesting)
	}
	return err
}

// popTo closes the elements above a depth.
func (h *htmlReader) popTo(depth int) {
	if h.open = h.open[:depth]; h.keeping > depth {
		h.stopKeeping()
	}
}

func (h *htmlReader) stopKeeping() {
	if h.keeping > 0 {
		h.run[len(h.run)-1].raw += h.kept.String()
	}
	h.keeping = 0
	h.kept.Reset()
}

func (h *htmlReader) end(name, raw string) error {
	depth := len(h.open)
	for depth > 0 && h.open[depth-1].name != name {
		depth--
	}
	kept, outer := h.keeping > 0 && (depth == 0 || depth >= h.keeping), h.translating() || h.keeping > 0
	if kept {
		h.kept.WriteString(raw)
	}
	if depth > 0 {
		h.popTo(depth - 1)
	}
	switch {
	case kept:
	case outer && elements["ruby"][name]:
		h.run = append(h.run, token{dropped, raw, name})
	case outer && elements["inline"][name]:
		h.run = append(h.run, token{closing, raw, name})
	default:
		return h.boundary(raw)
	}
	return nil
}

// boundary ends the run of inline content, and then copies raw. A tag without its partner in the
// run is a boundary too, so that it stays where it is.
func (h *htmlReader) boundary(raw string) error {
	h.stopKeeping()
	run, paired := h.run, make([]bool, len(h.run))
	h.run, h.size = nil, 0
	var open []int
	for i, t := range run {
		switch last := len(open) - 1; {
		case t.kind == opening:
			open = append(open, i)
		case t.kind == closing && last >= 0 && run[open[last]].text == t.text:
			paired[i], paired[open[last]], open = true, true, open[:last]
		case t.kind == closing:
			open = nil
		default:
			paired[i] = true
		}
	}
	start := 0
	for i, t := range run {
		if !paired[i] {
			if err := errors.Join(h.paragraph(run[start:i]), h.copy(t.raw)); err != nil {
				return err
			}
			start = i + 1
		}
	}
	if err := h.paragraph(run[start:]); err != nil {
		return err
	}
	return h.copy(raw)
}
