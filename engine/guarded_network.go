package engine

import (
	"context"
	"errors"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/buffer"
)

// guardedNetwork is a network's session on a card, which moves to the CPU if the
// card fails. The host keeps the weights after every Step.
type guardedNetwork struct {
	auto *automatic
	spec backend.SimplicialSpec
	// session is the card's while onCard, and then the CPU's.
	session backend.SimplicialSession
	onCard  bool
	// stranded says that the card has failed, and the move to the CPU is still to be made.
	stranded bool

	// weights is the card's last good result, and arriving has room for the next.
	weights, arriving []float64
}

func (a *automatic) openGuardedNetwork(ctx context.Context, card backend.Backend, spec backend.SimplicialSpec) (backend.SimplicialSession, error) {
	session, err := card.OpenSimplicial(ctx, spec)
	if a.leavesCard(ctx, err) {
		return a.Backend.OpenSimplicial(ctx, spec)
	}
	if err != nil {
		return nil, err
	}
	return &guardedNetwork{auto: a, spec: spec, session: session, onCard: true}, nil
}

// do takes a step, and takes it again on the CPU if the card fails in it.
func (n *guardedNetwork) do(ctx context.Context, step func() error) error {
	if !n.stranded {
		err := step()
		if !n.onCard || !n.auto.leavesCard(ctx, err) {
			return err
		}
		n.stranded = true
	}
	if err := n.moveToCPU(ctx); err != nil {
		return err
	}
	return step()
}

// moveToCPU gives a new session the weights that the card had before it failed.
func (n *guardedNetwork) moveToCPU(ctx context.Context) error {
	host, err := n.auto.Backend.OpenSimplicial(ctx, n.spec)
	if err != nil {
		return err
	}
	if n.weights != nil {
		if err := host.SetWeights(n.weights); err != nil {
			return errors.Join(err, host.Close())
		}
	}
	n.auto.noteClosing(n.session.Close())
	*n = guardedNetwork{session: host}
	return nil
}

func (n *guardedNetwork) SetWeights(weights []float64) error {
	err := n.do(context.Background(), func() error { return n.session.SetWeights(weights) })
	if err == nil && n.onCard {
		n.weights = slices.Clone(weights)
	}
	return err
}

func (n *guardedNetwork) Weights(dst []float64) error {
	// The session words the error for weights that are unset, or do not fit.
	if n.weights == nil || len(dst) != len(n.weights) {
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

func (n *guardedNetwork) Close() error {
	if !n.onCard {
		return n.session.Close()
	}
	n.auto.noteClosing(n.session.Close())
	return nil
}
