package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/ambimt/ambimt/engine"
	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/text"
)

// setup is the engine and the options that a command's flags ask for.
type setup struct {
	config  engine.Config
	options engine.Options
}

func (s *setup) engineFlags(c *cobra.Command) {
	f := c.Flags()
	f.StringVar(&s.config.Model, "model", "", "a bundle or a folder of them, or a Marian model's folder or name on the hub")
	f.StringVar(&s.config.Lexicon, "lexicon", "", "a bundle from ambimt lexicon build, beside the built-in senses")
	f.StringVar(&s.config.Backend, "backend", "", "cpu, onnx or cuda (default cpu)")
	f.StringVar(&s.config.Precision, "precision", "", "fp32, fp16 or int8, for ONNX Runtime (default fp32, or fp16 on cuda)")
	f.StringVar(&s.config.ONNXRuntime, "onnxruntime", "", "ONNX Runtime's library (default $AMBIMT_ONNXRUNTIME)")
	s.config.Downloading = downloadBar()
	f.IntVar(&s.config.Threads, "threads", 0, "threads to use (default: every core)")
	f.StringVar(&s.options.To, "to", "", "en or ja (default: the text's script decides)")
}

func (s *setup) translationFlags(c *cobra.Command) {
	s.engineFlags(c)
	f := c.Flags()
	f.IntVar(&s.options.Beam, "beam", 0, "width of the search; 1 is greedy (default 4)")
	f.StringVar(&s.options.Style, "style", "", "polite or plain, for Japanese output (default polite)")
	f.StringVar(&s.config.Glossary, "glossary", "", "a TSV, CSV or TBX file of terms")
	f.StringVar(&s.options.NameOrder, "name-order", "", "given-first or surname-first, for Japanese names (default given-first)")
	f.BoolVar(&s.options.Macrons, "macrons", false, "mark the long vowels of Japanese names, as in Ōtani")
	f.StringSliceVar(&s.options.Without, "without", nil, "features to turn off: senses,names,numbers,normalize,glosses,phrases,preedit,shortlist")
	f.StringSliceVar(&s.options.Withhold, "withhold", nil, "keep senses with these flags from the translator: unknown_class,unknown_confidence,uncertain")
	f.StringArrayVar(&s.options.Protect, "protect", nil, "a regular expression for more text to keep as it is (may be repeated)")
}

// source returns the language that --to translates from.
func (s *setup) source(usualTarget string) (text.Language, error) {
	s.options.To = cmp.Or(s.options.To, usualTarget)
	to, ok := text.ParseLanguage(s.options.To)
	if !ok {
		return to, fault.New(fault.InvalidArgument, "--to is en or ja, not %q", s.options.To)
	}
	return to.Other(), nil
}
