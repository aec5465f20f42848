//go:build gpu && cgo

package gpu

import (
	"cmp"
	"context"

	"github.com/topolearn/topolearn/gpu/internal/driver"
)

// launchRows caps the rows of one launch. That bounds scratch memory, and the
// time for which a step ignores its context and holds up a display.
const launchRows = 1 << 16

// inLaunches queues work for the rows, launchRows at a time, and waits for each
// part. It stops at a failure, or when the context ends.
func inLaunches(ctx context.Context, q *driver.Queue, rows int, launch func(first, end int)) error {
	for first := 0; ; first += launchRows {
		if err := cmp.Or(q.Wait(), ctx.Err()); err != nil || first >= rows {
			return err
		}
		launch(first, min(rows, first+launchRows))
	}
}
