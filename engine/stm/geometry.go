package stm

import (
	"iter"
	"math"
	"slices"
)

// place is a point with a hexagonal grid's shift applied. Its first coordinate
// still counts rows, so that squared distances between units are exact.
type place [3]float64

// hexRowHeightSquared is (√3/2)².
const hexRowHeightSquared = 0.75

// shift is how far right a row lies. It slants between rows, so that a path
// across a hexagonal grid has no jumps.
func (g Grid) shift(row float64) float64 {
	if !g.Hex {
		return 0
	}
	return float64(math.Abs(math.Remainder(row, 2)) / 2)
}

func (g Grid) place(p Point) (at place) {
	copy(at[:], p)
	at[1] += g.shift(at[0])
	return at
}

func (g Grid) unitPlace(unit int) place {
	cell := g.cell(unit)
	at := place{float64(cell[0]), float64(cell[1]), float64(cell[2])}
	if g.Hex && cell[0]%2 == 1 {
		at[1] += 0.5
	}
	return at
}

func (g Grid) unitPlaces() []place {
	places := make([]place, g.Units())
	for unit := range places {
		places[unit] = g.unitPlace(unit)
	}
	return places
}

// pointAt returns the point of the grid nearest a place.
func (g Grid) pointAt(at place) Point {
	p := Point(at[:g.dimensions()])
	for axis := range p {
		if axis == 1 {
			p[1] -= g.shift(p[0])
		}
		if span := g.span(axis); g.Torus && span > 0 {
			p[axis] -= float64(span * math.Floor(p[axis]/span))
		}
		p[axis] = max(0, min(p[axis], g.span(axis)))
	}
	return p
}

// offset is the shortest way from one place to another.
func (g Grid) offset(from, to place) place {
	down, right, deep := g.wrap(to[0]-from[0], to[1]-from[1], to[2]-from[2])
	return place{down, right, deep}
}

func (g Grid) wrap(down, right, deep float64) (float64, float64, float64) {
	if !g.Torus {
		return down, right, deep
	}
	shorter := func(way float64, length int) float64 {
		return way - float64(float64(length)*math.Round(way/float64(length)))
	}
	return shorter(down, g.Rows), shorter(right, g.Columns), shorter(deep, max(1, g.Layers))
}

// squared is the squared distance between two places.
func (g Grid) squared(a, b place) float64 {
	down, right, deep := g.wrap(b[0]-a[0], b[1]-a[1], b[2]-a[2])
	down = float64(down * down)
	if g.Hex {
		down = float64(down * hexRowHeightSquared)
	}
	return down + float64(right*right) + float64(deep*deep)
}

// nearest returns the index of the first of the places nearest to at.
func (g Grid) nearest(at place, places []place) (index int, squared float64) {
	squared = math.Inf(1)
	plain := !g.Torus && !g.Hex
	for i := range places {
		other := &places[i]
		down := other[0] - at[0]
		right := other[1] - at[1]
		deep := other[2] - at[2]
		d := float64(down*down) + float64(right*right) + float64(deep*deep)
		if !plain {
			d = g.squared(at, *other)
		}
		if d < squared {
			index, squared = i, d
		}
	}
	return index, squared
}

// touch reports whether two units share a side or, on a square lattice, a corner.
func (g *Grid) touch(a, b int) bool {
	if g.Hex {
		return g.Distance(a, b) <= 1
	}
	// Scoring asks this of every row, and a division takes several times as long in 64 bits.
	from, to := uint32(a), uint32(b)
	if layers := uint32(g.Layers); layers > 1 {
		if !adjacent(from%layers, to%layers, g.Layers, g.Torus) {
			return false
		}
		from, to = from/layers, to/layers
	}
	columns := uint32(g.Columns)
	return adjacent(from%columns, to%columns, g.Columns, g.Torus) && adjacent(from/columns, to/columns, g.Rows, g.Torus)
}

// adjacent says that two coordinates on an axis are at most a step apart.
func adjacent(a, b uint32, length int, wraps bool) bool {
	apart := int(max(a, b) - min(a, b))
	return apart <= 1 || wraps && apart == length-1
}

// around yields, once each, the units of a box that holds all those within a radius of a unit.
func (g Grid) around(unit int, radius float64) iter.Seq[int] {
	if g.Hex {
		// Its rows are closer than 1, and shifted.
		radius = radius/math.Sqrt(hexRowHeightSquared) + 1
	}
	reach := int(min(radius, mostUnits))
	shape, cell := g.shape(), g.cell(unit)
	var first, end [3]int
	for axis, length := range shape {
		first[axis], end[axis] = max(0, cell[axis]-reach), min(length, cell[axis]+reach+1)
		if g.Torus && 2*reach+1 < length {
			first[axis], end[axis] = length+cell[axis]-reach, length+cell[axis]+reach+1
		} else if g.Torus {
			first[axis], end[axis] = 0, length
		}
	}
	return func(yield func(int) bool) {
		for row := first[0]; row < end[0]; row++ {
			for column := first[1]; column < end[1]; column++ {
				stack := (row%shape[0]*shape[1] + column%shape[1]) * shape[2]
				for layer := first[2]; layer < end[2]; layer++ {
					if !yield(stack + layer%shape[2]) {
						return
					}
				}
			}
		}
	}
}

// sides returns the units that share a side with a unit, ascending.
func (g Grid) sides(unit int) []int {
	var found []int
	shape, cell := g.shape(), g.cell(unit)
	for way := range 27 {
		other := 0
		for axis, step := range [3]int{way/9 - 1, way/3%3 - 1, way%3 - 1} {
			other = other*shape[axis] + (cell[axis]+step+shape[axis])%shape[axis]
		}
		// A step that wrapped round a flat grid lands too far away.
		if g.Distance(unit, other) == 1 {
			found = append(found, other)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}
