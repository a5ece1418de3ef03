package train

import (
	"fmt"
	"io"
	"strings"

	"github.com/ambimt/ambimt/internal/network/backend/cpu"
	"github.com/ambimt/ambimt/internal/pipeline"
	"github.com/ambimt/ambimt/kernels"
)

// Decode writes a line for each of f.Pairs: the greedy output of the int8 network, with no
// shortlist and no guards, for the very input that Feed gives PyTorch.
func Decode(f Feeding, out io.Writer) error {
	const longest = 120
	m, err := f.maker()
	if err != nil {
		return err
	}
	opened, err := openWork(f.Work)
	if err != nil {
		return err
	}
	direction, err := opened.Direction[f.From]()
	worker := cpu.NewWorker(kernels.Available()[0])
	for i := 0; i < len(m.data.Pairs) && err == nil; i++ {
		output := ""
		if e, ok := m.example(m.data.Pairs[i]); ok {
			output = pipeline.Greedy(worker, m.Encoder, direction, e.Input, longest)
		}
		_, err = fmt.Fprintln(out, strings.TrimSpace(output))
	}
	return err
}
