package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ambimt/ambimt/engine"
	"github.com/ambimt/ambimt/internal/eval"
	"github.com/ambimt/ambimt/internal/marian"
)

func modelsCommand() *cobra.Command {
	store := func() marian.Store { return marian.NewStore(downloadBar()) }
	info := func(c *cobra.Command, args []string) error {
		m, err := store().Info(args[0])
		if err != nil {
			return err
		}
		return eval.PrintTable(c.OutOrStdout(), []string{"name\t" + m.Name, "directions\t" + strings.Join(m.Directions, ", "), "size\t" + m.Megabytes(),
			"licence\t" + m.Licence, "file\t" + m.Path, "record\t" + m.Record})
	}
	list := &cobra.Command{Use: "list", Short: "List the built-in bundles, the imported models and known ones on the hub", Args: cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error {
			all, err := store().List()
			lines := []string{"name\tdirections\tsize\tlicence\twhere"}
			for _, m := range all {
				lines = append(lines, strings.Join([]string{m.Name, strings.Join(m.Directions, ", "), m.Megabytes(), m.Licence, m.Path}, "\t"))
			}
			if err != nil {
				return err
			}
			return eval.PrintTable(c.OutOrStdout(), lines)
		}}
	var to, output string
	add := &cobra.Command{Use: "add HUB_ID|FOLDER", Short: "Import a Marian model, or import it again", Args: cobra.ExactArgs(1),
		RunE: func(c *cobra.Command, args []string) error {
			path, err := store().Add(c.Context(), args[0], to, output)
			if err != nil {
				return err
			}
			return info(c, []string{path})
		}}
	add.Flags().StringVar(&to, "to", "", "en or ja, for a model that does not say what it translates into")
	add.Flags().StringVarP(&output, "output", "o", "", "write the bundle here, and not into the cache")
	remove := &cobra.Command{Use: "remove HUB_ID|FOLDER", Short: "Remove an imported model from the cache", Args: cobra.ExactArgs(1),
		RunE: func(c *cobra.Command, args []string) error { return store().Remove(c.Context(), args[0]) }}
	c := &cobra.Command{Use: "models", Short: "Import and manage larger models"}
	c.AddCommand(list, add, remove, modelDecodeCommand(),
		&cobra.Command{Use: "info NAME|FOLDER|BUNDLE", Short: "Show a model's size, licence and origin", Args: cobra.ExactArgs(1), RunE: info})
	return c
}

func modelDecodeCommand() *cobra.Command {
	var s setup
	var longest int
	c := &cobra.Command{Use: "decode", Short: "Print the bare network's greedy ids for each line of standard input, to compare with another engine", Args: cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error {
			n, err := s.network()
			if err != nil {
				return err
			}
			return engine.Lines(c.InOrStdin(), func(lines, _ []string) error {
				inputs, err := readInputs(n, lines)
				if err != nil {
					return fmt.Errorf("a line cannot be decoded: %w", err)
				}
				return decode(c, n, inputs, longest)
			})
		}}
	s.engineFlags(c)
	c.Flags().IntVar(&longest, "pieces", 120, "the most pieces of an output")
	return c
}
