package simd

import "slices"

// TileRows divides the number of rows that are scored at a time.
const TileRows = 8

// layout holds units in panels. A panel is a few vectors of units: their
// biases, and then their cells column by column.
type layout[Cell float32 | int32] struct {
	kernels *Kernels
	columns int
	// starts holds each panel's first unit, and then Stride.
	starts []int
	cells  []Cell

	// Stride is the scores in a row: the units, and padding that no unit's score reaches.
	Stride int
}

// newLayout makes panels of up to so many vectors of so many lanes.
func newLayout[Cell float32 | int32](k *Kernels, units, columns, lanes, widest int) layout[Cell] {
	l := layout[Cell]{kernels: k, columns: columns, Stride: (units + k.lanes - 1) / k.lanes * k.lanes}
	l.cells = make([]Cell, l.Stride*(columns+1))
	// Even widths: a narrow last panel would leave the multipliers idle.
	vectors := l.Stride / lanes
	count := (vectors + widest - 1) / widest
	for panel := range count + 1 {
		l.starts = append(l.starts, vectors*panel/count*lanes)
	}
	return l
}

func (l *layout[Cell]) panel(index int) (first, width int, cells []Cell) {
	first, end := l.starts[index], l.starts[index+1]
	return first, end - first, l.cells[first*(l.columns+1) : end*(l.columns+1)]
}

// eachLane visits every unit and the padding. A lane's cells lie step apart, the bias first.
func (l *layout[Cell]) eachLane(visit func(unit int, lane []Cell, step int)) {
	for index := range len(l.starts) - 1 {
		first, width, panel := l.panel(index)
		for lane := range width {
			visit(first+lane, panel[lane:], width)
		}
	}
}

func (l *layout[Cell]) checkTiles(scores []float32, rows int) {
	if rows == 0 || rows%TileRows != 0 || len(scores) < rows*l.Stride {
		panic("simd: Score needs whole tiles of rows, and room for their scores")
	}
}

// Lowest returns the least of one row's scores.
func (l *layout[Cell]) Lowest(scores []float32) float32 { return l.kernels.lowest(scores[:l.Stride]) }

// Below returns, ascending and in dst if that has room for Stride, the units
// whose score for one row is at most the threshold.
func (l *layout[Cell]) Below(dst []int32, scores []float32, threshold float32) []int32 {
	dst = slices.Grow(dst[:0], l.Stride)[:l.Stride]
	return dst[:l.kernels.below(dst, scores[:l.Stride], threshold)]
}
