package main

import (
	"github.com/spf13/cobra"

	"github.com/ambimt/ambimt/engine"
)

// setup is the engine and the options that a command's flags ask for.
type setup struct {
	config  engine.Config
	options engine.Options
}

func (s *setup) engineFlags(c *cobra.Command) {
	f := c.Flags()
	f.StringVar(&s.config.Model, "model", "", "a bundle, or a folder of bundles, in place of the built-in ones")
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
	f.StringSliceVar(&s.options.Without, "without", nil, "features to turn off: senses,names,numbers,normalize,glosses,preedit,shortlist")
	f.StringArrayVar(&s.options.Protect, "protect", nil, "a regular expression for more text to keep as it is (may be repeated)")
}
