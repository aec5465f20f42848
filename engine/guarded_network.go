package engine

import (
	"context"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/buffer"
)

// guardedNetwork is a network's session under a guard.
type guardedNetwork struct {
	guard[backend.SimplicialSession]
	// weights is the card's last good result, and arriving has room for the next.
	weights, arriving []float64
}

func (a *automatic) guardNetwork(session backend.SimplicialSession, spec backend.SimplicialSpec) *guardedNetwork {
	n := new(guardedNetwork)
	open := func(ctx context.Context) (backend.SimplicialSession, error) {
		return a.Backend.OpenSimplicial(ctx, spec)
	}
	n.guard = guard[backend.SimplicialSession]{auto: a, session: session, onCard: true, openOnCPU: open, handOver: n.restore}
	return n
}

func (n *guardedNetwork) restore(_ context.Context, host backend.SimplicialSession) error {
	if n.weights == nil {
		return nil
	}
	return host.SetWeights(n.weights)
}

func (n *guardedNetwork) SetWeights(weights []float64) error {
	err := n.do(context.Background(), func() error { return n.session.SetWeights(weights) })
	if err == nil && n.onCard {
		n.weights = slices.Clone(weights)
	}
	return err
}

func (n *guardedNetwork) Weights(dst []float64) error {
	// The session reports weights that are unset, or a dst of the wrong length.
	if !n.onCard || n.weights == nil || len(dst) != len(n.weights) {
		return n.session.Weights(dst)
	}
	copy(dst, n.weights)
	return nil
}

func (n *guardedNetwork) Predict(ctx context.Context, logits []float64) error {
	return n.do(ctx, func() error { return n.session.Predict(ctx, logits) })
}

func (n *guardedNetwork) Step(ctx context.Context, batches []int, rate float64) (loss float64, err error) {
	err = n.do(ctx, func() (err error) {
		loss, err = n.session.Step(ctx, batches, rate)
		if err != nil || !n.onCard {
			return err
		}
		n.arriving = buffer.Resized(n.arriving, len(n.weights))
		if err := n.session.Weights(n.arriving); err != nil {
			return err
		}
		n.weights, n.arriving = n.arriving, n.weights
		return nil
	})
	return loss, err
}
