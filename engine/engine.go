// Package engine is ambimt's Go API. The C library and the command line are built on it.
//
// Every call takes a batch of texts and returns a result for each. A text that cannot be handled
// gets a result with an Error, and does not fail the others.
package engine

import (
	"cmp"
	"os"
	"runtime"

	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/glossary"
	"github.com/ambimt/ambimt/internal/model"
	"github.com/ambimt/ambimt/internal/pipeline"
	"github.com/ambimt/ambimt/kernels"
)

// Version is the version of the library.
const Version = "0.1.0"

// Limits on a call.
const (
	MaxItemBytes  = 64 << 20
	MaxBatchBytes = 256 << 20
	MaxBatchItems = 1 << 20
	MaxThreads    = 1024
)

// GCPercent is the setting of Go's collector in the library and the command line. Most of the
// heap is weights, which cost nothing to scan, so collecting early is cheap and keeps memory flat.
const GCPercent = 15

// Engine is a model and the threads that run it. It is safe for concurrent use, and needs no closing.
type Engine struct {
	pipeline *pipeline.Pipeline
	glossary *glossary.Glossary
	isa      kernels.ISA
}

// Open returns an engine. The parts of the model load when they are first used.
func Open(config Config) (*Engine, error) {
	if config.Threads < 0 || config.Threads > MaxThreads {
		return nil, invalid("threads must be from 1 to %d, or 0 for every core", MaxThreads)
	}
	isa, err := kernels.Choose(cmp.Or(config.ISA, os.Getenv("AMBIMT_ISA")))
	if err != nil {
		return nil, fault.New(fault.Unsupported, "%v", err)
	}
	m, err := model.Open(config.Model)
	if err != nil {
		return nil, err
	}
	e := &Engine{pipeline: pipeline.New(m, isa, cmp.Or(config.Threads, runtime.GOMAXPROCS(0))), isa: isa}
	if config.Glossary != "" {
		if e.glossary, err = glossary.Load(config.Glossary); err != nil {
			return nil, err
		}
	}
	return e, nil
}

// ISA names the instruction set that the engine's kernels use.
func (e *Engine) ISA() string { return e.isa.Name }

func checkBatch(texts []string) error {
	total := 0
	for _, s := range texts {
		if len(s) <= MaxItemBytes { // A longer one is refused by itself.
			total += len(s)
		}
	}
	return CheckBatchSize(len(texts), total)
}

// CheckBatchSize refuses a batch that is past the limits.
func CheckBatchSize(items, bytes int) error {
	if items > MaxBatchItems || bytes > MaxBatchBytes {
		return fault.New(fault.TooLarge, "the batch is past the limit of %d items or %d MiB; pass it in parts", MaxBatchItems, MaxBatchBytes>>20)
	}
	return nil
}

// CheckItemSize refuses an item that is past the limit.
func CheckItemSize(bytes int) error {
	if bytes > MaxItemBytes {
		return fault.New(fault.TooLarge, "the text has %d bytes, past the limit of %d MiB; pass it in parts", bytes, MaxItemBytes>>20)
	}
	return nil
}
