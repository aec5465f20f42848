package cpu

import (
	"cmp"
	"context"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/parallel"
	"github.com/topolearn/topolearn/internal/simd"
)

const (
	// A task takes a band of the totals' rows. Below the diagonal, a wider one would waste more.
	productBand = 32
	// A band's factors for stripTerms fit the first-level cache, and one side's
	// for passTerms stay in the outer caches while the bands go by.
	stripTerms, passTerms = 64, 256
)

// AddOuterProducts implements backend.Multiplier.
func (b *Backend) AddOuterProducts(ctx context.Context, p backend.OuterProducts) error {
	if err := cmp.Or(ctx.Err(), p.Check()); err != nil {
		return err
	}
	threads := min(b.threads, cmp.Or(p.Threads, b.threads))
	for pass := 0; pass < p.Terms(); pass += passTerms {
		err := parallel.Blocks(ctx, threads, p.Rows, productBand, func(_, top, bottom int) {
			b.addBand(p, top, bottom, pass, min(p.Terms(), pass+passTerms))
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// addBand adds the terms from first up to end to the rows from top up to bottom.
func (b *Backend) addBand(p backend.OuterProducts, top, bottom, first, end int) {
	totals := simd.Block{Values: p.Totals, Rows: p.Rows, Columns: p.Columns, Stride: p.Columns}
	right := simd.Block{Values: p.Right, Rows: p.Terms(), Columns: p.Columns, Stride: p.Columns}
	firstColumn := 0
	if p.Right == nil {
		right.Values = p.Left
		firstColumn = top
	}
	var room [productBand * stripTerms]float64
	for ; first < end; first += stripTerms {
		left := simd.Block{Values: room[:], Rows: bottom - top, Columns: min(stripTerms, end-first), Stride: stripTerms}
		for term := range left.Columns {
			weight := 1.0
			if p.Weights != nil {
				weight = p.Weights[first+term]
			}
			for i, value := range p.Left[(first+term)*p.Rows:][top:bottom] {
				room[i*stripTerms+term] = value * weight
			}
		}
		b.kernels.AddProduct(totals.Part(top, firstColumn, left.Rows, p.Columns), left, right.Part(first, firstColumn, left.Columns, p.Columns))
	}
}
