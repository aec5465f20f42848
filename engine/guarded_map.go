package engine

import (
	"context"
	"errors"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
)

// guardedMap is a map's session on a card, which moves to the CPU if the card
// fails. A failed card gives nothing back, so the host keeps the prototypes after
// every step. The sums follow from those and the rows, to the bit, on any device.
type guardedMap struct {
	auto *automatic
	spec backend.MapSpec
	// session is the card's while onCard, and then the CPU's.
	session backend.MapSession
	onCard  bool
	// stranded says that the card has failed, and the move to the CPU is still to be made.
	stranded bool

	// prototypes is the card's last good result. It is replaced, never written to.
	prototypes []float32
	// summed is the Accumulate whose sums the card holds, or nil.
	summed *accumulation
}

type accumulation struct {
	prototypes []float32
	scope      backend.Scope
}

// sourceError marks an error that came from the rows, and only passed through the card.
type sourceError struct{ error }

func (e sourceError) Unwrap() error { return e.error }

type markedSource struct{ backend.Source }

func (s markedSource) Chunk(first int) (backend.Chunk, error) {
	chunk, err := s.Source.Chunk(first)
	if err != nil {
		return chunk, sourceError{err}
	}
	return chunk, nil
}

func (a *automatic) openGuardedMap(ctx context.Context, card backend.Backend, spec backend.MapSpec) (backend.MapSession, error) {
	marked := spec
	marked.Source = markedSource{spec.Source}
	session, err := card.OpenMap(ctx, marked)
	if a.leavesCard(ctx, err) {
		return a.Backend.OpenMap(ctx, spec)
	}
	if err != nil {
		return nil, err
	}
	return &guardedMap{auto: a, spec: spec, session: session, onCard: true}, nil
}

// do takes a step, and takes it again on the CPU if the card fails in it.
func (m *guardedMap) do(ctx context.Context, step func() error) error {
	if !m.stranded {
		err := step()
		if !m.onCard || !m.auto.leavesCard(ctx, err) {
			return err
		}
		m.stranded = true
	}
	if err := m.moveToCPU(ctx); err != nil {
		return err
	}
	return step()
}

// moveToCPU gives a new session the state that the card had before it failed.
// After an error nothing has changed, so the next step tries again.
func (m *guardedMap) moveToCPU(ctx context.Context) error {
	host, err := m.auto.Backend.OpenMap(ctx, m.spec)
	if err != nil {
		return err
	}
	if err := m.restore(ctx, host); err != nil {
		return errors.Join(err, host.Close())
	}
	m.auto.noteClosing(m.session.Close())
	*m = guardedMap{session: host}
	return nil
}

func (m *guardedMap) restore(ctx context.Context, host backend.MapSession) error {
	if m.summed != nil {
		if err := host.SetPrototypes(m.summed.prototypes); err != nil {
			return err
		}
		if _, err := host.Accumulate(ctx, m.summed.scope); err != nil {
			return err
		}
	}
	if m.prototypes == nil {
		return nil
	}
	return host.SetPrototypes(m.prototypes)
}

func (m *guardedMap) SetPrototypes(prototypes []float32) error {
	err := m.do(context.Background(), func() error { return m.session.SetPrototypes(prototypes) })
	if err == nil && m.onCard {
		m.prototypes = slices.Clone(prototypes)
	}
	return err
}

func (m *guardedMap) Prototypes(dst []float32) error {
	if m.prototypes == nil {
		return m.session.Prototypes(dst)
	}
	copy(dst, m.prototypes)
	return nil
}

func (m *guardedMap) Assign(ctx context.Context, search backend.Search) error {
	return m.do(ctx, func() error { return m.session.Assign(ctx, search) })
}

func (m *guardedMap) Accumulate(ctx context.Context, scope backend.Scope) (moved int, err error) {
	err = m.do(ctx, func() (err error) {
		moved, err = m.session.Accumulate(ctx, scope)
		return err
	})
	if err == nil && m.onCard {
		m.summed = &accumulation{m.prototypes, scope}
	}
	return moved, err
}

func (m *guardedMap) Sums() (sums backend.Sums, err error) {
	err = m.do(context.Background(), func() (err error) {
		sums, err = m.session.Sums()
		return err
	})
	return sums, err
}

func (m *guardedMap) Update(ctx context.Context, operator backend.Operator) (step backend.Step, err error) {
	err = m.do(ctx, func() (err error) {
		step, err = m.session.Update(ctx, operator)
		if err != nil || !m.onCard {
			return err
		}
		updated := make([]float32, len(m.prototypes))
		if err := m.session.Prototypes(updated); err != nil {
			return err
		}
		m.prototypes = updated
		return nil
	})
	return step, err
}

func (m *guardedMap) Close() error {
	if !m.onCard {
		return m.session.Close()
	}
	m.auto.noteClosing(m.session.Close())
	return nil
}
