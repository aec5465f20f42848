package engine

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/topolearn/topolearn/engine/backend"
)

// OpenNeighbours implements backend.NeighbourFinder.
func (a *automatic) OpenNeighbours(ctx context.Context, spec backend.NeighbourSpec) (backend.NeighbourSession, error) {
	if card, ok := a.cardFor(secondsSavedOnNeighbours(spec, a.Threads())).(backend.NeighbourFinder); ok {
		session, err := card.OpenNeighbours(ctx, spec)
		if err == nil {
			// The move to the CPU serves every later search, so no one search's context may end it.
			onCPU := sync.OnceValues(func() (backend.NeighbourSession, error) {
				return a.Backend.OpenNeighbours(context.WithoutCancel(ctx), spec)
			})
			return &guardedNeighbours{auto: a, onCard: session, onCPU: onCPU}, nil
		}
		if !a.leavesCard(ctx, err) {
			return nil, err
		}
	}
	return a.Backend.OpenNeighbours(ctx, spec)
}

// guardedNeighbours searches on a card until that fails, and then on the CPU. Unlike
// a guard it serves many goroutines, and it has no results to hand over.
type guardedNeighbours struct {
	auto     *automatic
	onCard   backend.NeighbourSession
	leftCard atomic.Bool
	// onCPU's session holds nothing that needs closing.
	onCPU func() (backend.NeighbourSession, error)
}

func (n *guardedNeighbours) Batch() int { return n.onCard.Batch() }

func (n *guardedNeighbours) Search(ctx context.Context, queries []*backend.Query) error {
	if !n.leftCard.Load() {
		if err := n.onCard.Search(ctx, queries); !n.auto.leavesCard(ctx, err) {
			return err
		}
		n.leftCard.Store(true)
	}
	host, err := n.onCPU()
	if err != nil {
		return err
	}
	return host.Search(ctx, queries)
}

func (n *guardedNeighbours) Close() error {
	n.auto.noteClosing(n.onCard.Close())
	return nil
}

// secondsSavedOnNeighbours estimates how much sooner an open card would finish than the CPU.
func secondsSavedOnNeighbours(spec backend.NeighbourSpec, threads int) float64 {
	const (
		// workASecond is one thread's queries x points x columns, as on MNIST at 50 components.
		workASecond = 4e10
		// querySeconds is a query's share of the driver's calls for a batch that is half full.
		querySeconds = 1e-6
	)
	queries := float64(spec.Queries)
	values := float64(len(spec.Points))
	copied := 8 * (values + 2*queries*float64(spec.Columns+spec.Most))
	onCPU := queries * values / workASecond / float64(threads)
	onCard := sessionSeconds + copied/copiedBytesASecond + queries*querySeconds
	return onCPU - onCard
}
