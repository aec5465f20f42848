package cpu

import (
	"context"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/parallel"
)

// stripWidth is the values of each unit that a worker updates at a time: some
// columns, and the count that divides them.
const stripWidth = 64

func (s *mapSession) Update(ctx context.Context, operator backend.Operator) (backend.Step, error) {
	before := slices.Clone(s.prototypes)
	step := backend.Step{Weights: make([]float64, s.Units), Shifts: make([]float64, s.Units)}
	s.packed = false
	err := parallel.Blocks(ctx, s.threads, s.Columns, stripWidth-1, func(worker, first, end int) {
		if s.blurrers[worker] == nil {
			s.blurrers[worker] = s.newBlurrer()
		}
		totals := s.blurrers[worker].weightedSums(operator, first, end)
		for unit := range s.Units {
			if !totals.live[unit] {
				continue
			}
			weight := totals.at(unit)[end-first]
			if first == 0 {
				step.Weights[unit] = weight
			}
			if weight >= backend.LeastWeight {
				prototype := s.prototype(unit)[first:end]
				for j, total := range totals.at(unit)[:end-first] {
					prototype[j] = float32(total / weight)
				}
			}
		}
	})
	for unit := range s.Units {
		step.Shifts[unit] = s.kernels.Distance(s.prototype(unit), before[unit*s.Columns:])
	}
	return step, err
}

// plane holds a strip of values for each unit. Units that are not live count
// as zero, and are neither cleared nor read.
type plane struct {
	values []float64
	live   []bool
	width  int
}

func (p *plane) at(unit int) []float64 { return p.values[unit*p.width:][:p.width] }

// touch makes a unit live, and returns its values.
func (p *plane) touch(unit int) []float64 {
	if !p.live[unit] {
		p.live[unit] = true
		clear(p.at(unit))
	}
	return p.at(unit)
}

// blurrer spreads sums over the grid, a strip and a group at a time.
type blurrer struct {
	session          *mapSession
	from, to, totals plane
}

func (s *mapSession) newBlurrer() *blurrer {
	b := &blurrer{session: s}
	// A multiple of four values suits the narrowest vectors.
	width := min(stripWidth, (s.Columns+4)&^3)
	for _, p := range []*plane{&b.from, &b.to, &b.totals} {
		*p = plane{values: make([]float64, s.Units*width), live: make([]bool, s.Units), width: width}
	}
	return b
}

// weightedSums returns Σh·x for columns first to end, followed by Σh.
func (b *blurrer) weightedSums(operator backend.Operator, first, end int) *plane {
	s := b.session
	clear(b.totals.live)
	for group := range s.Groups {
		b.readSums(group, first, end)
		var groupWeights []float64
		if operator.GroupWeights != nil {
			groupWeights = operator.GroupWeights[group*s.Units:][:s.Units]
		}
		if operator.Stencil != nil {
			b.spreadByStencil(operator.Stencil, groupWeights)
		} else {
			b.spreadByAxes(operator.Axes, groupWeights)
		}
		for unit, live := range b.from.live {
			weight := 1.0
			if groupWeights != nil {
				weight = groupWeights[unit]
			}
			if live && weight != 0 {
				s.kernels.AddScaled(b.totals.touch(unit), weight, b.from.at(unit))
			}
		}
	}
	return &b.totals
}

func (b *blurrer) readSums(group, first, end int) {
	s := b.session
	clear(b.from.live)
	for unit := range s.Units {
		if totals, count := s.cell(group*s.Units + unit); count > 0 {
			values := b.from.touch(unit)
			exact.ReadSums(s.FixedPoint, values[:end-first], totals, first)
			values[end-first] = float64(count)
		}
	}
}

// spreadByAxes skips, in its last pass, the units whose group weight is 0.
func (b *blurrer) spreadByAxes(axes [][]float64, groupWeights []float64) {
	stride := 1
	for axis, weights := range slices.Backward(axes) {
		reach := len(weights) - 1
		for reach > 0 && weights[reach] == 0 {
			reach--
		}
		clear(b.to.live)
		for to := range b.to.live {
			if axis == 0 && groupWeights != nil && groupWeights[to] == 0 {
				continue
			}
			place := to / stride % len(weights)
			for offset := -min(reach, place); offset <= min(reach, len(weights)-1-place); offset++ {
				b.carry(to+offset*stride, to, weights[max(offset, -offset)])
			}
		}
		b.from, b.to, stride = b.to, b.from, stride*len(weights)
	}
}

func (b *blurrer) spreadByStencil(stencil *backend.Stencil, groupWeights []float64) {
	clear(b.to.live)
	for from, live := range b.from.live {
		for to := 0; live && to < len(b.to.live); to++ {
			if groupWeights == nil || groupWeights[to] != 0 {
				b.carry(from, to, stencil.Between(from, to))
			}
		}
	}
	b.from, b.to = b.to, b.from
}

func (b *blurrer) carry(from, to int, weight float64) {
	if weight != 0 && b.from.live[from] {
		b.session.kernels.AddScaled(b.to.touch(to), weight, b.from.at(from))
	}
}
