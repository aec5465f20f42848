// Package products gives large float64 products to a backend, and the rest to the CPU.
package products

import (
	"context"
	"errors"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/parallel"
	"github.com/topolearn/topolearn/internal/simd"
)

// Sending a product costs more than taking it on the host if it has fewer
// multiplications than leastWork, or if a side is so short that few use each value.
const leastWork, leastSide = 1 << 24, 64

// Add gives the same bits on any device, which may be nil.
func Add(ctx context.Context, device backend.Backend, p backend.OuterProducts) error {
	multiplier, ok := device.(backend.Multiplier)
	if ok && min(p.Rows, p.Columns, p.Terms()) >= leastSide && p.Terms() >= leastWork/len(p.Totals) {
		if err := multiplier.AddOuterProducts(ctx, p); !errors.Is(err, backend.ErrUnsupported) {
			return err
		}
	}
	host, err := cpu.New(cpu.Options{Threads: parallel.Threads(device), Kernels: simd.For(device).Name})
	if err != nil {
		return err
	}
	return host.AddOuterProducts(ctx, p)
}
