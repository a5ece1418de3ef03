package glossary

import (
	"cmp"
	"encoding/csv"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/file"
	"github.com/ambimt/ambimt/internal/text"
)

// Load reads a glossary file: TBX, or a table with tabs, commas or semicolons between its columns.
func Load(path string) (*Glossary, error) {
	content, err := file.Text(path)
	if err != nil {
		return nil, err
	}
	entries, err := Parse(filepath.Base(path), content)
	if err != nil {
		return nil, err
	}
	return New(entries)
}

// Parse reads the entries of a file. name stands in messages.
func Parse(name, content string) ([]Entry, error) {
	if start := strings.TrimSpace(content); strings.HasPrefix(start, "<?xml") || strings.EqualFold(filepath.Ext(name), ".tbx") {
		return parseTBX(name, content)
	}
	return parseTable(name, content)
}

// headings are the names that a header row may give its columns.
var headings = map[string]string{
	"source": "source", "src": "source", "term": "source", "原文": "source", "原語": "source", "用語": "source",
	"target": "target", "tgt": "target", "translation": "target", "訳語": "target", "訳文": "target",
	"ja": "ja", "ja-jp": "ja", "ja_jp": "ja", "japanese": "ja", "日本語": "ja", "en": "en", "en-us": "en", "en_us": "en", "en-gb": "en", "english": "en", "英語": "en",
	"exact": "exact", "kind": "exact", "gender": "exact",
}

// columns says where a table has the source, the target and the exact mark. Without a header
// they are the first three.
type columns struct {
	source, target, exact int
	width                 int
}

func header(row []string) (columns, bool) {
	at := func(names ...string) int {
		return slices.IndexFunc(row, func(cell string) bool { return slices.Contains(names, headings[strings.ToLower(cell)]) })
	}
	c := columns{at("source"), at("target"), at("exact"), len(row)}
	if c.source < 0 || c.target < 0 {
		c.source, c.target = at("ja"), at("en")
	}
	return c, c.source >= 0 && c.target >= 0
}

func parseTable(name, content string) (entries []Entry, err error) {
	content = strings.ReplaceAll(strings.ReplaceAll(content, "\r\n", "\n"), "\r", "\n")
	layout := columns{0, 1, 2, 3}
	err = eachRow(content, func(line int, row []string) error {
		where := fmt.Sprintf("%s:%d", name, line)
		if c, ok := header(row); ok && entries == nil {
			layout = c
			return nil
		}
		cell := func(i int) string {
			if i < 0 || i >= len(row) {
				return ""
			}
			return row[i]
		}
		mark := strings.ToLower(cell(layout.exact))
		exact, known := exactMarks[mark]
		gender := map[string]string{"male": "male", "female": "female"}[mark]
		switch {
		case len(row) == 1 && layout.source == 0:
			return fault.New(fault.InvalidArgument, "%s: %q has no translation; a row is a term and its translation, and a title or comment must start with \"# \"", where, row[0])
		case len(row) > layout.width || !known:
			return fault.New(fault.InvalidArgument, "%s: %q is not understood; after the translation a row can only say exact, name, male or female. Quote a term that holds the separator, or name the columns in a header (source, target, exact)", where, row[len(row)-1])
		}
		entries = append(entries, Entry{Source: cell(layout.source), Target: cell(layout.target), Exact: exact, Person: gender != "" || mark == "name", Gender: gender, Where: where})
		return nil
	})
	var malformed *csv.ParseError
	if errors.As(err, &malformed) {
		err = fault.New(fault.InvalidArgument, "%s:%d: %v", name, malformed.StartLine, malformed.Err)
	}
	return entries, err
}

var exactMarks = map[string]bool{"": false, "no": false, "false": false, "0": false, "exact": true, "yes": true, "true": true, "1": true,
	"name": true, "male": true, "female": true}

func isComment(line string) bool {
	return strings.HasPrefix(line, "# ") || strings.TrimSpace(line) == "#" || strings.HasPrefix(line, "sep=") && len(strings.TrimRight(line, "\n")) == len("sep=;")
}

