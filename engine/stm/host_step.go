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
	ruler        *simd.Ruler
	// whole is a row with a prototype's own values in its gaps, which then pull it nowhere.
	whole []float32
	// For each unit: Σh·x, Σh and Σ|h| over the batch, and Σ|h| over the epoch.
	totals, weights, sizes, epochSizes []float64
	// lacking holds, for each unit and column, the part of Σh from rows with a gap there. It is nil until there is one.
	lacking []float64
}

func newHostStep(t *training) *hostStep {
	s := &hostStep{
		training: t, table: t.rows.InMemory(), h: make([]float64, t.units),
		scratch: make([]float32, t.rows.Width()), aheadScratch: make([]float32, t.rows.Width()),
		weights: make([]float64, t.units), sizes: make([]float64, t.units), ruler: t.rows.NewRuler(),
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
	if s.rows.Weighted {
		weight := s.rows.Data.RowWeights()[i]
		if s.batchSize > 0 {
			// The rate is that of an average row.
			weight /= s.rows.MeanWeight
		}
		for unit := range s.h {
			s.h[unit] *= weight
		}
	}
	return s.h
}

// stepRow is the online step for one row: w += rate·h·(x - w), but never past x.
func (s *hostStep) stepRow(ctx context.Context, i, next int, sigma, rate float64) error {
	row := s.table.Row(s.scratch, i)
	match := Match{Sigma: sigma}
	s.ruler.From(row)
	if s.ahead.Winner >= 0 && s.ruler.IsPlain() {
		match.Winner, match.distance = s.ahead.Winner, s.ahead.Distance()
	} else {
		match.Winner, match.distance = s.search(i, s.operator.scope)
	}
	if s.operator.needsRival {
		match.rival, match.rivalDistance = s.search(i, backend.OtherGroups)
	}
	looksAhead := s.operator.scope == backend.AllUnits && s.ruler.IsPlain()
	s.ahead.Begin(nil)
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
			s.table.Kernels.Approach(prototype, float32(share), s.withoutGaps(row, prototype))
			s.constrain(prototype, row)
		}
		if looksAhead {
			s.ahead.Enter(unit)
		}
	}
	return ctx.Err()
}

// withoutGaps takes the ruler's row.
func (s *hostStep) withoutGaps(row, prototype []float32) []float32 {
	if !s.ruler.HasGaps() {
		return row
	}
	s.whole = append(s.whole[:0], row...)
	for j, value := range row {
		if backend.IsGap(value) {
			s.whole[j] = prototype[j]
		}
	}
	return s.whole
}

// constrain puts a prototype back where the metric needs it, or else at the fallback.
func (s *hostStep) constrain(prototype, fallback []float32) {
	if !rows.Constrain(s.rows.Metric, prototype) {
		copy(prototype, fallback)
	}
}

// search takes the index of the ruler's row.
func (s *hostStep) search(i int, scope backend.Scope) (int, float64) {
	if scope != backend.AllUnits {
		group := int32(s.rows.Data.Class(i))
		own := scope == backend.OwnGroup
		if unit, squared := s.ruler.Nearest(s.current, func(unit int) bool { return (s.unitClasses[unit] == group) == own }); unit >= 0 {
			return unit, squared
		}
	}
	return s.ruler.Nearest(s.current, nil)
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
		row := s.table.Row(s.scratch, i)
		for j, value := range row {
			wide[j] = float64(value)
		}
		s.ruler.From(row)
		match := Match{
			Sigma: sigma, Winner: int(winners.Winners[at]), distance: winners.Distances[at],
			rival: int(rivals.Winners[at]), rivalDistance: rivals.Distances[at],
		}
		for unit, h := range s.weigh(i, match) {
			if h != 0 {
				s.table.Kernels.AddScaled(s.totalOf(unit), h, wide)
				s.weights[unit] += h
				s.sizes[unit] += math.Abs(h)
				s.noteGaps(row, unit, h)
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

// noteGaps takes the ruler's row, and its weight on a unit.
func (s *hostStep) noteGaps(row []float32, unit int, h float64) {
	if !s.ruler.HasGaps() {
		return
	}
	if s.lacking == nil {
		s.lacking = make([]float64, len(s.totals))
	}
	for j, value := range row {
		if backend.IsGap(value) {
			s.lacking[unit*len(row)+j] += h
		}
	}
}

// weightIn returns a unit's Σh over the rows that have a column.
func (s *hostStep) weightIn(unit, j int) float64 {
	if s.lacking == nil {
		return s.weights[unit]
	}
	// What is left of a sum that nearly cancels is rounding.
	present := s.weights[unit] - s.lacking[unit*s.rows.Width()+j]
	if math.Abs(present) < s.sizes[unit]*0x1p-30 {
		return 0
	}
	return present
}

func (s *hostStep) totalOf(unit int) []float64 {
	return s.totals[unit*s.rows.Width():][:s.rows.Width()]
}

// move applies and clears a unit's sums, and reports whether all is finite.
func (s *hostStep) move(unit int, rate float64) bool {
	prototype := s.of(s.current, unit)
	totals := s.totalOf(unit)
	size := s.sizes[unit]
	copy(s.scratch, prototype)
	switch {
	case s.batchSize > 0:
		// The online step. Without the divisor a large batch would overshoot.
		share := rate / max(1, rate*size)
		for j, value := range prototype {
			prototype[j] = float32(float64(value) + float64(share*(totals[j]-float64(s.weightIn(unit, j)*float64(value)))))
		}
	default:
		for j, total := range totals {
			if weight := s.weightIn(unit, j); weight >= backend.LeastWeight {
				prototype[j] = float32(total / weight)
			}
		}
	}
	s.constrain(prototype, s.scratch)
	clear(totals)
	if s.lacking != nil {
		clear(s.lacking[unit*len(totals):][:len(totals)])
	}
	s.epochSizes[unit] += size
	s.weights[unit], s.sizes[unit] = 0, 0
	return size <= math.MaxFloat64 && finite(prototype)
}

func finite(values []float32) bool {
	return !slices.ContainsFunc(values, func(v float32) bool { return !(v >= -math.MaxFloat32 && v <= math.MaxFloat32) })
}
