package backend

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
)

// ErrUnsupported marks work that a backend cannot do, though nothing is wrong
// with it or with the work. The "auto" device then uses the CPU, with no warning.
var ErrUnsupported = errors.New("not supported by this device")

// Capabilities is what a backend says of itself. A zero field takes its default.
type Capabilities struct {
	// Threads is how many goroutines a model may use for its work on the host,
	// such as preparing rows. The default is one for each core.
	Threads int
	// Kernels names the CPU kernels for that work, as cpu.Options does. The
	// default is "auto", the fastest.
	Kernels string
	// Losses lists what a simplicial session can minimise. The default is CrossEntropy alone.
	Losses []Loss
	// WeighsRows says that a simplicial session heeds its spec's RowWeights.
	WeighsRows bool
	// MeasuresMaps says that a map session heeds its spec's Measure, Weighted and Sparse.
	MeasuresMaps bool
}

// CheckLoss returns ErrUnsupported for a loss that is not among the Losses.
func (c Capabilities) CheckLoss(loss Loss) error {
	if !slices.Contains(c.Losses, loss) {
		return fmt.Errorf("loss %d is %w", loss, ErrUnsupported)
	}
	return nil
}

// Capable is a Backend that states its capabilities. A backend that wraps
// another should pass them on.
type Capable interface {
	Capabilities() Capabilities
}

// CapabilitiesOf returns a backend's capabilities, with the defaults filled in.
// A nil backend stands for the default CPU.
func CapabilitiesOf(device Backend) Capabilities {
	var c Capabilities
	if capable, ok := device.(Capable); ok {
		c = capable.Capabilities()
	}
	if c.Threads <= 0 {
		c.Threads = runtime.GOMAXPROCS(0)
	}
	if c.Kernels == "" {
		c.Kernels = "auto"
	}
	if c.Losses == nil {
		c.Losses = []Loss{CrossEntropy}
	}
	return c
}
