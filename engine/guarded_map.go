package engine

import (
	"context"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
)

// guardedMap is a map's session under a guard. The host keeps only prototypes:
// the sums follow from those and the rows, to the bit, on any device.
type guardedMap struct {
	guard[backend.MapSession]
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

func (a *automatic) guardMap(session backend.MapSession, spec backend.MapSpec) *guardedMap {
	m := new(guardedMap)
	open := func(ctx context.Context) (backend.MapSession, error) { return a.Backend.OpenMap(ctx, spec) }
	m.guard = guard[backend.MapSession]{auto: a, session: session, onCard: true, openOnCPU: open, handOver: m.restore}
	return m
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
	if !m.onCard || m.prototypes == nil {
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

// RunEpoch has the new prototypes come back with the epoch's other results.
func (m *guardedMap) RunEpoch(ctx context.Context, epoch backend.Epoch) (step backend.Step, err error) {
	err = m.do(ctx, func() (err error) {
		if !m.onCard {
			step, err = epoch.Run(ctx, m.session)
			return err
		}
		kept := epoch
		kept.Prototypes = make([]float32, len(m.prototypes))
		step, err = kept.Run(ctx, m.session)
		if err != nil {
			return err
		}
		m.summed = &accumulation{m.prototypes, epoch.Scope}
		m.prototypes = kept.Prototypes
		copy(epoch.Prototypes, m.prototypes)
		return nil
	})
	return step, err
}
