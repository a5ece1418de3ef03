package main

import (
	"bufio"
	"fmt"
	"log"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/model"
	"github.com/ambimt/ambimt/internal/text"
	"github.com/ambimt/ambimt/internal/train"
)

func progressLog(c *cobra.Command) *log.Logger { return log.New(c.ErrOrStderr(), "", log.Ltime) }

// languageFlag is a flag that takes ja or en.
type languageFlag struct{ *text.Language }

func (languageFlag) Type() string { return "language" }

func (l languageFlag) Set(code string) error {
	language, ok := text.ParseLanguage(code)
	if *l.Language = language; !ok {
		return fault.New(fault.InvalidArgument, "it is ja or en")
	}
	return nil
}

func taggingFlags(c *cobra.Command) *train.Tagging {
	t, f, paper := &train.Tagging{Threads: runtime.GOMAXPROCS(0)}, c.Flags(), train.PaperRule
	f.Var(languageFlag{&t.From}, "from", "ja or en: the language whose words are tagged")
	f.IntVar(&t.Frequency, "min-frequency", paper.Frequency, "how often a word must occur")
	f.IntVar(&t.LeastSenses, "min-senses", paper.LeastSenses, "the fewest senses of a word")
	f.IntVar(&t.MostSenses, "max-senses", paper.MostSenses, "the most senses of a word")
	f.Float64Var(&t.Probability, "min-probability", paper.Probability, "the least probability of a sense")
	f.Float64Var(&t.Gap, "max-gap", paper.Gap, "a sense's probability is within this of the best one's")
	f.IntVar(&t.LeastExamples, "min-examples", 10, "labelled uses that a word needs to be tagged")
	f.IntVar(&t.Sentences, "sentences", 100_000, "the most sentences to train the tagger on")
	f.StringVar(&t.Edict, "edict", "", "take the senses from this edict file's numbered ones")
	f.BoolVar(&t.AllWords, "all-words", false, "with --edict, tag every word that has several senses there")
	c.PreRunE = func(*cobra.Command, []string) error {
		if min(t.Frequency, t.LeastSenses, t.LeastExamples, t.Sentences) < 1 || t.MostSenses < t.LeastSenses || !(t.Gap > 0 && t.Probability >= 0 && t.Probability <= 1) {
			return fault.New(fault.InvalidArgument, "counts must be at least 1, --max-senses at least --min-senses, --max-gap over 0, and --min-probability from 0 to 1")
		}
		return nil
	}
	return t
}

func lexiconCommand() *cobra.Command {
	var output, models string
	build := &cobra.Command{Use: "build PAIRS.tsv|PAIRS.tmx...", Short: "Find a corpus's ambiguous words and train their tagger, for use as --lexicon", Args: cobra.MinimumNArgs(1)}
	t := taggingFlags(build)
	build.Flags().StringVarP(&output, "output", "o", "lexicon.amb", "the bundle to write")
	build.RunE = func(c *cobra.Command, args []string) error {
		m, err := model.Open(models)
		if err != nil {
			return err
		}
		return train.BuildLexicon(*t, m, args, output, progressLog(c))
	}
	var from text.Language
	show := &cobra.Command{Use: "show [LEXICON.amb]", Short: "Print each word, its frequency, and its senses with their probabilities", Args: cobra.MaximumNArgs(1),
		RunE: func(c *cobra.Command, args []string) error { return showLexicon(c, models, from, args) }}
	show.Flags().Var(languageFlag{&from}, "from", "ja or en: which built-in lexicon to print")
	c := &cobra.Command{Use: "lexicon", Short: "Build and read lexicons of words that translate in several ways"}
	c.PersistentFlags().StringVar(&models, "model", "", "a bundle, or a folder of bundles, in place of the built-in ones")
	c.AddCommand(build, show)
	return c
}

func showLexicon(c *cobra.Command, models string, from text.Language, args []string) error {
	m, err := model.Open(models)
	if err != nil {
		return err
	}
	load := m.Senses[from]
	if len(args) > 0 {
		load = func() (*model.Senses, error) { return m.OpenSenses(args[0]) }
	}
	s, err := load()
	if err != nil {
		return err
	}
	out := bufio.NewWriter(c.OutOrStdout())
	for _, key := range s.Keys() {
		e, _ := s.Entry(key)
		line := fmt.Sprintf("%s\t%d", key, e.Frequency)
		for _, own := range e.Senses {
			line += fmt.Sprintf("\t%s\t%.3f", strings.Join(own.Wordings, "|"), own.Probability)
		}
		_, _ = out.WriteString(line + "\n") // Flush reports the error.
	}
	return out.Flush()
}

func trainSensesCommand() *cobra.Command {
	c := &cobra.Command{Use: "senses WORK", Short: "Build the work folder's lexicon, its tagger, and the taggers that training is fed by", Args: cobra.ExactArgs(1)}
	t := taggingFlags(c)
	c.RunE = func(c *cobra.Command, args []string) error { return train.TrainSenses(*t, args[0], progressLog(c)) }
	return c
}
