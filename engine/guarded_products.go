package engine

import (
	"context"

	"github.com/topolearn/topolearn/engine/backend"
)

// AddOuterProducts implements backend.Multiplier. A card that fails leaves the totals as they were.
func (a *automatic) AddOuterProducts(ctx context.Context, p backend.OuterProducts) error {
	if err := p.Check(); err != nil {
		return err
	}
	if card, ok := a.cardFor(secondsSavedOnProducts(p, a.Threads())).(backend.Multiplier); ok {
		if err := card.AddOuterProducts(ctx, p); !a.leavesCard(ctx, err) {
			return err
		}
	}
	return a.Backend.AddOuterProducts(ctx, p)
}

// secondsSavedOnProducts estimates how much sooner an open card would finish all the calls than the CPU.
func secondsSavedOnProducts(p backend.OuterProducts, threads int) float64 {
	const (
		// These count multiplications, on one thread and on a card with slow float64.
		workASecond, cardWorkASecond = 1e10, 1e11
		// callSeconds is for a call's allocations.
		callSeconds = 2e-3
	)
	if p.Threads > 0 {
		threads = min(threads, p.Threads)
	}
	work := float64(p.Terms()) * float64(len(p.Totals))
	if p.Right == nil {
		work /= 2
	}
	copied := 8 * float64(len(p.Left)+len(p.Right)+2*len(p.Totals))
	onCPU := work / workASecond / float64(threads)
	onCard := callSeconds + copied/copiedBytesASecond + work/cardWorkASecond
	return float64(max(1, p.Calls)) * (onCPU - onCard)
}
