package main

import (
	"runtime"

	"github.com/spf13/cobra"

	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/network"
	"github.com/ambimt/ambimt/internal/text"
	"github.com/ambimt/ambimt/internal/train"
)

func trainCommand() *cobra.Command {
	c := &cobra.Command{Use: "train", Short: "Prepare data for the recipe in models/train, and pack its weights"}
	c.AddCommand(prepareCommand(), feedCommand(), decodeCommand(), exportCommand(), trainSensesCommand(), trainSpellingsCommand(), trainSegmentsCommand(), segmentCorpusCommand(), trainNamesCommand(), trainScorerCommand())
	return c
}

func prepareCommand() *cobra.Command {
	p := train.Preparation{Threads: runtime.GOMAXPROCS(0)}
	c := &cobra.Command{
		Use:   "prepare WORK PAIRS.tsv...",
		Short: "Align pairs (Japanese, tab, English) and ready a work folder for training",
		Args:  cobra.MinimumNArgs(2),
		RunE: func(c *cobra.Command, args []string) error {
			p.Work, p.Corpora = args[0], args[1:]
			return train.Prepare(p, progressLog(c))
		},
	}
	f := c.Flags()
	f.StringVar(&p.Edict, "edict", "", "folder of edict and enamdict; adds edict's words as pairs")
	f.StringVar(&p.WordNet, "wordnet", "", "folder of WordNet 3; builds the tables anew (needs --edict)")
	f.StringVar(&p.KatakanaLatin, "katakana-latin", "", "names for the tables: katakana, Latin and count")
	f.StringVar(&p.MiniLM, "minilm", "", "folder of MiniLM's files; builds the encoder anew and starts from no weights")
	f.BoolVar(&p.Counted, "counted", false, "the built-in tables were ranked on these pairs, so take each pair's own vote back")
	c.MarkFlagsRequiredTogether("wordnet", "katakana-latin")
	return c
}

// direction reads "ja-en" or "en-ja" as its source language.
func direction(name string) (text.Language, error) {
	for _, from := range []text.Language{text.Japanese, text.English} {
		if name == from.Direction() {
			return from, nil
		}
	}
	return 0, fault.New(fault.InvalidArgument, "the direction is ja-en or en-ja, not %q", name)
}

func feedCommand() *cobra.Command {
	var p train.Feeding
	c := &cobra.Command{
		Use:   "feed WORK DIRECTION",
		Short: "Write training rows to standard output (the recipe calls this)",
		Args:  cobra.ExactArgs(2),
		RunE: func(c *cobra.Command, args []string) (err error) {
			if p.From, err = direction(args[1]); err != nil {
				return err
			}
			if p.Work = args[0]; p.Shard >= p.Shards || p.Target > network.MaxLength {
				return fault.New(fault.InvalidArgument, "--shard must be under --shards, and --target at most %d", network.MaxLength)
			}
			return train.Feed(p, c.OutOrStdout())
		},
	}
	f := c.Flags()
	f.StringVar(&p.Pairs, "pairs", "", "write this file's pairs once, with nothing random")
	f.Uint64Var(&p.Seed, "seed", 1, "seed of the shuffle")
	f.Uint64Var(&p.Shard, "shard", 0, "which share of the pairs to write")
	f.Uint64Var(&p.Shards, "shards", 1, "how many shares there are")
	f.IntVar(&p.Skip, "skip", 0, "pairs of this share that were used already")
	f.IntVar(&p.Source, "source", 168, "source and hint positions in a row")
	f.IntVar(&p.Pieces, "pieces", network.MaxLength, "source positions in a row that are not hints")
	f.IntVar(&p.Target, "target", 112, "target positions in a row")
	f.BoolVar(&p.Closing, "closing", false, "weigh the corpora as for the run before a release")
	f.BoolVar(&p.States, "states", true, "include the encoder's states")
	return c
}

func exportCommand() *cobra.Command {
	e := train.Exporting{Threads: runtime.GOMAXPROCS(0)}
	c := &cobra.Command{
		Use:   "export WORK ja-en|en-ja",
		Short: "Pack trained weights into a bundle in the work folder, for use as --model WORK",
		Args:  cobra.ExactArgs(2),
		RunE: func(_ *cobra.Command, args []string) (err error) {
			if e.From, err = direction(args[1]); err != nil {
				return err
			}
			e.Work = args[0]
			return train.Export(e)
		},
	}
	c.Flags().StringVar(&e.Weights, "weights", "average.safetensors", "the file in the direction's folder to pack")
	c.Flags().BoolVar(&e.Small, "small", false, "round the weights further, for a bundle a quarter smaller; only after a long run")
	return c
}

func trainNamesCommand() *cobra.Command {
	var t train.Naming
	c := &cobra.Command{
		Use:   "names WORK LABELLED.jsonl...",
		Short: "Train the head that finds names, and write names.amb into the work folder",
		Args:  cobra.MinimumNArgs(2),
		RunE: func(c *cobra.Command, args []string) error {
			t.Work, t.Labelled = args[0], args[1:]
			return train.TrainNames(t, progressLog(c))
		},
	}
	f := c.Flags()
	f.StringVar(&t.Enamdict, "enamdict", "", "the enamdict file; builds the readings and the transliterator anew")
	f.StringVar(&t.KatakanaLatin, "katakana-latin", "", "names for them: katakana, Latin and count")
	f.IntVar(&t.Epochs, "epochs", 10, "passes over the sentences")
	c.MarkFlagsRequiredTogether("enamdict", "katakana-latin")
	return c
}

func trainSpellingsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "spellings WORK EDICT_FOLDER VARIANTS.tsv",
		Short: "Count the work folder's spellings, and write the normaliser's spellings.amb into it",
		Args:  cobra.ExactArgs(3),
		RunE: func(c *cobra.Command, args []string) error {
			return train.TrainSpellings(args[0], args[1], args[2], runtime.GOMAXPROCS(0), progressLog(c))
		},
	}
}

func decodeCommand() *cobra.Command {
	var s setup
	c := &cobra.Command{
		Use:   "decode WORK DIRECTION PAIRS.tsv",
		Short: "Print the network's greedy output for the inputs that feed gives, to compare with PyTorch",
		Args:  cobra.ExactArgs(3),
		RunE: func(c *cobra.Command, args []string) error {
			from, err := direction(args[1])
			if err != nil {
				return err
			}
			inputs, err := train.Inputs(train.Feeding{Work: args[0], From: from, Pairs: args[2]})
			if err != nil {
				return err
			}
			s.config.Model, s.options.To = train.Bundles(args[0]), from.Other().String()
			n, err := s.network()
			if err != nil {
				return err
			}
			const longest = 120
			return decode(c, n, inputs, longest)
		},
	}
	s.engineFlags(c)
	return c
}
