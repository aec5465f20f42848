//go:build !amd64

package simd

func processorKernels() []*Kernels { return nil }
