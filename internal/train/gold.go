package train

import (
	"fmt"
	"log"
	"runtime"
	"slices"
	"strings"

	"github.com/ambimt/ambimt/internal/align"
	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/file"
	"github.com/ambimt/ambimt/internal/model"
	"github.com/ambimt/ambimt/internal/text"
)

// AlignGold aligns corpora together with the rows of a gold file: tokenised Japanese, tokenised
// English, and j-e links. It returns the file's links and ours, between the file's own tokens.
func AlignGold(m *model.Model, path string, corpora []string, progress *log.Logger) (gold, found [][]align.Link, err error) {
	rows, err := file.Rows(path, 3)
	if err != nil {
		return nil, nil, err
	}
	d, tokens := new(Data), make([][2][]text.Span, len(rows))
	gold, found = make([][]align.Link, len(rows)), make([][]align.Link, len(rows))
	if err := d.read(corpora...); err != nil {
		return nil, nil, err
	}
	first := len(d.Pairs)
	for i, row := range rows {
		var p Pair
		for side, gap := range []string{"", " "} {
			for _, token := range strings.Fields(row[side]) {
				token = text.Folded(token)
				tokens[i][side], p.Text[side] = append(tokens[i][side], text.At(0, len(token)).Shift(len(p.Text[side]))), p.Text[side]+token+gap
			}
		}
		for _, written := range strings.Fields(row[2]) {
			var link align.Link
			if _, err := fmt.Sscanf(written, "%d-%d", &link[0], &link[1]); err != nil {
				return nil, nil, fault.New(fault.InvalidArgument, "%s: row %d has the link %q; write links as 0-1", path, i+1, written)
			}
			gold[i] = append(gold[i], link)
		}
		d.Pairs = append(d.Pairs, p)
	}
	lexer, err := newPipeline(m, 1).Lexer()
	if err != nil {
		return nil, nil, err
	}
	progress.Printf("aligning %d pairs", len(d.Pairs))
	d.link(lexer, runtime.GOMAXPROCS(0))
	for i, p := range d.Pairs[first:] {
		for j, japanese := range tokens[i][0] {
			for e, english := range tokens[i][1] {
				if slices.ContainsFunc(p.Links, func(l Link) bool {
					return l.in(text.Japanese).Overlaps(japanese) && l.in(text.English).Overlaps(english)
				}) {
					found[i] = append(found[i], align.Link{j, e})
				}
			}
		}
	}
	return gold, found, nil
}
