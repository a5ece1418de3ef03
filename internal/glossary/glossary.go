// Package glossary holds the caller's terms, and finds them in a text.
package glossary

import (
	"slices"
	"strings"
	"sync"

	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/text"
)

// Entry is a term and its translation.
type Entry struct {
	Source string `json:"source"`
	Target string `json:"target"`
	// Exact forbids inflecting the translation.
	Exact bool `json:"exact,omitempty"`
	// Person marks an entry of a list of names, and Gender is "male", "female" or empty.
	Person bool   `json:"-"`
	Gender string `json:"-"`
	// Where names the entry's place for messages.
	Where string `json:"-"`
}

// Glossary serves both directions: an entry also translates its target into its source, unless
// another entry has that target as its source. It is safe for concurrent use.
type Glossary struct {
	entries []Entry
	indexes [2]func() index
}

// index maps the loose form of each term to its entries, and each start of such a form to none.
type index map[string][]Entry

// New checks entries. The same source with two translations is an error.
func New(entries []Entry) (*Glossary, error) {
	g, seen := &Glossary{}, make(map[string]Entry, len(entries))
	for _, e := range entries {
		e.Source, e.Target = strings.TrimFunc(e.Source, text.IsBlank), strings.ReplaceAll(strings.TrimFunc(e.Target, text.IsBlank), "\u00a0", " ")
		other, repeated := seen[e.Source]
		switch {
		case e.Source == "" || e.Target == "":
			return nil, fault.New(fault.InvalidArgument, "%s: a term needs both a source and a target", e.Where)
		case strings.ContainsAny(e.Source+e.Target, "\r\n"):
			return nil, fault.New(fault.InvalidArgument, "%s: a term cannot hold a line break", e.Where)
		case repeated && (other.Target != e.Target || other.Exact != e.Exact):
			return nil, fault.New(fault.InvalidArgument, "%s: %q is %q here but %q at %s; keep one of them", e.Where, e.Source, e.Target, other.Target, other.Where)
		case !repeated:
			seen[e.Source], g.entries = e, append(g.entries, e)
		}
	}
	for from := range g.indexes {
		g.indexes[from] = sync.OnceValue(func() index { return g.index(text.Language(from)) })
	}
	return g, nil
}

// loose evens out width, letter case and spacing.
func loose(s string) string { return strings.ToLower(strings.Join(strings.Fields(text.Folded(s)), "")) }

func isJapanese(s string) bool { return strings.ContainsFunc(s, text.IsJapanese) }

func (g *Glossary) index(from text.Language) index {
	x := make(index, 2*len(g.entries))
	for _, reversed := range []bool{false, true} {
		for _, e := range g.entries {
			// An entry with Japanese on neither side, such as a brand kept as it is, holds as written in both directions.
			if reversed && isJapanese(e.Source) == isJapanese(e.Target) {
				continue
			}
			if reversed {
				e.Source, e.Target = e.Target, e.Source
			}
			if isJapanese(e.Source) != isJapanese(e.Target) && isJapanese(e.Source) != (from == text.Japanese) {
				continue
			}
			key := loose(e.Source)
			x[key] = append(x[key], e)
			for key = key[:len(key)-len(string(text.Last(key)))]; key != ""; key = key[:len(key)-len(string(text.Last(key)))] {
				if _, known := x[key]; known {
					break
				}
				x[key] = nil
			}
		}
	}
	return x
}

// Find returns every term in a line, overlapping ones too. folded is the line in NFKC, moved is
// the map to that, and words are its words. A term starts and ends with a word, and its last word
// may be inflected.
func (g *Glossary) Find(from text.Language, line, folded string, moved text.Map, words []text.Word) (found []text.Annotation) {
	x := g.indexes[from]()
	for i, first := range words {
		stem := ""
		for _, word := range words[i:] {
			surface := strings.ToLower(word.Of(folded))
			entries, goesOn := x[stem+surface]
			if entries == nil && word.Base != surface {
				entries = x[stem+strings.ToLower(word.Base)]
			}
			if entries == nil && word.Class == text.ProperNoun && from == text.English {
				entries = x[stem+strings.TrimSuffix(surface, "s")]
			}
			span := moved.Back(first.Join(word.Span))
			if e, ok := choose(entries, span.Of(line)); ok {
				a := text.Annotation{Kind: text.Term, Span: span, Target: e.Target, Confidence: 1, Firm: true, Listed: true, Gender: e.Gender, Inflects: !e.Exact}
				if e.Person {
					a.Kind = text.Person
				}
				found = append(found, a)
			}
			if stem += surface; !goesOn {
				break
			}
		}
	}
	return found
}

// choose prefers the entry that is written just as the text is. A term with capitals, such as
// Apple or IT, does not match lower-case text.
func choose(entries []Entry, written string) (Entry, bool) {
	if i := slices.IndexFunc(entries, func(e Entry) bool { return e.Source == written }); i >= 0 {
		return entries[i], true
	}
	for _, e := range entries {
		if isJapanese(e.Source) || e.Source == strings.ToLower(e.Source) || strings.HasPrefix(text.Folded(written), text.Folded(e.Source)) || written == strings.ToUpper(written) {
			return e, true
		}
	}
	return Entry{}, false
}
