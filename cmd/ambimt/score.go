package main

import (
	"bytes"
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/ambimt/ambimt/engine"
	"github.com/ambimt/ambimt/internal/eval"
	"github.com/ambimt/ambimt/internal/file"
	"github.com/ambimt/ambimt/internal/train"
)

func scoreCommand() *cobra.Command {
	var l lineCommand
	c := l.command("score", "Say how likely Japanese is to translate well, and why not", func(e *engine.Engine) work {
		return l.byLine(e, (*engine.Engine).Score, func(r engine.Result) string {
			line := flag(r) + r.Text
			for _, reason := range r.Reasons {
				line += fmt.Sprintf("\t%s %s", reason.Kind, reason.Source)
			}
			return line
		})
	})
	l.translationFlags(c)
	c.Flags().Float64Var(&l.options.FlagUnder, "flag-under", 0, "start a line with [?] if its suitability is under this")
	return c
}

func flag(r engine.Result) string {
	if r.Flagged {
		return "[?] "
	}
	return ""
}

func evalSuitabilityCommand() *cobra.Command {
	var v evaluation
	var plot string
	c := &cobra.Command{
		Use:   "suitability PAIRS.tsv...",
		Short: "Measure suitability, confidence and pre-editing, beside the length alone",
		Args:  cobra.MinimumNArgs(1),
		RunE: func(c *cobra.Command, args []string) error {
			set, err := eval.ReadSet(args...)
			if err != nil {
				return err
			}
			others, err := v.readSystems()
			if err != nil {
				return err
			}
			call, err := v.caller(c.Context())
			if err != nil {
				return err
			}
			var drawn bytes.Buffer
			if err := eval.Suitability(c.OutOrStdout(), &drawn, call, set, others); err != nil || plot == "" {
				return err
			}
			return file.Write(plot, drawn.Bytes())
		},
	}
	v.engineFlags(c)
	c.Flags().StringArrayVar(&v.files, "system", nil, "also measure suitability on this file of another system's outputs (may be repeated)")
	c.Flags().StringVar(&plot, "plot", "", "write quality against the share of sentences kept to this SVG file")
	return c
}

func trainScorerCommand() *cobra.Command {
	s := train.Scoring{Threads: runtime.GOMAXPROCS(0)}
	c := &cobra.Command{
		Use:   "scorer WORK",
		Short: "Train suitability and confidence for the work folder's model, or suitability for another translator",
		Args:  cobra.ExactArgs(1),
		RunE: func(c *cobra.Command, args []string) error {
			s.Work = args[0]
			return train.TrainScorer(c.Context(), s, progressLog(c))
		},
	}
	f := c.Flags()
	f.StringVar(&s.Pairs, "pairs", "", "sources and references: Japanese, tab and English")
	f.StringVar(&s.Outputs, "system", "", "the other translator's output, a line for each pair")
	f.StringVar(&s.Edict, "edict", "", "the edict file; lists its slang anew")
	f.IntVar(&s.Most, "most", 16000, "how many held-out pairs to use")
	c.MarkFlagsRequiredTogether("pairs", "system")
	return c
}
