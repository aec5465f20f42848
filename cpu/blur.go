package cpu

import (
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/buffer"
	"github.com/topolearn/topolearn/internal/simd"
)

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
	weights          []float64
	sources          []int
}

func (s *mapSession) newBlurrer() *blurrer {
	b := &blurrer{session: s}
	// A multiple of four values suits the narrowest vectors.
	width := min(stripWidth, (s.Columns*s.valuesPerColumn()+4)&^3)
	for _, p := range []*plane{&b.from, &b.to, &b.totals} {
		*p = plane{values: make([]float64, s.Units*width), live: make([]bool, s.Units), width: width}
	}
	return b
}

// weightedSums returns Σh·x for columns first to end, followed by Σh and, with gaps, by
// each column's Σh over the rows that have it.
func (b *blurrer) weightedSums(operator backend.Operator, cells [][]occupiedCell, first, end int) *plane {
	s := b.session
	clear(b.totals.live)
	for group, occupied := range cells {
		if len(occupied) == 0 {
			continue
		}
		b.readSums(occupied, first, end)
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

func (b *blurrer) readSums(cells []occupiedCell, first, end int) {
	const cellsAhead = 2
	clear(b.from.live)
	for at, cell := range cells {
		if at+cellsAhead < len(cells) && cells[at+cellsAhead].listed == nil {
			simd.Prefetch(b.session.kernels, cells[at+cellsAhead].totals[first:end])
		}
		b.session.readCell(b.from.touch(cell.unit), cell, first, end)
	}
}

// spreadByAxes skips, in its last pass, the units whose group weight is 0.
func (b *blurrer) spreadByAxes(axes [][]float64, groupWeights []float64) {
	stride := 1
	for axis, weights := range slices.Backward(axes) {
		length, reach := len(weights), len(weights)-1
		for reach > 0 && weights[reach] == 0 {
			reach--
		}
		// Both ways, so that any window of sources has its weights side by side.
		b.weights = append(b.weights[:0], weights[:reach+1]...)
		slices.Reverse(b.weights)
		b.weights = append(b.weights, weights[1:reach+1]...)
		var wanted []float64
		if axis == 0 {
			wanted = groupWeights
		}
		clear(b.to.live)
		for line := range len(b.to.live) / length {
			b.spreadLine(line/stride*stride*length+line%stride, stride, length, wanted)
		}
		b.from, b.to = b.to, b.from
		stride *= length
	}
}

// spreadLine blurs the units that lie stride apart from start.
func (b *blurrer) spreadLine(start, stride, length int, wanted []float64) {
	first, last := b.from.fillBetweenLive(start, stride, length)
	reach := len(b.weights) / 2
	for place := max(0, first-reach); first <= last && place < min(length, last+reach+1); place++ {
		if to := start + place*stride; wanted == nil || wanted[to] != 0 {
			low, high := max(first, place-reach), min(last, place+reach)
			b.session.kernels.Combine(b.to.touch(to), b.weights[reach+low-place:reach+high-place+1],
				b.from.values[(start+low*stride)*b.from.width:], stride*b.from.width)
		}
	}
}

// fillBetweenLive returns a line's first and last live places, and makes those
// between them live zeros. If there are none, last is under first.
func (p *plane) fillBetweenLive(start, stride, length int) (first, last int) {
	for first < length && !p.live[start+first*stride] {
		first++
	}
	for last = length - 1; last > first && !p.live[start+last*stride]; {
		last--
	}
	for place := first + 1; place < last; place++ {
		p.touch(start + place*stride)
	}
	return first, last
}

func (b *blurrer) spreadByStencil(stencil *backend.Stencil, groupWeights []float64) {
	// The live units move up side by side.
	b.sources = b.sources[:0]
	for unit, live := range b.from.live {
		if live {
			copy(b.from.at(len(b.sources)), b.from.at(unit))
			b.sources = append(b.sources, unit)
		}
	}
	b.weights = buffer.Resized(b.weights, len(b.sources))
	clear(b.to.live)
	for to := 0; len(b.sources) > 0 && to < len(b.to.live); to++ {
		if groupWeights == nil || groupWeights[to] != 0 {
			for at, from := range b.sources {
				b.weights[at] = stencil.Between(from, to)
			}
			b.session.kernels.Combine(b.to.touch(to), b.weights, b.from.values, b.from.width)
		}
	}
	b.from, b.to = b.to, b.from
}
