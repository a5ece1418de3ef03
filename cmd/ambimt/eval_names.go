package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/ambimt/ambimt/engine"
	"github.com/ambimt/ambimt/internal/eval"
	"github.com/ambimt/ambimt/internal/file"
	"github.com/ambimt/ambimt/internal/text"
	"github.com/ambimt/ambimt/internal/train"
)

type nameEvaluation struct {
	evaluation
	labelled, katakana string
	heldOut            bool
}

func evalNamesCommand() *cobra.Command {
	var v nameEvaluation
	c := &cobra.Command{
		Use:   "names [PAIRS.tsv]",
		Short: "Measure how names are found, spelled and kept, with and without substitution",
		Args:  cobra.MaximumNArgs(1),
		RunE:  v.run,
	}
	v.engineFlags(c)
	f := c.Flags()
	f.StringVar(&v.labelled, "labelled", "", "JSON lines with marked names, to measure detection on")
	f.BoolVar(&v.heldOut, "held-out", false, "use only the fifth of those that training leaves out")
	f.StringVar(&v.katakana, "katakana-latin", "", "rows of katakana, Latin and count, to measure the transliterator on")
	f.StringArrayVar(&v.files, "system", nil, "only score this file of outputs, on the six metrics (may be repeated)")
	return c
}

func (v *nameEvaluation) run(c *cobra.Command, args []string) error {
	e, err := engine.Open(v.config)
	if err != nil {
		return err
	}
	call := callsOn(c.Context(), e)
	speller, err := e.Speller()
	if err == nil && v.labelled != "" {
		var sentences []train.Labelled
		if sentences, err = train.ReadLabelled(v.labelled); err == nil {
			err = eval.Detection(c.OutOrStdout(), call, slices.DeleteFunc(sentences, func(l train.Labelled) bool { return v.heldOut && !l.HeldOut }))
		}
	}
	if err == nil && v.katakana != "" {
		var rows [][]string
		if rows, err = file.Rows(v.katakana, 3); err == nil {
			err = eval.Transliteration(c.OutOrStdout(), speller, rows)
		}
	}
	if err != nil || len(args) == 0 {
		return err
	}
	set, err := eval.ReadSet(args[0])
	if err != nil {
		return err
	}
	if v.files == nil {
		return eval.Names(c.OutOrStdout(), call, set, func(word string) bool {
			_, listed := speller.ListedForeign(word)
			return listed
		})
	}
	systems, err := v.readSystems()
	if err != nil {
		return err
	}
	return eval.Systems(c.OutOrStdout(), set[text.English], systems)
}
