package onnx

import (
	"errors"
	"runtime"

	ort "github.com/yalue/onnxruntime_go"
)

// host makes a tensor over Go's memory.
type host func() (ort.Value, error)

func tensor[T float32 | int32 | int64](data []T, shape ...int) host {
	sizes := ort.Shape{int64(len(data))}
	if shape != nil {
		sizes = nil
	}
	for _, n := range shape {
		sizes = append(sizes, int64(n))
	}
	return func() (ort.Value, error) { return ort.NewTensor(sizes, data) }
}

// cache is the values that stay on the device from run to run, by the name of the input that reads them.
type cache map[string]onDevice

func (c cache) release() {
	for name, v := range c {
		v.release()
		delete(c, name)
	}
}

// run reads what the session needs of inputs and of the cache, and fills outputs. Each of kept is
// an output that stays on the device, and the input that it becomes.
func (s *session) run(inputs, outputs map[string]host, c cache, kept [][2]string) (err error) {
	defer runtime.KeepAlive(s)
	binding, err := s.inner.CreateIoBinding()
	if err != nil {
		return failed(err)
	}
	var made []ort.Value
	defer func() {
		err = errors.Join(err, binding.Destroy())
		for _, v := range made {
			err = errors.Join(err, v.Destroy())
		}
		err = failed(err)
	}()
	bind := func(to func(string, ort.Value) error, name string, h host) error {
		v, err := h()
		if err != nil {
			return err
		}
		made = append(made, v)
		return to(name, v)
	}
	for _, name := range s.inputs {
		if v, ok := c[name]; ok {
			err = errors.Join(err, bindInput(binding, name, v))
		} else {
			err = errors.Join(err, bind(binding.BindInput, name, inputs[name]))
		}
	}
	for _, names := range kept {
		err = errors.Join(err, bindToDevice(binding, names[0], s.cuda))
	}
	for name, h := range outputs {
		err = errors.Join(err, bind(binding.BindOutput, name, h))
	}
	if err != nil {
		return err
	} else if err := s.inner.RunWithBinding(binding); err != nil {
		return err
	}
	values, err := takeOutputs(binding, len(kept))
	for i := 0; i < len(values) && err == nil; i++ {
		if old, ok := c[kept[i][1]]; ok {
			old.release()
		}
		c[kept[i][1]] = values[i]
	}
	return err
}
