package rows

import (
	"context"
	"errors"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/buffer"
)

// pooledSession is one rank's session, whose batch step takes in the sums of all.
// The step treats each column on its own, so each rank totals and updates one
// strip of the columns, on its CPU, and the ranks then exchange their strips.
type pooledSession struct {
	backend.MapSession
	set   *Set
	units int
	// planes is that of the spec.
	planes int
	// width is the columns of every strip; zeros pad the last ones.
	width int
	strip backend.SumSharer
	// inStep says that prototypes and the strip are as this rank's session has them.
	inStep bool
	// These are kept from one epoch to the next, for their memory.
	sent, received  []int64
	prototypes, own []float32
}

// openPooled opens this rank's session, and the one that updates its strip.
func (s *Set) openPooled(ctx context.Context, spec backend.MapSpec) (backend.MapSession, error) {
	host, err := s.Host()
	if err != nil {
		return nil, err
	}
	width := (s.Width() + s.ranks.Size() - 1) / s.ranks.Size()
	fixed := s.fixed
	fixed.Scales = slices.Repeat([]float64{1}, width)
	copy(fixed.Scales, stripOf(s.fixed.Scales, s.ranks.Rank(), width))
	// The strip's session only updates, and so needs no real row.
	strip, err := host.OpenMap(ctx, backend.MapSpec{
		Source: backend.Resident{All: backend.Chunk{Rows: 1, Floats: make([]float32, width)}}, Rows: 1, Columns: width,
		Units: spec.Units, Groups: spec.Groups, FixedPoint: fixed, Measure: spec.Measure,
	})
	if err != nil {
		return nil, err
	}
	own, err := s.openMap(ctx, spec)
	if err != nil {
		return nil, errors.Join(err, strip.Close())
	}
	return &pooledSession{MapSession: own, set: s, units: spec.Units, planes: spec.Planes(), width: width, strip: strip.(backend.SumSharer)}, nil
}

func (p *pooledSession) Close() error { return errors.Join(p.MapSession.Close(), p.strip.Close()) }

// stripOf returns a rank's columns of a row, which may be few or none.
func stripOf[T any](row []T, rank, width int) []T {
	return row[min(len(row), rank*width):min(len(row), (rank+1)*width)]
}

func (p *pooledSession) SetPrototypes(prototypes []float32) error {
	p.inStep = false
	return p.MapSession.SetPrototypes(prototypes)
}

// catchUp gives the strip's session the prototypes that were set since the last Update.
func (p *pooledSession) catchUp() error {
	if p.inStep {
		return nil
	}
	columns := p.set.Width()
	p.prototypes = buffer.Resized(p.prototypes, p.units*columns)
	p.own = buffer.Resized(p.own, p.units*p.width)
	if err := p.Prototypes(p.prototypes); err != nil {
		return err
	}
	for unit := range p.units {
		copy(p.own[unit*p.width:], stripOf(p.prototypes[unit*columns:][:columns], p.set.ranks.Rank(), p.width))
	}
	p.inStep = true
	return p.strip.SetPrototypes(p.own)
}

func (p *pooledSession) Update(ctx context.Context, operator backend.Operator) (step backend.Step, err error) {
	columns := p.set.Width()
	if err := errors.Join(p.catchUp(), p.poolSums(ctx)); err != nil {
		return step, err
	}
	if step, err = p.strip.Update(ctx, operator); err != nil {
		return step, err
	}
	if err := p.strip.Prototypes(p.own); err != nil {
		return step, err
	}
	strips, err := p.set.ranks.Gather(ctx, buffer.Bytes(p.own))
	if err != nil {
		return step, err
	}
	moved := make([]float32, columns)
	for unit := range p.units {
		for rank, strip := range strips {
			copy(buffer.Bytes(stripOf(moved, rank, p.width)), strip[4*unit*p.width:])
		}
		step.Shifts[unit] = p.set.Kernels.Distance(moved, p.prototypes[unit*columns:])
		copy(p.prototypes[unit*columns:], moved)
	}
	return step, p.MapSession.SetPrototypes(p.prototypes)
}
