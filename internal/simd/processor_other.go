//go:build !amd64 && !arm64

package simd

func processorKernels() []*Kernels { return nil }
