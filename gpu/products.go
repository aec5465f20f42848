//go:build gpu && cgo

package gpu

import (
	"cmp"
	"context"
	"errors"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/gpu/internal/driver"
)

const (
	// productSide is that of the square of totals that a block takes.
	productSide = 64
	// launchProducts caps a launch's multiplications, and so the time for which it
	// ignores its context and holds up a display.
	launchProducts = 1 << 33
)

// AddOuterProducts implements backend.Multiplier, on the first card. Products that
// do not fit there get a notice and backend.ErrUnsupported.
func (b *Backend) AddOuterProducts(ctx context.Context, p backend.OuterProducts) error {
	if err := cmp.Or(ctx.Err(), p.Check()); err != nil {
		return err
	}
	c := b.cards[0]
	q := c.device.NewQueue()
	totals, err := sumOuterProducts(ctx, q, p, min(c.launchRows, max(1, launchProducts/len(p.Totals))))
	if errors.Is(err, driver.ErrOutOfMemory) {
		err = c.decline("some large products", "is short of memory")
	}
	if err := cmp.Or(err, q.Close()); err != nil {
		return err
	}
	copy(p.Totals, totals)
	return nil
}

// sumOuterProducts returns the new totals apart, so that a card which fails spoils nothing.
func sumOuterProducts(ctx context.Context, q *driver.Queue, p backend.OuterProducts, launchTerms int) ([]float64, error) {
	var left, right, weights, totals driver.Buffer[float64]
	symmetric := p.Right == nil
	second := &right
	if symmetric {
		second = &left
	}
	totals.Set(q, p.Totals)
	for first := 0; first < p.Terms() && !q.Failed() && ctx.Err() == nil; first += launchTerms {
		end := min(p.Terms(), first+launchTerms)
		left.Set(q, p.Left[first*p.Rows:end*p.Rows])
		right.Set(q, optionalRange(p.Right, first*p.Columns, end*p.Columns))
		weights.Set(q, optionalRange(p.Weights, first, end))
		q.Launch("add_outer_products", ceilDiv(p.Rows, productSide)*ceilDiv(p.Columns, productSide),
			&left, second, &weights, end-first, p.Rows, p.Columns, symmetric, &totals)
	}
	sums := make([]float64, len(p.Totals))
	totals.Read(q, sums)
	return sums, cmp.Or(q.Wait(), ctx.Err())
}
