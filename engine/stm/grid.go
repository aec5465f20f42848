package stm

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// mostUnits is the limit on the units of a map.
const mostUnits = 250_000

// Grid is the lattice that a map's units lie on, with neighbours 1 apart. Unit
// numbers run along a row: unit = row·Columns + column, and with layers,
// that times Layers plus the layer. With no size, Fit chooses one.
type Grid struct {
	Rows    int `json:"rows"`
	Columns int `json:"columns"`
	// Layers above 1 make the grid three-dimensional.
	Layers int `json:"layers,omitempty"`
	// Hex shifts odd rows right by a half and sets rows √3/2 apart.
	Hex bool `json:"hex,omitempty"`
	// Torus joins opposite edges, in every computation.
	Torus bool `json:"torus,omitempty"`
}

// Point is a place on a grid, between units too: row, column and, on a grid
// with layers, layer. On a grid of one row the column alone will do.
type Point []float64

// String returns the point as the command line takes it, such as "2.5,7".
func (p Point) String() string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint([]float64(p)), "[]"), " ", ",")
}

// Rect returns a square lattice. A line is Rect(1, n).
func Rect(rows, columns int) Grid { return Grid{Rows: rows, Columns: columns} }

// Units returns the number of units.
func (g Grid) Units() int { return g.Rows * g.Columns * max(1, g.Layers) }

// String returns the size, such as "10x10".
func (g Grid) String() string {
	if g.Layers > 1 {
		return fmt.Sprintf("%dx%dx%d", g.Rows, g.Columns, g.Layers)
	}
	return fmt.Sprintf("%dx%d", g.Rows, g.Columns)
}

// Point returns where a unit lies.
func (g Grid) Point(unit int) Point {
	cell := g.cell(unit)
	return Point{float64(cell[0]), float64(cell[1]), float64(cell[2])}[:g.dimensions()]
}

// Distance returns the distance on the grid between two units.
func (g Grid) Distance(a, b int) float64 {
	return math.Sqrt(g.squared(g.unitPlace(a), g.unitPlace(b)))
}

func (g Grid) validate() error {
	switch {
	case g.Rows < 1 || g.Columns < 1 || g.Layers < 0:
		return fmt.Errorf("grid %v has no units: give sizes of 1 or more, such as 10x10", g)
	case float64(g.Rows)*float64(g.Columns)*float64(max(1, g.Layers)) > mostUnits:
		return fmt.Errorf("grid %v is past the limit of %d units", g, mostUnits)
	case g.Hex && g.Layers > 1:
		return errors.New("a hexagonal grid has two dimensions: drop the third, or use a square lattice")
	case g.Hex && g.Torus && g.Rows%2 == 1 && g.Rows > 1:
		return fmt.Errorf("a hexagonal torus needs an even number of rows: use %dx%d", g.Rows+1, g.Columns)
	}
	return nil
}

func (g Grid) shape() [3]int { return [3]int{g.Rows, g.Columns, max(1, g.Layers)} }

func (g Grid) dimensions() int {
	if g.Layers > 1 {
		return 3
	}
	return 2
}

// longAxes returns the axes that have more than one unit, the longest first.
func (g Grid) longAxes() []int {
	shape := g.shape()
	axes := slices.DeleteFunc([]int{0, 1, 2}, func(axis int) bool { return shape[axis] == 1 })
	slices.SortStableFunc(axes, func(a, b int) int { return shape[b] - shape[a] })
	return axes
}

func (g Grid) longestSide() float64 { return float64(max(g.Rows, g.Columns, g.Layers)) }

// span is the largest coordinate along an axis. On a torus it meets 0 again.
func (g Grid) span(axis int) float64 {
	length := g.shape()[axis]
	if g.Torus && length > 1 {
		return float64(length)
	}
	return float64(length - 1)
}

func (g Grid) cell(unit int) [3]int {
	layers := max(1, g.Layers)
	return [3]int{unit / layers / g.Columns, unit / layers % g.Columns, unit % layers}
}

// complete checks that a point lies on the grid, and gives it every coordinate.
func (g Grid) complete(p Point) (Point, error) {
	if len(p) == 1 && g.Rows == 1 && g.dimensions() == 2 {
		p = Point{0, p[0]}
	}
	names := []string{"row", "column", "layer"}[:g.dimensions()]
	if len(p) != len(names) {
		return nil, fmt.Errorf("point %v has %d coordinates, but a point of a %v grid has %d: %v", p, len(p), g, len(names), names)
	}
	for axis, value := range p {
		if !(value >= 0 && value <= g.span(axis)) {
			return nil, fmt.Errorf("point %v is off the %v grid: its %s must lie between 0 and %g", p, g, names[axis], g.span(axis))
		}
	}
	return p, nil
}
