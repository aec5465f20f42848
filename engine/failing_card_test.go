package engine_test

import (
	"context"
	"errors"
	"testing"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine"
	"github.com/topolearn/topolearn/engine/backend"
)

var errCardBroke = errors.New("the card broke")

// failingCard is the CPU under another name, until it breaks for good. A call
// that fails has still done its work, and spoils the results that it returns.
type failingCard struct {
	// breaksAt counts calls from 1; 0 is never.
	breaksAt, calls int
	starts, open    int
	warnings        []string
}

// auto returns "auto" on a machine that has this card.
func (c *failingCard) auto(t *testing.T, threads int, prefersCard bool) backend.Backend {
	host, err := cpu.New(cpu.Options{Threads: threads})
	must(t, err)
	start := func() (backend.Backend, error) {
		c.starts++
		return c, nil
	}
	return engine.NewAuto(host, prefersCard, start, func(text string) { c.warnings = append(c.warnings, text) })
}

func (c *failingCard) broken() bool { return c.breaksAt > 0 && c.calls >= c.breaksAt }

// after counts a call that gave an error, or none.
func (c *failingCard) after(err error) error {
	c.calls++
	if c.broken() {
		return errCardBroke
	}
	return err
}

func spoil[T int32 | float32 | float64](c *failingCard, results []T, err error) error {
	err = c.after(err)
	for i := 0; c.broken() && i < len(results); i++ {
		results[i] = -7
	}
	return err
}

func (*failingCard) Name() string { return "cuda:0" }

func (c *failingCard) Close() error { return c.after(nil) }

func (c *failingCard) closeSession(err error) error {
	c.open--
	return c.after(err)
}

func (c *failingCard) OpenMap(ctx context.Context, spec backend.MapSpec) (backend.MapSession, error) {
	session, err := cpu.Default().OpenMap(ctx, spec)
	if err := c.after(err); err != nil {
		return nil, err
	}
	c.open++
	return failingMap{c, session}, nil
}

func (c *failingCard) OpenSimplicial(ctx context.Context, spec backend.SimplicialSpec) (backend.SimplicialSession, error) {
	session, err := cpu.Default().OpenSimplicial(ctx, spec)
	if err := c.after(err); err != nil {
		return nil, err
	}
	c.open++
	return failingNetwork{c, session}, nil
}

type failingMap struct {
	card    *failingCard
	session backend.MapSession
}

func (m failingMap) SetPrototypes(prototypes []float32) error {
	return m.card.after(m.session.SetPrototypes(prototypes))
}

func (m failingMap) Prototypes(dst []float32) error {
	return spoil(m.card, dst, m.session.Prototypes(dst))
}

func (m failingMap) Assign(ctx context.Context, search backend.Search) error {
	return spoil(m.card, search.Winners, m.session.Assign(ctx, search))
}

func (m failingMap) Accumulate(ctx context.Context, scope backend.Scope) (int, error) {
	moved, err := m.session.Accumulate(ctx, scope)
	if err := m.card.after(err); err != nil {
		return 0, err
	}
	return moved, nil
}

func (m failingMap) Sums() (backend.Sums, error) {
	sums, err := m.session.Sums()
	if err := m.card.after(err); err != nil {
		return backend.Sums{}, err
	}
	return sums, nil
}

func (m failingMap) Update(ctx context.Context, operator backend.Operator) (backend.Step, error) {
	step, err := m.session.Update(ctx, operator)
	return step, spoil(m.card, step.Shifts, err)
}

func (m failingMap) Close() error { return m.card.closeSession(m.session.Close()) }

type failingNetwork struct {
	card    *failingCard
	session backend.SimplicialSession
}

func (n failingNetwork) SetWeights(weights []float64) error {
	return n.card.after(n.session.SetWeights(weights))
}

func (n failingNetwork) Weights(dst []float64) error {
	return spoil(n.card, dst, n.session.Weights(dst))
}

func (n failingNetwork) Predict(ctx context.Context, logits []float64) error {
	return spoil(n.card, logits, n.session.Predict(ctx, logits))
}

func (n failingNetwork) Step(ctx context.Context, batches []int, rate float64) (float64, error) {
	loss, err := n.session.Step(ctx, batches, rate)
	if err := n.card.after(err); err != nil {
		return 0, err
	}
	return loss, nil
}

func (n failingNetwork) Close() error { return n.card.closeSession(n.session.Close()) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
