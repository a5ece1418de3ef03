package document

import (
	"slices"
	"strings"

	"github.com/ambimt/ambimt/internal/text"
)

const htmlSpace = " \t\r\n\f"

var escapeHTML = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\u00a0", "&nbsp;")

// paragraph translates a run of inline content whose tags are all paired.
func (h *htmlReader) paragraph(run []token) error {
	var raw strings.Builder
	for _, t := range run {
		raw.WriteString(t.raw)
	}
	whole := raw.String()
	if !slices.ContainsFunc(run, func(t token) bool { return t.kind == words && strings.Trim(t.text, htmlSpace) != "" }) {
		return h.copy(whole)
	}
	m := flatten(run)
	before, after := whole[:len(whole)-len(strings.TrimLeft(whole, htmlSpace))], whole[len(strings.TrimRight(whole, htmlSpace)):]
	return h.add(&m.Block, func(t Translated) string {
		if t.Text == m.Text {
			return whole
		}
		return before + m.render(t, escapeHTML.Replace) + after
	})
}

// flatten takes the tags out of a run, and collapses its white space as a browser does.
func flatten(run []token) *markup {
	m := &markup{root: new(tag)}
	var out strings.Builder
	open, gap := []*tag{m.root}, ""
	var starting []*tag // Tags that start at the next word, so that a space stays outside them.
	write := func(s string) {
		last := text.Last(out.String())
		wrapped := strings.ContainsAny(gap, "\r\n") && !text.IsASCII(last) && !text.IsASCII(text.First(s)) && (text.IsJapanese(last) || text.IsJapanese(text.First(s)))
		if gap != "" && out.Len() > 0 && last != '\n' && s != "\n" && !wrapped {
			out.WriteByte(' ')
		}
		for _, t := range starting {
			t.source.Start = out.Len()
		}
		gap, starting = "", nil
		out.WriteString(s)
	}
	child := func(raw string) *tag {
		t, parent := &tag{open: raw, source: text.At(out.Len(), out.Len())}, open[len(open)-1]
		parent.children = append(parent.children, t)
		return t
	}
	for i, t := range run {
		switch t.kind {
		case words:
			for rest := t.text; rest != ""; {
				word := strings.TrimLeft(rest, htmlSpace)
				gap, rest = gap+rest[:len(rest)-len(word)], ""
				if end := strings.IndexAny(word, htmlSpace); end >= 0 {
					word, rest = word[:end], word[end:]
				}
				if word != "" {
					write(word)
				}
			}
		case opening:
			open = append(open, child(t.raw))
			starting = append(starting, open[len(open)-1])
		case closing:
			own := open[len(open)-1]
			own.close, own.source.End, open = t.raw, out.Len(), open[:len(open)-1]
			starting = starting[:max(0, len(starting)-1)]
		case opaque:
			write(object)
			m.addObject(out.Len()-len(object), text.Literal, t.raw)
		case lineBreak:
			if text.Last(out.String()) == '\n' || !runsOn(out.String(), nextWords(run[i+1:])) {
				write("\n")
				m.breaks = append(m.breaks, t.raw)
				break
			}
			child(t.raw)
			gap = "\n"
		case point:
			child(t.raw)
		}
	}
	m.Text = out.String()
	m.root.source = text.At(0, len(m.Text))
	return m
}

func nextWords(run []token) string {
	for _, t := range run {
		if t.kind == lineBreak {
			break
		}
		if trimmed := strings.TrimLeft(t.text, htmlSpace); t.kind == words && trimmed != "" {
			return trimmed
		}
	}
	return ""
}
