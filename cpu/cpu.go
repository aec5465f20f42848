package cpu

import (
	"fmt"
	"runtime"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/simd"
)

const mostThreads = 4096

// Options limits a Backend. The zero value uses all that the machine has.
type Options struct {
	// Threads is the number of goroutines that compute; 0 is one for each core.
	Threads int
	// Kernels is "avx512", "avx2", "neon" or "portable"; "" or "auto" takes the fastest.
	Kernels string
}

// Backend implements backend.Backend on goroutines.
type Backend struct {
	threads      int
	kernels      *simd.Kernels
	forcedSearch searchKind
}

// New returns a backend, or says why this machine cannot meet the options.
func New(options Options) (*Backend, error) {
	if options.Threads < 0 || options.Threads > mostThreads {
		return nil, fmt.Errorf("cannot use %d threads: give 1 to %d, or 0 for every core", options.Threads, mostThreads)
	}
	b := Default()
	if options.Threads > 0 {
		b.threads = options.Threads
	}
	var err error
	if b.kernels, err = simd.Named(options.Kernels); err != nil {
		return nil, err
	}
	return b, nil
}

// Default returns the backend with every core and the fastest kernels.
func Default() *Backend { return &Backend{threads: runtime.GOMAXPROCS(0), kernels: simd.Best()} }

// Name returns "cpu".
func (*Backend) Name() string { return "cpu" }

// Threads returns the number of goroutines that compute.
func (b *Backend) Threads() int { return b.threads }

// Kernels names the kernels in use.
func (b *Backend) Kernels() string { return b.kernels.Name }

// Capabilities implements backend.Capable.
func (b *Backend) Capabilities() backend.Capabilities {
	return backend.Capabilities{
		Threads: b.threads, Kernels: b.kernels.Name, Losses: []backend.Loss{backend.CrossEntropy, backend.SquaredError},
		WeighsRows: true, MeasuresMaps: true,
	}
}

// Close does nothing: the backend holds no resource.
func (*Backend) Close() error { return nil }
