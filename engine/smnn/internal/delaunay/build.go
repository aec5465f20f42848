package delaunay

import (
	"context"
	"errors"
	"math/bits"
	"slices"

	"github.com/topolearn/topolearn/engine/smnn/internal/cloud"
	"github.com/topolearn/topolearn/engine/smnn/internal/predicate"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/option"
)

// verdict is what one insertion has found out about a cell.
type verdict uint8

const (
	untested verdict = iota
	// doomed cells hold the new point in their sphere, and make up the cavity.
	doomed
	safe
	newborn
)

// facet is the side of a cell opposite one of its corners.
type facet struct {
	cell   int32
	corner int
}

type builder struct {
	*Triangulation
	tester   *predicate.Tester
	verdicts []verdict
	free     []int32
	// latest is a cell near the last point inserted.
	latest int32

	cavity, tested, simplex []int32
	walls                   []facet
}

// Build triangulates a cloud. seed names d+1 of its points that span a simplex.
// It returns a *SizeError, as a rule before allocating, if the result would not fit.
func Build(ctx context.Context, c *cloud.Cloud, seed []int32) (*Triangulation, error) {
	points, dimension := c.Points.Len(), c.Points.Width
	if estimate := Estimate(points, dimension); estimate > float64(mostCells(dimension)) {
		return nil, &SizeError{points, dimension, estimate}
	}
	b := &builder{Triangulation: &Triangulation{corners: dimension + 1}, tester: predicate.NewTester(c.Points, c.Lifts)}
	if err := b.begin(seed); err != nil {
		return nil, err
	}
	for _, point := range insertionOrder(c.Index.Order()) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		// Points on a curve can pass the estimate by far.
		if len(b.spare) > mostCells(dimension) {
			return nil, &SizeError{points, dimension, float64(len(b.spare))}
		}
		if !slices.Contains(seed, point) {
			b.insert(point)
		}
	}
	b.findHomes(points)
	return b.Triangulation, nil
}

// insertionOrder takes random rounds, each about eight times the last, in the
// order of space: random enough to keep cavities small, and near enough to keep
// walks short (Amenta, Choi and Rote, 2003).
func insertionOrder(spatial []int32) []int32 {
	var rounds [22][]int32
	random := exact.NewRandom(0, "insertion")
	for _, point := range spatial {
		round := len(rounds) - 1 - bits.TrailingZeros64(random.Hash(int(point)))/3
		rounds[round] = append(rounds[round], point)
	}
	return slices.Concat(rounds[:]...)
}

// begin makes one simplex, and a cell to Infinity on each of its facets.
func (b *builder) begin(seed []int32) error {
	first := b.newCell()
	simplex := b.Vertices(first)
	copy(simplex, seed)
	switch b.tester.Orientation(simplex) {
	case 0:
		return errors.New("the points lie too nearly in a plane to triangulate: leave out a dependent column, or use " + option.Components)
	case -1:
		simplex[0], simplex[1] = simplex[1], simplex[0]
	}
	for corner := range b.corners {
		cell := b.newCell()
		vertices, neighbours := b.Vertices(cell), b.neighbours(cell)
		copy(vertices, b.Vertices(first))
		for other := range neighbours {
			neighbours[other] = int32(other + 1)
		}
		vertices[corner] = Infinity
		neighbours[corner] = first
		b.neighbours(first)[corner] = cell
		// Infinity is on the other side of the facet.
		vertices[0], vertices[1] = vertices[1], vertices[0]
		neighbours[0], neighbours[1] = neighbours[1], neighbours[0]
	}
	return nil
}

func (b *builder) newCell() (cell int32) {
	if last := len(b.free) - 1; last >= 0 {
		cell, b.free = b.free[last], b.free[:last]
		b.spare[cell] = false
		return cell
	}
	b.cells = slices.Grow(b.cells, 2*b.corners)[:len(b.cells)+2*b.corners]
	b.spare, b.verdicts = append(b.spare, false), append(b.verdicts, untested)
	return int32(len(b.spare) - 1)
}

func (b *builder) insert(point int32) {
	start := b.locate(point)
	if !b.conflicts(start, point) {
		return
	}
	b.dig(start, point)
	b.fill(point)
	for _, cell := range b.tested {
		b.verdicts[cell] = untested
	}
	for _, cell := range b.cavity {
		b.verdicts[cell], b.spare[cell] = untested, true
	}
	b.free = append(b.free, b.cavity...)
}

