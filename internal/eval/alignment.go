package eval

import (
	"fmt"
	"io"
	"slices"

	"github.com/ambimt/ambimt/internal/align"
)

// Alignment prints the alignment error rate (Och and Ney 2003), with every gold link taken as sure.
func Alignment(out io.Writer, gold, found [][]align.Link) error {
	var precision ratio
	wanted := 0
	for i, links := range found {
		for _, link := range links {
			precision.add(slices.Contains(gold[i], link))
		}
		wanted += len(gold[i])
	}
	return PrintTable(out, []string{"pairs\tprecision\trecall\talignment error",
		fmt.Sprintf("%d\t%s\t%s\t%.3f", len(gold), precision, ratio{precision.hits, wanted}, 1-ratio{2 * precision.hits, precision.all + wanted}.value())})
}
