// Package eval measures translations, and the features behind them, on test sets.
package eval

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/file"
	"github.com/ambimt/ambimt/internal/metrics"
	"github.com/ambimt/ambimt/internal/text"
)

// Set is a test set, by language.
type Set [2][]string

// ReadSet reads files of Japanese, tab and English.
func ReadSet(paths ...string) (set Set, err error) {
	for _, path := range paths {
		rows, err := file.Pairs(path)
		if err != nil {
			return set, err
		} else if rows == nil {
			return set, fault.New(fault.InvalidArgument, "%s has no pairs", path)
		}
		for _, row := range rows {
			set[0], set[1] = append(set[0], row[0]), append(set[1], row[1])
		}
	}
	return set, nil
}

// BLEU returns the usual BLEU for output in a language.
func BLEU(language text.Language) metrics.Metric {
	if language == text.Japanese {
		return metrics.BLEU("ja-mecab-IPA", tokeniseJapanese)
	}
	return metrics.BLEU("13a", metrics.Tokenise13a)
}

// System is one system's output for a set.
type System struct {
	Name    string
	Outputs []string
}

// Score is a system's figure on a metric, and for every system but the first, its difference from that one.
type Score struct {
	metrics.Interval
	Difference *metrics.Interval `json:"difference,omitempty"`
	Signature  string            `json:"signature"`
}

// Quality is a system's row of a report.
type Quality struct {
	System string `json:"system"`
	BLEU   Score  `json:"bleu"`
	ChrF   Score  `json:"chrf"`
	// Length is the output's characters over the references'.
	Length float64 `json:"length"`
	// Short is the share of outputs that have under half the characters of their reference.
	Short float64 `json:"short"`
}

func sameLengths(references []string, systems []System) error {
	for _, system := range systems {
		if len(system.Outputs) != len(references) {
			return fault.New(fault.InvalidArgument, "%s has %d lines, but the set has %d pairs", system.Name, len(system.Outputs), len(references))
		}
	}
	return nil
}

// Compare scores systems on one set.
func Compare(language text.Language, references []string, systems []System) ([]Quality, error) {
	if err := sameLengths(references, systems); err != nil {
		return nil, err
	}
	rows := make([]Quality, len(systems))
	var first [2]metrics.Table
	for i, system := range systems {
		var scores [2]Score
		for m, metric := range []metrics.Metric{BLEU(language), metrics.ChrF} {
			table := metric.Measure(system.Outputs, references)
			if scores[m] = (Score{Interval: table.Interval(), Signature: metric.Signature}); i == 0 {
				first[m] = table
			} else {
				scores[m].Difference = new(table.Minus(first[m]))
			}
		}
		var written, wanted, short float64
		for j, output := range system.Outputs {
			a, b := float64(len([]rune(output))), float64(len([]rune(references[j])))
			if written, wanted = written+a, wanted+b; 2*a < b {
				short++
			}
		}
		rows[i] = Quality{system.Name, scores[0], scores[1], written / max(1, wanted), short / float64(len(references))}
	}
	return rows, nil
}

func (s Score) String() string {
	if d := s.Difference; d != nil {
		return fmt.Sprintf("%.2f, %+.2f (%+.2f to %+.2f)", s.Value, d.Value, d.Low, d.High)
	}
	return fmt.Sprintf("%.2f (%.2f to %.2f)", s.Value, s.Low, s.High)
}

// Print writes a report as a table.
func Print(out io.Writer, rows []Quality) error {
	lines := []string{"system\tBLEU (95% interval)\tchrF (95% interval)\tlength\tunder half"}
	for _, r := range rows {
		lines = append(lines, fmt.Sprintf("%s\t%s\t%s\t%.2f\t%.1f%%", r.System, r.BLEU, r.ChrF, r.Length, 100*r.Short))
	}
	return PrintTable(out, append(lines, "", "BLEU "+rows[0].BLEU.Signature, "chrF "+rows[0].ChrF.Signature))
}

// PrintTable writes lines with their tab-separated cells in columns.
func PrintTable(out io.Writer, lines []string) error {
	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	if _, err := io.WriteString(table, strings.Join(lines, "\n")+"\n"); err != nil {
		return err
	}
	return table.Flush()
}