// eachRow visits the rows that are not blank or comments, with their cells trimmed and without
// empty cells at the end. The first such row decides the separator.
func eachRow(content string, visit func(line int, row []string) error) error {
	var kept strings.Builder
	separator := rune(0)
	for line := range strings.Lines(content) {
		if isComment(line) || strings.Trim(line, " \t,;\u3000\n") == "" {
			line = "\n"
		}
		unquoted := ""
		for i, part := range strings.Split(line, `"`) {
			if i%2 == 0 && separator == 0 {
				unquoted += part
			}
		}
		if at := strings.IndexAny(unquoted, ",;"); strings.Contains(unquoted, "\t") {
			separator = '\t'
		} else if at >= 0 {
			separator = rune(unquoted[at])
		}
		kept.WriteString(line)
	}
	reader := csv.NewReader(strings.NewReader(kept.String()))
	reader.Comma, reader.FieldsPerRecord = cmp.Or(separator, '\t'), -1
	// Between tabs a quotation mark is usually text. After a comma, a space is usually padding.
	reader.LazyQuotes, reader.TrimLeadingSpace = reader.Comma == '\t', reader.Comma != '\t'
	for {
		row, err := reader.Read()
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		for i := range row {
			row[i] = strings.TrimFunc(row[i], text.IsBlank)
		}
		for len(row) > 0 && row[len(row)-1] == "" {
			row = row[:len(row)-1]
		}
		if line, _ := reader.FieldPos(0); len(row) > 0 {
			if err := visit(line, row); err != nil {
				return err
			}
		}
	}
}

// concept is a termEntry of TBX 2 or a conceptEntry of TBX 3.
type concept struct {
	Languages []struct {
		Code  string `xml:"lang,attr"`
		Terms []struct {
			Text    string   `xml:"term"`
			Nested  string   `xml:"termGrp>term"`
			Notes   []string `xml:"termNote"`
			Grouped []string `xml:"termGrp>termNote"`
		} `xml:",any"`
	} `xml:",any"`
}

// terms returns a language's terms, the preferred one first and deprecated ones last.
func (c concept) terms(code string) (terms []string) {
	var ranked [3][]string
	for _, language := range c.Languages {
		for _, term := range language.Terms {
			notes, rank := strings.Join(append(term.Notes, term.Grouped...), " "), 1
			if strings.Contains(notes, "preferred") {
				rank = 0
			} else if strings.Contains(notes, "deprecated") || strings.Contains(notes, "superseded") {
				rank = 2
			}
			own, _, _ := strings.Cut(strings.ReplaceAll(language.Code, "_", "-"), "-")
			if written := strings.Join(strings.Fields(term.Text+term.Nested), " "); written != "" && strings.EqualFold(own, code) {
				ranked[rank] = append(ranked[rank], written)
			}
		}
	}
	return slices.Concat(ranked[:]...)
}

func parseTBX(name, content string) (entries []Entry, err error) {
	decoder := xml.NewDecoder(strings.NewReader(content))
	for {
		token, err := decoder.Token()
		line, _ := decoder.InputPos()
		var c concept
		if start, ok := token.(xml.StartElement); ok && (start.Name.Local == "termEntry" || start.Name.Local == "conceptEntry") {
			err = decoder.DecodeElement(&c, &start)
		}
		switch {
		case err == io.EOF && entries == nil:
			return nil, fault.New(fault.InvalidArgument, "%s has no TBX entry with both a Japanese and an English term", name)
		case err == io.EOF:
			return entries, nil
		case err != nil:
			return nil, fault.New(fault.InvalidArgument, "%s:%d: %v", name, line, err)
		}
		// Every term of a concept translates to the other language's first.
		if japanese, english, where := c.terms("ja"), c.terms("en"), fmt.Sprintf("%s:%d", name, line); japanese != nil && english != nil {
			for _, term := range japanese {
				entries = append(entries, Entry{Source: term, Target: english[0], Where: where})
			}
			for _, term := range english[1:] {
				entries = append(entries, Entry{Source: term, Target: japanese[0], Where: where})
			}
		}
	}
}
