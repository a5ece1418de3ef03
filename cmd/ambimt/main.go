// Command ambimt translates between Japanese and English, offline.
package main

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/ambimt/ambimt/engine"
)

func rootCommand() *cobra.Command {
	root := &cobra.Command{Use: "ambimt", Short: "Translate between Japanese and English, offline", Version: engine.Version, SilenceUsage: true, SilenceErrors: true}
	root.AddCommand(translateCommand(), tokenizeCommand(), sensesCommand(), normalizeCommand(), lexiconCommand(), modelsCommand(), benchCommand(), namesCommand(), scoreCommand(), streamCommand(), evalCommand(), trainCommand())
	return root
}

func main() {
	if err := rootCommand().ExecuteContext(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, "ambimt:", err)
		os.Exit(1)
	}
}
