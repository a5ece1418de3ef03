package train

import (
	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/network"
)

// Inputs returns the very input that Feed gives PyTorch for each of f.Pairs.
func Inputs(f Feeding) (inputs []*network.Input, err error) {
	m, err := f.maker()
	for i := 0; err == nil && i < len(m.data.Pairs); i++ {
		e, ok := m.example(m.data.Pairs[i])
		if inputs = append(inputs, e.Input); !ok {
			err = fault.New(fault.TooLarge, "pair %d is too long for the network", i+1)
		}
	}
	return inputs, err
}
