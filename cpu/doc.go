// Package cpu is the backend that every machine has. It searches on all cores
// with AVX-512, AVX2 or NEON kernels, chosen at run time, and with gonum elsewhere.
// Threads and kernels change the time that a model takes, never its bytes.
//
// Models use it when their Config names no backend, so it is only needed to
// limit them:
//
//	device, err := cpu.New(cpu.Options{Threads: 2})
package cpu
