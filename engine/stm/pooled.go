package stm

import (
	"context"
	"errors"
	"slices"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/buffer"
	"github.com/topolearn/topolearn/internal/simd"
)

// pooledSession is one rank's session, whose batch step takes in the sums of all.
// The step treats each column on its own, so each rank totals and updates one
// strip of the columns, on its CPU, and the ranks then exchange their strips.
type pooledSession struct {
	backend.MapSession
	rows  *trainingRows
	units int
	// width is the columns of every strip; zeros pad the last ones.
	width int
	strip backend.SumSharer
	// These are kept from one epoch to the next, for their memory.
	blocks, block   []int64
	prototypes, own []float32
}

// withSession opens a session that trains on the rows of all the ranks.
func (r *trainingRows) withSession(ctx context.Context, device backend.Backend, spec backend.MapSpec, use func(backend.MapSession) error) error {
	return withSession(ctx, device, spec, func(session backend.MapSession) error {
		if r.ranks == nil {
			return use(session)
		}
		host, err := cpu.New(cpu.Options{Threads: r.threads})
		if err != nil {
			return err
		}
		p := &pooledSession{MapSession: session, rows: r, units: spec.Units, width: (r.columns + r.ranks.Size() - 1) / r.ranks.Size()}
		return withSession(ctx, host, p.stripSpec(spec), func(strip backend.MapSession) error {
			p.strip = strip.(backend.SumSharer)
			return use(p)
		})
	})
}

// stripSpec describes a session that only updates, and so needs no real row.
func (p *pooledSession) stripSpec(whole backend.MapSpec) backend.MapSpec {
	fixed := whole.FixedPoint
	fixed.Scales = slices.Repeat([]float64{1}, p.width)
	copy(fixed.Scales, stripOf(whole.FixedPoint.Scales, p.rows.ranks.Rank(), p.width))
	return backend.MapSpec{
		Source: backend.Resident{All: backend.Chunk{Rows: 1, Floats: make([]float32, p.width)}}, Rows: 1, Columns: p.width,
		Units: whole.Units, Groups: whole.Groups, FixedPoint: fixed,
	}
}

// stripOf returns a rank's columns of a row, which may be few or none.
func stripOf[T any](row []T, rank, width int) []T {
	return row[min(len(row), rank*width):min(len(row), (rank+1)*width)]
}

func (p *pooledSession) Update(ctx context.Context, operator backend.Operator) (step backend.Step, err error) {
	columns := p.rows.columns
	p.prototypes, p.own = buffer.Resized(p.prototypes, p.units*columns), buffer.Resized(p.own, p.units*p.width)
	if err := errors.Join(p.Prototypes(p.prototypes), p.poolSums(ctx)); err != nil {
		return step, err
	}
	for unit := range p.units {
		copy(p.own[unit*p.width:], stripOf(p.prototypes[unit*columns:][:columns], p.rows.ranks.Rank(), p.width))
	}
	if err := p.strip.SetPrototypes(p.own); err != nil {
		return step, err
	}
	if step, err = p.strip.Update(ctx, operator); err != nil {
		return step, err
	}
	if err := p.strip.Prototypes(p.own); err != nil {
		return step, err
	}
	strips, err := p.rows.ranks.Gather(ctx, buffer.Bytes(p.own))
	if err != nil {
		return step, err
	}
	moved := make([]float32, columns)
	for unit := range p.units {
		for rank, strip := range strips {
			copy(buffer.Bytes(stripOf(moved, rank, p.width)), strip[4*unit*p.width:])
		}
		step.Shifts[unit] = simd.Best().Distance(moved, p.prototypes[unit*columns:])
		copy(p.prototypes[unit*columns:], moved)
	}
	return step, p.SetPrototypes(p.prototypes)
}
