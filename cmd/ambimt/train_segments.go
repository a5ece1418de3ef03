package main

import (
	"runtime"
	"slices"

	"github.com/spf13/cobra"

	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/model"
	"github.com/ambimt/ambimt/internal/segment"
	"github.com/ambimt/ambimt/internal/train"
)

func trainSegmentsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "segments WORK TRAIN.conllu TEST.conllu",
		Short: "Train the head that cuts English into segments, and write segments.amb into the work folder",
		Args:  cobra.ExactArgs(3),
		RunE: func(c *cobra.Command, args []string) error {
			return train.TrainSegments(c.Context(), args[0], args[1], args[2], progressLog(c))
		},
	}
}

func segmentCorpusCommand() *cobra.Command {
	corpus := train.SegmentCorpus{Threads: runtime.GOMAXPROCS(0)}
	var repeat, models string
	c := &cobra.Command{
		Use:   "segment-corpus PAIRS.tsv",
		Short: "Print the segments of the pairs' English with the model's translations, to fine-tune on",
		Args:  cobra.ExactArgs(1),
		RunE: func(c *cobra.Command, args []string) error {
			corpus.Pairs, corpus.Repeat = args[0], segment.Repeat(slices.Index([]string{"nothing", "nouns", "verbs"}, repeat))
			if corpus.Repeat < 0 {
				return fault.New(fault.InvalidArgument, "--repeat is nothing, nouns or verbs, not %q", repeat)
			}
			m, err := model.Open(models)
			if err != nil {
				return err
			}
			return corpus.Write(c.Context(), m, c.OutOrStdout())
		},
	}
	f := c.Flags()
	f.StringVar(&repeat, "repeat", "nothing", `nothing; nouns, before "of"; or verbs too, before other prepositions`)
	f.BoolVar(&corpus.Context, "context", false, "put the earlier segments and _BREAK_ before each")
	f.StringVar(&models, "model", "", "a bundle, or a folder of bundles, in place of the built-in ones")
	return c
}