// side is the orientation of a cell with the point in place of one corner: it
// is negative where the opposite facet lies between the two.
func (b *builder) side(cell int32, corner int, point int32) int {
	b.simplex = append(b.simplex[:0], b.Vertices(cell)...)
	b.simplex[corner] = point
	return b.tester.Orientation(b.simplex)
}

// locate walks to the cell that holds a point, or to one whose hull facet sees it.
func (b *builder) locate(point int32) int32 {
	cell, previous := b.latest, int32(-1)
	if corner := slices.Index(b.Vertices(cell), Infinity); corner >= 0 {
		cell = b.neighbours(cell)[corner]
	}
	for moved := true; moved && !slices.Contains(b.Vertices(cell), Infinity); {
		moved = false
		for corner, next := range b.neighbours(cell) {
			if next != previous && b.side(cell, corner, point) < 0 {
				cell, previous = next, cell
				moved = true
				break
			}
		}
	}
	return cell
}

func (b *builder) conflicts(cell, point int32) bool {
	if corner := slices.Index(b.Vertices(cell), Infinity); corner >= 0 {
		if side := b.side(cell, corner, point); side != 0 {
			return side > 0
		}
		// In the facet's own plane, the simplex behind it decides.
		cell = b.neighbours(cell)[corner]
	}
	return b.tester.InSphere(b.Vertices(cell), point) > 0
}

// dig finds the cavity, and the walls between it and the cells that stay.
func (b *builder) dig(start, point int32) {
	b.cavity = append(b.cavity[:0], start)
	b.tested = b.tested[:0]
	b.walls = b.walls[:0]
	b.verdicts[start] = doomed
	for k := 0; k < len(b.cavity); k++ {
		for corner, next := range b.neighbours(b.cavity[k]) {
			if b.verdicts[next] == untested {
				if b.conflicts(next, point) {
					b.verdicts[next], b.cavity = doomed, append(b.cavity, next)
				} else {
					b.verdicts[next], b.tested = safe, append(b.tested, next)
				}
			}
			if b.verdicts[next] == safe {
				b.walls = append(b.walls, facet{b.cavity[k], corner})
			}
		}
	}
}

// fill joins the point to each wall. A doomed cell is left pointing, across its
// wall, at the cell that takes its place there.
func (b *builder) fill(point int32) {
	for _, wall := range b.walls {
		cell, outside := b.newCell(), b.neighbours(wall.cell)[wall.corner]
		copy(b.Vertices(cell), b.Vertices(wall.cell))
		b.Vertices(cell)[wall.corner] = point
		neighbours := b.neighbours(cell)
		for corner := range neighbours {
			neighbours[corner] = -1
		}
		neighbours[wall.corner], b.neighbours(wall.cell)[wall.corner] = outside, cell
		b.neighbours(outside)[slices.Index(b.neighbours(outside), wall.cell)] = cell
		b.verdicts[cell] = newborn
		b.tested = append(b.tested, cell)
		b.latest = cell
	}
	for _, wall := range b.walls {
		cell := b.neighbours(wall.cell)[wall.corner]
		for corner, known := range b.neighbours(cell) {
			if known < 0 {
				twin := b.turn(wall, corner)
				b.neighbours(cell)[corner], b.neighbours(twin.cell)[twin.corner] = twin.cell, cell
			}
		}
	}
}

// turn goes through the cavity round the ridge that a wall has opposite a
// corner, as far as the other wall on that ridge. It returns the facet that
// the new cell on that wall has on the ridge.
func (b *builder) turn(wall facet, ahead int) facet {
	cell, behind := wall.cell, wall.corner
	for {
		next := b.neighbours(cell)[ahead]
		if b.verdicts[next] == newborn {
			return facet{next, behind}
		}
		ahead, behind = slices.Index(b.Vertices(next), b.Vertices(cell)[behind]), slices.Index(b.neighbours(next), cell)
		cell = next
	}
}

func (b *builder) findHomes(points int) {
	b.homes = make([]int32, points)
	for cell := range b.finiteCells {
		for point := range b.homes {
			b.homes[point] = cell
		}
		break
	}
	for cell := range b.finiteCells {
		for _, point := range b.Vertices(cell) {
			b.homes[point] = cell
		}
	}
}
