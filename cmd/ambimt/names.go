package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ambimt/ambimt/engine"
	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/text"
)

func namesCommand() *cobra.Command {
	var l lineCommand
	var substitute bool
	var plans string
	c := l.command("names", "Find and spell names, or swap them for stand-ins around another translator", func(e *engine.Engine) work {
		switch {
		case plans != "":
			return l.restore(e, plans)
		case substitute:
			return l.byLine(e, (*engine.Engine).SubstituteNames, resultText)
		}
		return l.byLine(e, (*engine.Engine).SubstituteNames, listNames)
	})
	l.translationFlags(c)
	f := c.Flags()
	f.BoolVar(&substitute, "substitute", false, "print the text with stand-ins; --json also gives the plans")
	f.BoolVar(&l.options.AllNames, "all", false, "substitute common names too")
	f.StringVar(&plans, "restore", "", "the input is translations; swap their stand-ins back by this output of --substitute --json")
	c.MarkFlagsMutuallyExclusive("substitute", "restore")
	return c
}

func listNames(r engine.Result) string {
	var found []string
	for _, a := range r.Annotations {
		if a.Kind != text.Literal {
			found = append(found, fmt.Sprintf("%s %s=%s", a.Kind, a.Source, a.Target))
		}
	}
	return strings.Join(found, "\t")
}

// restore reads a plan for each line. A stand-in that was lost or doubled is reported on standard error.
func (l *lineCommand) restore(e *engine.Engine, path string) work {
	return func(ctx context.Context, in io.Reader, out io.Writer, progress func(int)) error {
		f, err := os.Open(path)
		if err != nil {
			return err
		}
		defer func() { _ = f.Close() }() // It was only read.
		plans, number := json.NewDecoder(f), 0
		err = l.byLine(e, func(e *engine.Engine, ctx context.Context, lines []string, options engine.Options) ([]engine.Result, error) {
			for range lines {
				var substituted engine.Result
				if err := plans.Decode(&substituted); err != nil || substituted.Plan == nil {
					return nil, fault.New(fault.InvalidArgument, "%s has no plan for line %d; it must be the output of names --substitute --json for the same lines", path, number+len(options.Plans)+1)
				}
				options.Plans = append(options.Plans, *substituted.Plan)
			}
			results, err := e.Restore(ctx, lines, options)
			for _, r := range results {
				number++
				for _, p := range r.Problems {
					fmt.Fprintf(os.Stderr, "ambimt: line %d: the translator %s %s (%s)\n", number, p.Kind, p.Source, p.Target)
				}
			}
			return results, err
		}, resultText)(ctx, in, out, progress)
		if err == nil && plans.More() {
			return fault.New(fault.InvalidArgument, "%s has more plans than the input has lines (%d); the translator may have joined or dropped some", path, number)
		}
		return err
	}
}
