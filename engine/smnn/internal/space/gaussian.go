package space

import (
	"github.com/topolearn/topolearn/engine/smnn/internal/dense"
	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
)

// gaussian is the kernel exp(-|x - c|²/2) round some centres c.
type gaussian struct {
	dense.Algebra
	// columns is the centres, transposed.
	columns vector.Rows
	// halves holds minus half of each one's squared length.
	halves []float64
}

func newGaussian(algebra dense.Algebra, centres vector.Rows) gaussian {
	g := gaussian{Algebra: algebra, columns: dense.Transposed(centres), halves: make([]float64, centres.Len())}
	for c := range g.halves {
		g.halves[c] = -vector.Dot(centres.At(c), centres.At(c)) / 2
	}
	return g
}

// fill writes a point's kernel with the centres from the given one on.
func (g gaussian) fill(dst, point []float64, from int) {
	// Smaller powers would slow the arithmetic down, and add nothing.
	const lowest = -30
	copy(dst, g.halves[from:])
	g.Combine(dst, point, g.columns.Values[from:], g.columns.Width)
	own := vector.Dot(point, point) / 2
	for c, power := range dst {
		power -= own
		if power > 0 {
			power = 0
		} else if !(power > lowest) {
			power = lowest
		}
		dst[c] = power
	}
	g.Exps(dst)
}

// of returns the kernel of some points, a row for each.
func (g gaussian) of(points vector.Rows) vector.Rows {
	kernel := vector.NewRows(points.Len(), len(g.halves))
	for i := range points.Len() {
		g.fill(kernel.At(i), points.At(i), 0)
	}
	return kernel
}

// ofCentres writes the kernel of the centres themselves.
func (g gaussian) ofCentres(kernel, centres vector.Rows) {
	for i := range centres.Len() {
		from := i &^ 7
		g.fill(kernel.At(i)[from:], centres.At(i), from)
		kernel.At(i)[i] = 1
	}
	dense.Mirror(kernel)
}
