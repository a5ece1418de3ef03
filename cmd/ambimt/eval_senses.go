package main

import (
	"github.com/spf13/cobra"

	"github.com/ambimt/ambimt/engine"
	"github.com/ambimt/ambimt/internal/eval"
	"github.com/ambimt/ambimt/internal/file"
	"github.com/ambimt/ambimt/internal/model"
	"github.com/ambimt/ambimt/internal/train"
)

type senseEvaluation struct {
	evaluation
	dictionaries []string
	examples     string
	shown        int
	taggerOnly   bool
}

func evalSensesCommand() *cobra.Command {
	var v senseEvaluation
	c := &cobra.Command{Use: "senses PAIRS.tsv...", Short: "Measure the tagger, and the choice of words with no tags, predicted ones and right ones", Args: cobra.MinimumNArgs(1), RunE: v.run}
	v.translationFlags(c)
	f := c.Flags()
	f.Lookup("to").Usage = "en or ja (default en)"
	f.Lookup("withhold").Usage = "add a row for withholding the senses with each of these flags"
	f.StringArrayVar(&v.dictionaries, "dictionary", nil, "add a row for this bundle from lexicon build --edict, in place of the built-in senses (may be repeated)")
	f.IntVar(&v.shown, "show", 5, "how many better and worse sentences to print")
	f.StringVar(&v.examples, "examples", "", "only write the labelled uses to this file, as JSON lines")
	f.BoolVar(&v.taggerOnly, "tagger", false, "measure only the tagger, and translate nothing")
	return c
}

func (v *senseEvaluation) run(c *cobra.Command, args []string) error {
	from, err := v.source("en")
	if err != nil {
		return err
	}
	set, err := eval.ReadSet(args...)
	if err != nil {
		return err
	}
	e, err := engine.Open(v.config)
	if err != nil {
		return err
	}
	call := callsOn(c.Context(), e)
	reader, words, err := e.Senses(from)
	if err != nil {
		return err
	}
	measure := eval.NewSenses(reader, words, set)
	if v.examples != "" {
		return file.Replace(v.examples, measure.WriteExamples)
	}
	if err := measure.Tagger(c.OutOrStdout(), call); err != nil || v.taggerOnly {
		return err
	}
	options := v.options
	options.Withhold = nil
	variants := []variant{{"no tags", call, without(options, "senses")}, {"predicted senses", call, options}}
	for _, flag := range v.options.Withhold {
		own := options
		own.Withhold = []string{flag}
		variants = append(variants, variant{"predicted, less " + flag, call, own})
	}
	for _, path := range v.dictionaries {
		other := v.evaluation
		other.config.Model, other.config.Lexicon = path, ""
		own, err := other.caller(c.Context())
		if err != nil {
			return err
		}
		variants = append(variants, variant{"dictionary senses, " + path, own, options})
	}
	options.Pins = measure.Gold()
	systems, err := translateEach(set[from], append(variants, variant{"gold senses, pinned", call, options})...)
	if err != nil {
		return err
	}
	return measure.Selection(c.OutOrStdout(), systems, v.shown)
}

func evalAlignCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "align GOLD.tsv PAIRS.tsv...",
		Short: "Measure the word aligner against tokenised pairs with links, when it learns from these pairs",
		Args:  cobra.MinimumNArgs(1),
		RunE: func(c *cobra.Command, args []string) error {
			m, err := model.Open("")
			if err != nil {
				return err
			}
			gold, found, err := train.AlignGold(m, args[0], args[1:], progressLog(c))
			if err != nil {
				return err
			}
			return eval.Alignment(c.OutOrStdout(), gold, found)
		},
	}
}
