package main

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ambimt/ambimt/engine"
	"github.com/ambimt/ambimt/internal/eval"
	"github.com/ambimt/ambimt/internal/file"
)

// callAll makes a call on every line of a set, behind a progress bar, and fails if any line does.
func callAll(ctx context.Context, e *engine.Engine, call method, lines []string, options engine.Options) ([]engine.Result, error) {
	progress, done := progressBar(int64(len(strings.Join(lines, ""))), true)
	defer done()
	options.Progress = progress
	results, err := call(e, ctx, lines, options)
	for i, r := range results {
		if r.Error != nil {
			return nil, fmt.Errorf("pair %d: %w", i+1, r.Error)
		}
	}
	return results, err
}

type evaluation struct {
	setup
	files []string
	save  string
	json  bool
}

func evalCommand() *cobra.Command {
	var v evaluation
	c := &cobra.Command{
		Use:   "eval PAIRS.tsv",
		Short: "Score translations against a file of Japanese, tab and English",
		Long: "Score translations against a file of Japanese, tab and English, as sacreBLEU does.\n" +
			"With --without, the default settings are scored too. Every row after the first shows its\n" +
			"difference from the first, with a paired bootstrap interval.",
		Args: cobra.ExactArgs(1),
		RunE: v.run,
	}
	c.AddCommand(evalSensesCommand(), evalAlignCommand(), evalContrastCommand(), evalNamesCommand(), evalSuitabilityCommand(), evalStreamCommand())
	v.translationFlags(c)
	f := c.Flags()
	f.Lookup("to").Usage = "en or ja (default en)"
	f.StringArrayVar(&v.files, "system", nil, "score this file of outputs, a line for each pair, and translate nothing (may be repeated)")
	f.StringVar(&v.save, "save", "", "write the last row's translations to this file")
	f.BoolVar(&v.json, "json", false, "print JSON")
	return c
}

func (v *evaluation) run(c *cobra.Command, args []string) error {
	from, err := v.source("en")
	if err != nil {
		return err
	}
	to := from.Other()
	set, err := eval.ReadSet(args[0])
	if err != nil {
		return err
	}
	systems, err := v.systems(c.Context(), set[to.Other()])
	if err != nil {
		return err
	}
	if v.save != "" {
		if err := file.Write(v.save, []byte(strings.Join(systems[len(systems)-1].Outputs, "\n")+"\n")); err != nil {
			return err
		}
	}
	rows, err := eval.Compare(to, set[to], systems)
	if err != nil {
		return err
	}
	if v.json {
		return json.NewEncoder(c.OutOrStdout()).Encode(rows)
	}
	return eval.Print(c.OutOrStdout(), rows)
}

// caller opens the engine for a measurement's calls.
func (v *evaluation) caller(ctx context.Context) (eval.Call, error) {
	e, err := engine.Open(v.config)
	return callsOn(ctx, e), err
}

func callsOn(ctx context.Context, e *engine.Engine) eval.Call {
	return func(m method, lines []string, options engine.Options) ([]engine.Result, error) {
		return callAll(ctx, e, m, lines, options)
	}
}

// variant is a row of a report: a way to translate, and its name.
type variant struct {
	name    string
	call    eval.Call
	options engine.Options
}

func without(options engine.Options, feature string) engine.Options {
	options.Without = append(slices.Clone(options.Without), feature)
	return options
}

func translateEach(sources []string, variants ...variant) (systems []eval.System, err error) {
	for _, v := range variants {
		results, err := v.call((*engine.Engine).Translate, sources, v.options)
		if err != nil {
			return nil, err
		}
		systems = append(systems, eval.System{Name: v.name, Outputs: eval.Texts(results)})
	}
	return systems, nil
}

func (v *evaluation) readSystems() (systems []eval.System, err error) {
	for _, path := range v.files {
		lines, err := file.Lines(path)
		if err != nil {
			return nil, err
		}
		systems = append(systems, eval.System{Name: path, Outputs: lines})
	}
	return systems, nil
}

func (v *evaluation) systems(ctx context.Context, sources []string) (systems []eval.System, err error) {
	if v.files != nil {
		return v.readSystems()
	}
	call, err := v.caller(ctx)
	if err != nil {
		return nil, err
	}
	variants := []variant{{"ambimt", call, v.options}}
	if variants[0].options.Without = nil; v.options.Without != nil {
		variants = append(variants, variant{"without " + strings.Join(v.options.Without, ","), call, v.options})
	}
	return translateEach(sources, variants...)
}
