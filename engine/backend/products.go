package backend

import (
	"context"
	"fmt"
)

// Multiplier is a Backend that can take large float64 products. A model takes them
// on the CPU if its backend is not one, or if a call returns ErrUnsupported.
type Multiplier interface {
	// AddOuterProducts changes nothing but the totals. If it fails for any reason
	// but the end of its context, it leaves them as they were.
	AddOuterProducts(ctx context.Context, products OuterProducts) error
}

// OuterProducts adds Leftᵀ·Right to Totals, a term at a time. Every backend returns
// the same bits, because the terms go in order and no operation is fused:
//
//	Totals[i][j] += (Left[term][i] * Weights[term]) * Right[term][j]
type OuterProducts struct {
	// Totals is Rows x Columns, each at least 1.
	Totals        []float64
	Rows, Columns int
	// Left holds Rows values for each term, and Right holds Columns. A nil Right
	// stands for Left. Only the upper triangle of Totals is then defined, its
	// diagonal included, and the other cells may change.
	Left, Right []float64
	// Weights, if set, holds one for each term.
	Weights []float64
	// Threads caps the goroutines that compute on the host; 0 is the backend's own number.
	Threads int
	// Calls is about how many of this size will be made; 0 is one. It only helps to choose a device.
	Calls int
}

// Terms returns the number of outer products.
func (p OuterProducts) Terms() int { return len(p.Left) / p.Rows }

// Check returns an error if the lengths do not agree.
func (p OuterProducts) Check() error {
	if p.Rows < 1 || p.Columns < 1 || len(p.Totals) != p.Rows*p.Columns {
		return fmt.Errorf("cannot take %d totals as %d rows of %d", len(p.Totals), p.Rows, p.Columns)
	}
	right := p.Right
	if right == nil {
		right = p.Left
	}
	terms := p.Terms()
	if len(p.Left) != terms*p.Rows || len(right) != terms*p.Columns || p.Right == nil && p.Rows != p.Columns {
		return fmt.Errorf("factors of %d and %d values do not multiply to %d rows of %d", len(p.Left), len(right), p.Rows, p.Columns)
	}
	if p.Weights != nil && len(p.Weights) != terms {
		return fmt.Errorf("%d terms cannot take %d weights", terms, len(p.Weights))
	}
	return nil
}
