// Package gpu is the backend on NVIDIA cards. Most programs reach it through
// engine.Open, which also works in builds that have no CUDA:
//
//	device, err := gpu.Open(gpu.Options{})
//	defer device.Close()
//	model, err := stm.Fit(ctx, data, stm.Config{Backend: device})
//
// It needs cgo, the build tag gpu and the flags that `make build-cuda` sets;
// without them the package is empty. docs/gpu.md says how to build and test it.
//
// A session keeps its rows on the card if they fit, and streams them if not. Maps
// come out with the same bits as on the CPU: tensor cores and then a float32
// search narrow each row's candidates, the reference distance chooses among
// them, and sums are integers. Networks sum their gradients in a fixed order,
// without atomics.
package gpu
