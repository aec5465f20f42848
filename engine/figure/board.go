package figure

import (
	"cmp"
	"image/color"
	"math"
	"strconv"

	"github.com/topolearn/topolearn/engine/stm"
)

// board is where a map's units lie in a picture. Every picture of a map, and
// the report, takes its places from here.
type board struct {
	grid stm.Grid
	// centres are in cells, from the board's top left corner.
	centres       []point
	width, height float64
	// outline is the shape of a cell round the origin.
	outline polygon
	// across holds for each unit the one beyond each side of its outline, or -1.
	across [][]int
}

// newBoard sets the units of a model without a grid apart, in reading order.
func newBoard(grid stm.Grid, units []stm.Unit) *board {
	b := &board{grid: grid, outline: rectangle(-0.5, -0.5, 1, 1)}
	if grid.Hex {
		b.outline = regular(point{}, 1/math.Sqrt(3), 6, 0)
	}
	top, perRow := -b.outline[0].y, int(math.Ceil(math.Sqrt(float64(len(units)))))
	for index, unit := range units {
		if !b.onGrid() {
			const pitch = 1.1
			unit.X, unit.Y = pitch*float64(index%perRow), pitch*float64(index/perRow)
		}
		b.centres = append(b.centres, point{unit.X + 0.5, unit.Y + top})
		b.width, b.height = max(b.width, unit.X+1), max(b.height, unit.Y+2*top)
	}
	b.findNeighbours()
	return b
}

func (b *board) onGrid() bool { return b.grid.Units() > 0 }

func (b *board) findNeighbours() {
	first := b.centres[0]
	spot := func(x, y float64) [2]int {
		return [2]int{int(math.Round(20 * (x - first.x))), int(math.Round(20 * (y - first.y) / b.rowHeight()))}
	}
	unitAt := make(map[[2]int]int, len(b.centres))
	for unit, centre := range b.centres {
		unitAt[spot(centre.x, centre.y)] = unit + 1
	}
	b.across = make([][]int, len(b.centres))
	for unit, centre := range b.centres {
		for side, from := range b.outline {
			to := b.outline[(side+1)%len(b.outline)]
			b.across[unit] = append(b.across[unit], unitAt[spot(centre.x+from.x+to.x, centre.y+from.y+to.y)]-1)
		}
	}
}

func (b *board) rowHeight() float64 {
	if b.grid.Hex {
		return math.Sqrt(3) / 2
	}
	return 1
}

// view is a board at a size: that of a cell, in points.
type view struct {
	*board
	cell point
}

// fitted has about the area of a square, with cells no smaller than least if a page allows.
func (b *board) fitted(side, least float64) view {
	const longestSide = 2400
	cell := min(side/math.Sqrt(b.width*b.height), 1.6*side/b.width, 1.2*side/b.height, side/4)
	cell = min(max(cell, least), longestSide/max(b.width, b.height))
	if cell > 4 {
		cell = math.Floor(cell)
	}
	return view{b, point{cell, cell}}
}

func (v view) centre(unit int) point {
	return point{v.centres[unit].x * v.cell.x, v.centres[unit].y * v.cell.y}
}

// hexShift is how far right a row of hexagons lies. It slants between rows.
func hexShift(row float64) float64 { return math.Abs(math.Remainder(row, 2)) / 2 }

// toPage finds any point of the grid. Past the last unit of a torus it wraps to the nearer edge.
func (v view) toPage(at stm.Point) point {
	row, column := at[0], at[1]
	if v.grid.Hex {
		column += hexShift(row)
	}
	if column > v.width-0.5 {
		column -= float64(v.grid.Columns)
	}
	if row > float64(v.grid.Rows)-0.5 {
		row -= float64(v.grid.Rows)
	}
	if len(at) > 2 {
		column += math.Mod(math.Round(at[2]), float64(v.grid.Layers)) * float64(v.grid.Columns+1)
	}
	return point{(v.centres[0].x + column) * v.cell.x, (v.centres[0].y + row*v.rowHeight()) * v.cell.y}
}

// shape is a unit's cell, shrunk about its centre.
func (v view) shape(unit int, scale float64) polygon {
	centre, shape := v.centre(unit), make(polygon, len(v.outline))
	for k, corner := range v.outline {
		shape[k] = point{centre.x + scale*corner.x*v.cell.x, centre.y + scale*corner.y*v.cell.y}
	}
	return shape
}

// paint fills each unit's cell, or a share of its area. Cells of one colour make one shape.
func (v view) paint(p pen, look func(unit int) (colour color.RGBA, area float64)) {
	var order []color.RGBA
	shapes := map[color.RGBA][]polygon{}
	for unit := range v.centres {
		colour, area := look(unit)
		if !(area > 0) {
			continue
		}
		if shapes[colour] == nil {
			order = append(order, colour)
		}
		// Whole cells overlap by a hair, so that no seam shows.
		shapes[colour] = append(shapes[colour], v.shape(unit, math.Sqrt(area)*(1+0.5/v.cell.x)))
	}
	for _, colour := range order {
		p.fill(colour, shapes[colour]...)
	}
}

// sides returns the sides that lie between two units which are apart.
func (v view) sides(apart func(a, b int) bool) (lines []polygon) {
	for unit, neighbours := range v.across {
		for side, other := range neighbours {
			if other > unit && apart(unit, other) {
				lines = append(lines, v.shape(unit, 1).closed()[side:side+2])
			}
		}
	}
	return lines
}

// separate draws a fine line between all cells, if they are large enough to bear it.
func (v view) separate(p pen) {
	if v.cell.x >= 16 {
		p.stroke(white, 0.6, v.sides(func(int, int) bool { return true })...)
	}
}

func (v view) block(draw func(pen)) block {
	return block{v.width * v.cell.x, v.height * v.cell.y, draw}
}

// numbered is a block with the grid's rows and columns numbered or, without a grid, the units.
func (v view) numbered(draw func(pen)) block {
	inner := v.block(draw)
	if !v.onGrid() {
		return v.block(func(p pen) {
			draw(p)
			for unit := 0; v.cell.x >= 36 && unit < len(v.centres); unit++ {
				corner, text := v.shape(unit, 1)[0], strconv.Itoa(unit)
				p.tag(text, point{corner.x + tickText.width(text)/2 + 2, corner.y + 6}, tickText)
			}
		})
	}
	const top = 16
	layers, left := cmp.Or(v.grid.Layers, 1), tickText.width(strconv.Itoa(v.grid.Rows-1))+6
	numbers := func(length int, cell float64) []tick {
		return span{0, float64(length - 1)}.ticks(length, max(1, 22/cell))
	}
	whole := block{left + inner.width, top + inner.height, func(p pen) {
		p = p.moved(left, top)
		draw(p)
		for _, t := range numbers(v.grid.Rows, v.cell.y) {
			p.text(t.text, point{-5, v.centre(int(t.value) * v.grid.Columns * layers).y}, tickText.ending())
		}
		for layer := range layers {
			for _, t := range numbers(v.grid.Columns, v.cell.x) {
				p.text(t.text, point{v.centre(int(t.value)*layers + layer).x, -9}, tickText.centred())
			}
			if layers > 1 {
				p.text("layer "+strconv.Itoa(layer), point{v.shape(layer, 1)[0].x, inner.height + 10}, tickText)
			}
		}
	}}
	if layers > 1 {
		whole.height += top
	}
	return whole
}
