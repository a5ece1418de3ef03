// Package onnx runs the network on ONNX Runtime, which it loads when it is first asked for. Its
// graphs come from the same layers that drive the kernels.
package onnx

import (
	"cmp"
	"errors"
	"os"
	"runtime"
	"sync"

	ort "github.com/yalue/onnxruntime_go"

	"github.com/ambimt/ambimt/internal/fault"
	"github.com/ambimt/ambimt/internal/network"
)

// Precision is the type of a graph's products.
type Precision int

// The precisions, in the order of their names. Int8 is ONNX Runtime's dynamic quantisation, on a CPU.
const (
	FP32 Precision = iota
	FP16
	Int8
)

// Precisions names them.
var Precisions = []string{"fp32", "fp16", "int8"}

// Settings choose the library, the device and the precision.
type Settings struct {
	Library   string
	CUDA      bool
	Precision Precision
}

var library struct {
	sync.Mutex
	path string // Of the one that is loaded. A process has room for only one.
}

func load(path string) error {
	library.Lock()
	defer library.Unlock()
	if library.path != "" && path != "" && path != library.path {
		return fault.New(fault.Unsupported, "this process has ONNX Runtime from %s, and cannot load %s too", library.path, path)
	} else if library.path != "" {
		return nil
	}
	path = cmp.Or(path, "libonnxruntime.so")
	ort.SetSharedLibraryPath(path)
	// Microsoft's builds read this as they start; the call that turns telemetry off comes too late.
	err := os.Setenv("ORT_DISABLE_TELEMETRY", "1")
	if err == nil {
		err = ort.InitializeEnvironment(ort.WithLogLevelFatal())
	}
	if err != nil {
		return fault.New(fault.Unsupported, "cannot load ONNX Runtime (%v); set AMBIMT_ONNXRUNTIME to libonnxruntime.so of version 1.31 or later", err)
	}
	if err := errors.Join(ort.DisableTelemetry(), openAPI(path)); err != nil {
		return failed(errors.Join(err, ort.DestroyEnvironment()))
	}
	library.path = path
	return nil
}

func failed(err error) error {
	if err == nil {
		return nil
	}
	return fault.New(fault.Internal, "ONNX Runtime failed: %v", err)
}

// backend holds a session for each graph, which all its workers share.
type backend struct {
	Settings
	sessions sync.Map
}

// Open loads ONNX Runtime, and makes sure that it can run on the device.
func Open(settings Settings) (network.Backend, error) {
	if settings.CUDA && settings.Precision == Int8 {
		return network.Backend{}, fault.New(fault.Unsupported, "int8 runs only on a CPU; use fp16 or fp32 on cuda")
	}
	if err := load(settings.Library); err != nil {
		return network.Backend{}, err
	}
	b := &backend{Settings: settings}
	own := network.Backend{NewWorker: func() network.Worker { return newWorker(b) }, Rows: 64, Bytes: 8 << 10}
	if !settings.CUDA {
		return own, nil
	}
	var probe graph
	probe.output("y", typeFloat, probe.op("Relu", probe.input("x", typeFloat)))
	if _, err := b.newSession(&probe); err != nil {
		return own, fault.New(fault.Unsupported, "the cuda back end needs an NVIDIA GPU and a CUDA build of ONNX Runtime (%v); use the cpu back end without one", err)
	}
	own.Rows, own.Bytes = 1024, 64<<10
	return own, nil
}

type session struct {
	inner  *ort.DynamicAdvancedSession
	inputs []string
	cuda   bool
}

type sessionKey struct {
	network any
	graph   string
}

func (b *backend) session(key sessionKey, build func() *graph) (*session, error) {
	once, _ := b.sessions.LoadOrStore(key, sync.OnceValues(func() (*session, error) { return b.newSession(build()) }))
	s, err := once.(func() (*session, error))()
	return s, failed(err)
}

// newSession gives a run one thread, since each of the engine's threads has a batch of its own.
func (b *backend) newSession(g *graph) (s *session, err error) {
	options, err := ort.NewSessionOptions()
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, options.Destroy()) }()
	err = errors.Join(options.SetIntraOpNumThreads(1), options.SetInterOpNumThreads(1), options.SetMemPattern(false), options.SetLogSeverityLevel(ort.LoggingLevelFatal))
	if err == nil && b.CUDA {
		var cuda *ort.CUDAProviderOptions
		if cuda, err = ort.NewCUDAProviderOptions(); err == nil {
			err = errors.Join(options.AppendExecutionProviderCUDA(cuda), cuda.Destroy())
		}
	}
	if err != nil {
		return nil, err
	}
	s = &session{inputs: g.inputs, cuda: b.CUDA}
	if s.inner, err = ort.NewDynamicAdvancedSessionWithONNXData(g.model(), nil, nil, options); err != nil {
		return nil, err
	}
	runtime.AddCleanup(s, func(inner *ort.DynamicAdvancedSession) { _ = inner.Destroy() }, s.inner)
	return s, nil
}
