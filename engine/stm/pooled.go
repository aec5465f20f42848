package stm

import (
	"context"
	"errors"
	"slices"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/collective"
	"github.com/topolearn/topolearn/internal/simd"
	"github.com/topolearn/topolearn/internal/spool"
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
	strip backend.MapSession
	// blocks and totals are kept from one epoch to the next, for their memory.
	blocks, totals []int64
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
			p.strip = strip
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
	before, own := make([]float32, p.units*columns), make([]float32, p.units*p.width)
	if err := errors.Join(p.Prototypes(before), p.poolSums(ctx)); err != nil {
		return step, err
	}
	for unit := range p.units {
		copy(own[unit*p.width:], stripOf(before[unit*columns:][:columns], p.rows.ranks.Rank(), p.width))
	}
	if err := p.strip.SetPrototypes(own); err != nil {
		return step, err
	}
	if step, err = p.strip.Update(ctx, operator); err != nil {
		return step, err
	}
	if err := p.strip.Prototypes(own); err != nil {
		return step, err
	}
	strips, err := p.rows.ranks.Gather(ctx, spool.Bytes(own))
	if err != nil {
		return step, err
	}
	after := make([]float32, len(before))
	for unit := range p.units {
		prototype := after[unit*columns:][:columns]
		for rank, strip := range strips {
			copy(spool.Bytes(stripOf(prototype, rank, p.width)), strip[4*unit*p.width:])
		}
		step.Shifts[unit] = simd.Best().Distance(prototype, before[unit*columns:])
	}
	return step, p.SetPrototypes(after)
}

// poolSums gives the strip's session all the ranks' sums of its columns.
func (p *pooledSession) poolSums(ctx context.Context) error {
	own, err := p.Sums()
	if err != nil {
		return err
	}
	all, err := collective.Gather(ctx, p.rows.ranks, backend.Sums{Cells: own.Cells, Counts: own.Counts})
	if err != nil {
		return err
	}
	pooled := poolCounts(all)
	limbs, columns, ranks := p.rows.fixed.Limbs, p.rows.columns, p.rows.ranks.Size()
	block := len(pooled.Cells) * limbs * p.width
	p.blocks, p.totals = resized(p.blocks, ranks*block), resized(p.totals, block)
	clear(p.blocks)
	for k, cell := range own.Cells {
		at, _ := slices.BinarySearch(pooled.Cells, cell)
		for limb := range limbs {
			for rank := range ranks {
				copy(p.blocks[rank*block+(at*limbs+limb)*p.width:], stripOf(own.Totals[(k*limbs+limb)*columns:][:columns], rank, p.width))
			}
		}
	}
	if err := p.rows.ranks.Sum(ctx, p.totals, p.blocks); err != nil {
		return err
	}
	pooled.Totals = p.totals
	return p.strip.(backend.SumSetter).SetSums(pooled)
}

// poolCounts returns the cells that have rows on any rank, with their counts.
func poolCounts(all []backend.Sums) (pooled backend.Sums) {
	for _, sums := range all {
		pooled.Cells = append(pooled.Cells, sums.Cells...)
	}
	slices.Sort(pooled.Cells)
	pooled.Cells = slices.Compact(pooled.Cells)
	pooled.Counts = make([]int64, len(pooled.Cells))
	for _, sums := range all {
		for k, cell := range sums.Cells {
			at, _ := slices.BinarySearch(pooled.Cells, cell)
			pooled.Counts[at] += sums.Counts[k]
		}
	}
	return pooled
}
