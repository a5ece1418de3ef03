package main

import (
	"os"

	"github.com/spf13/cobra"
)

func main() {
	c := &cobra.Command{}
	c.AddCommand(trainCommand())
	if c.Execute() != nil {
		os.Exit(1)
	}
}
