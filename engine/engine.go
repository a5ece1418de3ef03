// Package engine is ambimt's Go API. The C library and the command line are built on it.
//
// Every call takes a batch of texts and returns a result for each. A text that cannot be handled
// gets a result with an Error, and does not fail the others.
package engine

import (
	"cmp"
	"context"
	"errors"
	"runtime"

	"github.com/ambimt/ambimt/internal/environment"
	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/glossary"
	"github.com/ambimt/ambimt/internal/marian"
	"github.com/ambimt/ambimt/internal/model"
	"github.com/ambimt/ambimt/internal/network"
	"github.com/ambimt/ambimt/internal/network/backend/cpu"
	"github.com/ambimt/ambimt/internal/network/backend/onnx"
	"github.com/ambimt/ambimt/internal/pipeline"
	"github.com/ambimt/ambimt/kernels"
)

// Version is the version of the library.
const Version = "0.3.0"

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
	lexicons []*model.Senses
	isa      kernels.ISA
}

// Open returns an engine. The parts of the model load when they are first used.
func Open(config Config) (*Engine, error) {
	if config.Threads < 0 || config.Threads > MaxThreads {
		return nil, invalid("threads must be from 1 to %d, or 0 for every core", MaxThreads)
	}
	isa, err := kernels.Choose(cmp.Or(config.ISA, environment.Get("AMBIMT_ISA")))
	if err != nil {
		return nil, fault.New(fault.Unsupported, "%v", err)
	}
	backend, err := config.backend(isa)
	if err != nil {
		return nil, err
	}
	path, err := marian.NewStore(config.Downloading).Resolve(context.Background(), config.Model)
	if err != nil {
		return nil, err
	}
	m, err := model.Open(path)
	if err != nil {
		return nil, err
	}
	e := &Engine{pipeline: pipeline.New(m, isa, backend, cmp.Or(config.Threads, runtime.GOMAXPROCS(0))), isa: isa}
	if config.Lexicon != "" {
		own, err := m.OpenSenses(config.Lexicon)
		if err != nil {
			return nil, err
		} else if own.Unusable != nil {
			return nil, own.Unusable
		}
		e.lexicons = append(e.lexicons, own)
	}
	if config.Glossary != "" {
		if e.glossary, err = glossary.Load(config.Glossary); err != nil {
			return nil, err
		}
	}
	return e, nil
}

func (c Config) backend(isa kernels.ISA) (network.Backend, error) {
	backend, backendErr := oneOf("backend", c.Backend, "cpu", "onnx", "cuda")
	precision, precisionErr := oneOf("precision", c.Precision, onnx.Precisions...)
	switch err := errors.Join(backendErr, precisionErr); {
	case err != nil:
		return network.Backend{}, err
	case backend == 0 && c.Precision != "":
		return network.Backend{}, invalid("precision is for the onnx and cuda back ends; the kernels are always int8")
	case backend == 0:
		return cpu.Backend(isa), nil
	}
	settings := onnx.Settings{Library: cmp.Or(c.ONNXRuntime, environment.Get("AMBIMT_ONNXRUNTIME")), CUDA: backend == 2, Precision: onnx.Precision(precision)}
	if settings.CUDA && c.Precision == "" {
		settings.Precision = onnx.FP16
	}
	return onnx.Open(settings)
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
