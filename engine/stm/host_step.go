package stm

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/internal/rows"
	"github.com/topolearn/topolearn/internal/simd"
)

const (
	// leastStages keeps a run of few online epochs annealing smoothly.
	leastStages = 100
	// leastShare of the way to a row is under float32's precision.
	leastShare = 0x1p-24
)

var errDiverged = errors.New("training diverged: lower the rate, or check that the operator's weights are finite")

// hostStep applies an operator row by row on the host: for online training, and
// for operators that are not tables. Sums run in row order on one goroutine.
type hostStep struct {
	*training
	table   *rows.Table
	current []float32
	h       []float64
	scratch []float32
	// ahead searches for the next row's winner while each prototype that has
	// just moved is in the cache. Its Winner is -1 if it has not.
	ahead        simd.Contest
	aheadScratch []float32
	// For each unit: Σh·x, Σh and Σ|h| over the batch, and Σ|h| over the epoch.
	totals, weights, sizes, epochSizes []float64
}

func newHostStep(t *training) *hostStep {
	s := &hostStep{
		training: t, table: t.rows.InMemory(), h: make([]float64, t.units),
		scratch: make([]float32, t.rows.Width()), aheadScratch: make([]float32, t.rows.Width()),
		weights: make([]float64, t.units), sizes: make([]float64, t.units),
	}
	if t.batchSize != 1 {
		s.totals = make([]float64, t.units*t.rows.Width())
	}
	return s
}

func (s *hostStep) epoch(ctx context.Context, epoch int) (step backend.Step, err error) {
	if s.current, err = s.session.Current(); err != nil {
		return step, err
	}
	before := slices.Clone(s.current)
	s.epochSizes = make([]float64, s.units)
	s.ahead = s.table.Kernels.NewContest(s.current, s.rows.Width())
	s.ahead.Begin(nil)
	order, size := countTo(s.table.Len()), s.table.Len()
	if s.batchSize > 0 {
		order, size = s.random.Fork(epoch).Sample(size, size), min(size, s.batchSize)
	}
	batches := (len(order) + size - 1) / size
	stages := min(batches, (leastStages+s.epochs-1)/s.epochs)
	for batch := range batches {
		stage := epoch*stages + batch*stages/batches
		sigma, rate := s.sigma.At(stage, s.epochs*stages), s.rate.At(stage, s.epochs*stages)
		indices := order[batch*size : min(len(order), (batch+1)*size)]
		if s.batchSize == 1 {
			s.table.Prefetch(order[min(batch+2, len(order)-1)])
			err = s.stepRow(ctx, indices[0], order[min(batch+1, len(order)-1)], sigma, rate)
		} else {
			err = s.stepBatch(ctx, indices, sigma, rate)
		}
		if err != nil {
			return step, err
		}
	}
	if !finite(s.current) {
		return step, errDiverged
	}
	return backend.Step{Weights: s.epochSizes, Shifts: s.session.Shifts(before, s.current)}, s.session.SetPrototypes(s.current)
}

func (s *hostStep) weigh(i int, match Match) []float64 {
	match.index = i
	match.Row = s.rows.Data.Position(i)
	match.Class = s.rows.Data.Class(i)
	clear(s.h)
	s.operator.weigh(match, s.h)
	return s.h
}

// stepRow is the online step for one row: w += rate·h·(x - w), but never past x.
func (s *hostStep) stepRow(ctx context.Context, i, next int, sigma, rate float64) error {
	row := s.table.Row(s.scratch, i)
	match := Match{Sigma: sigma}
	if s.ahead.Winner >= 0 {
		match.Winner, match.distance = s.ahead.Winner, s.ahead.Distance()
	} else {
		match.Winner, match.distance = s.search(row, i, s.operator.scope)
	}
	if s.operator.needsRival {
		match.rival, match.rivalDistance = s.search(row, i, backend.OtherGroups)
	}
	looksAhead := s.operator.scope == backend.AllUnits
	if looksAhead {
		s.ahead.Begin(s.table.Row(s.aheadScratch, next))
	}
	for unit, h := range s.weigh(i, match) {
		s.epochSizes[unit] += math.Abs(h)
		share := rate * h
		if size := math.Abs(share); !(size < leastShare) {
			if size > 1 {
				share /= size
			}
			prototype := s.of(s.current, unit)
			s.table.Kernels.Approach(prototype, float32(share), row)
			s.constrain(prototype, row)
		}
		if looksAhead {
			s.ahead.Enter(unit)
		}
	}
	return ctx.Err()
}

