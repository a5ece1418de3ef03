package main

import (
	"encoding/json"
	"fmt"
	"runtime/debug"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/ambimt/ambimt/engine"
	"github.com/ambimt/ambimt/internal/network"
)

func (s setup) network() (engine.Network, error) {
	from, err := s.source("en")
	if err != nil {
		return engine.Network{}, err
	}
	e, err := engine.Open(s.config)
	if err != nil {
		return engine.Network{}, err
	}
	return e.Network(from)
}

// decode prints the network's greedy output for each input.
func decode(c *cobra.Command, n engine.Network, inputs []*network.Input, longest int) error {
	found, err := n.Decode(c.Context(), inputs, 0, longest, 1, 0)
	encoder := json.NewEncoder(c.OutOrStdout())
	for i := 0; i < len(found) && err == nil; i++ {
		h := found[i]
		err = encoder.Encode(map[string]any{"input": inputs[i].IDs, "output": h.Pieces, "log_probs": h.LogProbs, "text": strings.TrimSpace(n.Vocabulary.Join(h.Pieces))})
	}
	return err
}

func readInputs(n engine.Network, lines []string) (inputs []*network.Input, err error) {
	inputs = make([]*network.Input, len(lines))
	for i := 0; i < len(lines) && err == nil; i++ {
		inputs[i], err = n.Input(lines[i])
	}
	return inputs, err
}

func benchCommand() *cobra.Command {
	var s setup
	var pieces, beam, batch int
	c := &cobra.Command{
		Use:   "bench",
		Short: "Time the network and the search alone, with the output's length forced",
		Long: "Time the network and the search alone, with the output's length forced.\n" +
			"Each line of standard input is a job of tab-separated sentences, and gets a line with its milliseconds.",
		Args: cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error {
			debug.SetGCPercent(engine.GCPercent)
			n, err := s.network()
			if err != nil {
				return err
			}
			return engine.Lines(c.InOrStdin(), func(jobs, _ []string) error {
				for _, job := range jobs {
					start := time.Now()
					inputs, err := readInputs(n, strings.Split(job, "\t"))
					if err == nil {
						_, err = n.Decode(c.Context(), inputs, pieces, pieces, beam, batch)
					}
					if err == nil {
						_, err = fmt.Fprintf(c.OutOrStdout(), "%.3f\n", time.Since(start).Seconds()*1000)
					}
					if err != nil {
						return err
					}
				}
				return nil
			})
		},
	}
	s.engineFlags(c)
	c.Flags().IntVar(&pieces, "pieces", 25, "pieces of each output")
	c.Flags().IntVar(&beam, "beam", engine.DefaultBeam, "width of the search")
	c.Flags().IntVar(&batch, "batch", 0, "sentences in a batch (default: as in translation)")
	return c
}
