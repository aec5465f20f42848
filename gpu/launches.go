//go:build gpu && cgo

package gpu

import (
	"errors"

	"github.com/topolearn/topolearn/gpu/internal/driver"
)

// kernelNames lists every kernel of kernels/module.cu.
func kernelNames() []string {
	names := []string{
		"pack_rows", "pack_prototypes", "bias_prototypes", "find_candidates", "join_candidates", "choose_winners",
		"claim_cells", "move_rows", "add_changes",
		"read_sums", "spread_axis", "spread_stencil", "add_groups", "move_prototypes",
		"sparse_product", "row_gradients", "step_weights", "fold_losses",
		"target_gradients", "pack_points", "pack_queries", "screen_neighbours", "choose_neighbours", "add_outer_products",
	}
	for _, t := range tiles {
		names = append(names, screenKernel(bytesForm, t), screenKernel(halvesForm, t))
	}
	return names
}

// launchRows caps the rows of one launch. That bounds scratch memory, and the
// time for which a step ignores its context and holds up a display.
const launchRows = 1 << 18

// teamThreads is the threads that share a row or a unit in the kernels.
const teamThreads = 8

func teamBlocks(teams int) int { return driver.Blocks(teams * teamThreads) }

func ceilDiv(n, size int) int { return (n + size - 1) / size }

func roundUp(n, size int) int { return ceilDiv(n, size) * size }

// withRoom repeats a step for as long as it runs out of memory and shrink can
// make more room. The step must be safe to repeat after a refused allocation.
func withRoom(shrink func() bool, step func() error) error {
	for {
		if err := step(); !errors.Is(err, driver.ErrOutOfMemory) || !shrink() {
			return err
		}
	}
}

// abandon frees a session that failed to open.
func abandon(session interface{ Close() error }, err error) error {
	return errors.Join(err, session.Close())
}

// optionalRange cuts a slice that may have been left out.
func optionalRange[T any](values []T, first, end int) []T {
	if values == nil {
		return nil
	}
	return values[first:end]
}