// constrain puts a prototype back where the metric needs it, or else at the fallback.
func (s *hostStep) constrain(prototype, fallback []float32) {
	if !rows.Constrain(s.rows.Metric, prototype) {
		copy(prototype, fallback)
	}
}

func (s *hostStep) search(row []float32, i int, scope backend.Scope) (int, float64) {
	if scope != backend.AllUnits {
		group := int32(s.rows.Data.Class(i))
		own := scope == backend.OwnGroup
		if unit, squared := nearestUnit(s.table.Kernels, row, s.current, func(unit int) bool { return (s.unitClasses[unit] == group) == own }); unit >= 0 {
			return unit, squared
		}
	}
	return nearestUnit(s.table.Kernels, row, s.current, nil)
}

// stepBatch finds the winners of some rows on the backend, then moves each
// unit once.
func (s *hostStep) stepBatch(ctx context.Context, indices []int, sigma, rate float64) error {
	winners, rivals := rows.NewSearch(len(indices)), rows.NewSearch(len(indices))
	winners.Rows = indices
	winners.Scope = s.operator.scope
	rivals.Rows = indices
	rivals.Scope = backend.OtherGroups
	if err := s.session.Assign(ctx, winners); err != nil {
		return err
	}
	if s.operator.needsRival {
		if err := s.session.Assign(ctx, rivals); err != nil {
			return err
		}
	}
	wide := make([]float64, s.rows.Width())
	for at, i := range indices {
		if err := ctx.Err(); err != nil {
			return err
		}
		for j, value := range s.table.Row(s.scratch, i) {
			wide[j] = float64(value)
		}
		match := Match{
			Sigma: sigma, Winner: int(winners.Winners[at]), distance: winners.Distances[at],
			rival: int(rivals.Winners[at]), rivalDistance: rivals.Distances[at],
		}
		for unit, h := range s.weigh(i, match) {
			if h != 0 {
				s.table.Kernels.AddScaled(s.totalOf(unit), h, wide)
				s.weights[unit] += h
				s.sizes[unit] += math.Abs(h)
			}
		}
	}
	for unit, size := range s.sizes {
		if size != 0 && !s.move(unit, rate) {
			return errDiverged
		}
	}
	return s.session.SetPrototypes(s.current)
}

func (s *hostStep) totalOf(unit int) []float64 {
	return s.totals[unit*s.rows.Width():][:s.rows.Width()]
}

// move applies and clears a unit's sums, and reports whether all is finite.
func (s *hostStep) move(unit int, rate float64) bool {
	prototype := s.of(s.current, unit)
	totals := s.totalOf(unit)
	weight := s.weights[unit]
	size := s.sizes[unit]
	copy(s.scratch, prototype)
	switch {
	case s.batchSize > 0:
		// The online step. Without the divisor a large batch would overshoot.
		share := rate / max(1, rate*size)
		for j, value := range prototype {
			prototype[j] = float32(float64(value) + float64(share*(totals[j]-float64(weight*float64(value)))))
		}
	case weight >= backend.LeastWeight:
		for j, total := range totals {
			prototype[j] = float32(total / weight)
		}
	}
	s.constrain(prototype, s.scratch)
	clear(totals)
	s.epochSizes[unit] += size
	s.weights[unit], s.sizes[unit] = 0, 0
	return size <= math.MaxFloat64 && finite(prototype)
}

func finite(values []float32) bool {
	return !slices.ContainsFunc(values, func(v float32) bool { return !(v >= -math.MaxFloat32 && v <= math.MaxFloat32) })
}

// nearestUnit is the full search, over the units that admit lets in, or all if
// it is nil. It returns -1 if there is none.
func nearestUnit(kernels *simd.Kernels, row, prototypes []float32, admit func(unit int) bool) (winner int, squared float64) {
	contest := kernels.NewContest(prototypes, len(row))
	contest.Begin(row)
	for unit := range len(prototypes) / len(row) {
		if admit == nil || admit(unit) {
			contest.Enter(unit)
		}
	}
	if contest.Winner < 0 {
		return -1, 0
	}
	return contest.Winner, contest.Distance()
}
