// Package engine opens a device by the name that a user gives it. Models take
// the result as their Config.Backend:
//
//	device, err := engine.Open("auto", engine.Options{})
//	if err != nil {
//		return err
//	}
//	defer device.Close()
//
// The models themselves are in the packages below this one, and use the CPU
// when they are given no device. Cards are open only to a program that was
// built with CUDA support, as `make build-cuda` does; see docs/gpu.md.
package engine
