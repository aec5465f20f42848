package space

import (
	"github.com/topolearn/topolearn/engine/smnn/internal/dense"
	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
	"github.com/topolearn/topolearn/internal/simd"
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

// fill writes some points' kernel with the centres from the given one on.
func (g gaussian) fill(kernel simd.Block, points vector.Rows, from int) {
	// Smaller powers would slow the arithmetic down, and add nothing.
	const lowest = -30
	for i := range kernel.Rows {
		copy(kernel.Row(i), g.halves[from:])
	}
	g.AddProduct(kernel, dense.Whole(points), dense.Whole(g.columns).Part(0, from, points.Width, kernel.Columns))
	for i := range kernel.Rows {
		row := kernel.Row(i)
		own := vector.Dot(points.At(i), points.At(i)) / 2
		for c, power := range row {
			power -= own
			if power > 0 {
				power = 0
			} else if !(power > lowest) {
				power = lowest
			}
			row[c] = power
		}
		g.Exps(row)
	}
}

// of returns the kernel of some points, a row for each.
func (g gaussian) of(points vector.Rows) vector.Rows {
	kernel := vector.NewRows(points.Len(), len(g.halves))
	g.fill(dense.Whole(kernel), points, 0)
	return kernel
}

// ofCentres writes the kernel of the centres themselves.
func (g gaussian) ofCentres(kernel, centres vector.Rows) {
	const band = 16
	n := centres.Len()
	for first := 0; first < n; first += band {
		g.fill(dense.Whole(kernel).Part(first, first, band, n), centres.Slice(first, min(first+band, n)), first)
	}
	for i := range n {
		kernel.At(i)[i] = 1
	}
	dense.Mirror(kernel)
}
