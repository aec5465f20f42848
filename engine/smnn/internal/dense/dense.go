// Package dense is arithmetic on matrices of some hundreds of rows, with the same
// bits on every processor. Those of BLAS and LAPACK differ.
package dense

import (
	"math"

	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
	"github.com/topolearn/topolearn/internal/simd"
)

const (
	// lanes is what a range of columns is rounded to, so that the vector kernels take all of it.
	lanes = 8
	// panel is the rows of a triangle that one product serves.
	panel = 16
	// strip is the columns of a triangle that one product takes; the zeros above them are skipped.
	strip = 32
)

// Algebra does the arithmetic with a set of kernels.
type Algebra struct{ *simd.Kernels }

// Whole returns all of a matrix as a block.
func Whole(a vector.Rows) simd.Block {
	return simd.Block{Values: a.Values, Rows: a.Len(), Columns: a.Width, Stride: a.Width}
}

// Transposed returns a copy with rows and columns exchanged.
func Transposed(a vector.Rows) vector.Rows {
	return vector.Rows{Values: transpose(make([]float64, len(a.Values)), Whole(a), 1).Values, Width: a.Len()}
}

// transpose writes factor·aᵀ at the start of some room.
func transpose(room []float64, a simd.Block, factor float64) simd.Block {
	for first := 0; first < a.Rows; first += lanes {
		count := min(lanes, a.Rows-first)
		for j := range a.Columns {
			column := a.Values[first*a.Stride+j:]
			cells := room[j*a.Rows+first:][:count]
			for i := range cells {
				cells[i] = factor * column[i*a.Stride]
			}
		}
	}
	return simd.Block{Values: room[:a.Rows*a.Columns], Rows: a.Columns, Columns: a.Rows, Stride: a.Rows}
}

// Times returns a·b.
func (k Algebra) Times(a, b vector.Rows) vector.Rows {
	product := vector.NewRows(a.Len(), b.Width)
	k.AddProduct(Whole(product), Whole(a), Whole(b))
	return product
}

// AddSquares adds Σ weights[i]·aᵢ·aᵢᵀ to the upper triangle of sums, and may change the cells below it.
func (k Algebra) AddSquares(sums, a vector.Rows, weights []float64) {
	const band = 2 * panel
	rows, n := a.Len(), a.Width
	room := make([]float64, min(band, n)*rows)
	for first := 0; first < n; first += band {
		columns := transpose(room, Whole(a).Part(0, first, rows, band), 1)
		for j := range columns.Rows {
			vector.Multiply(columns.Row(j), weights)
		}
		k.AddProduct(Whole(sums).Part(first, first, band, n), columns, Whole(a).Part(0, first, rows, n))
	}
}

// Mirror copies the upper triangle of a square matrix to the lower.
func Mirror(a vector.Rows) {
	n := a.Width
	for first := 0; first < n; first += lanes {
		for i := first + 1; i < n; i++ {
			cells := a.Values[i*n:][first:min(first+lanes, i)]
			column := a.Values[first*n+i:]
			for j := range cells {
				cells[j] = column[j*n]
			}
		}
	}
}

// Factor replaces a positive definite matrix, given by its upper triangle, with its
// Cholesky factor: the upper triangular U for which UᵀU is the matrix.
func (k Algebra) Factor(a vector.Rows) {
	// Rounding can take a pivot of a nearly singular matrix below 0.
	const leastPivot = 1e-12
	n := a.Width
	room := make([]float64, panel*n)
	var diagonal, column [panel]float64
	for first := 0; first < n; first += panel {
		rows := Whole(a).Part(first, first, panel, n)
		for i := range rows.Rows {
			diagonal[i] = rows.Row(i)[i]
		}
		above := Whole(a).Part(0, first, first, n)
		k.AddProduct(rows, transpose(room, above.Part(0, 0, first, panel), -1), above)
		for i := range rows.Rows {
			row := rows.Row(i)
			for earlier := range i {
				column[earlier] = -rows.Row(earlier)[i]
			}
			k.Combine(row, column[:i], rows.Values, n)
			root := math.Sqrt(max(row[i], leastPivot*diagonal[i]))
			vector.Scale(row[i:], 1/root)
			row[i] = root
			clear(a.At(first + i)[:first+i])
		}
	}
}

// Solve replaces b with the x for which UᵀU·x is b.
func (k Algebra) Solve(u, b vector.Rows) {
	columns := Transposed(b)
	for c := range columns.Len() {
		x := columns.At(c)
		for i := range x {
			x[i] /= u.At(i)[i]
			k.AddScaled(x[i+1:], -x[i], u.At(i)[i+1:])
		}
		for i := len(x) - 1; i >= 0; i-- {
			x[i] = (x[i] - vector.Dot(u.At(i)[i+1:], x[i+1:])) / u.At(i)[i]
		}
	}
	copy(b.Values, Transposed(columns).Values)
}

// Invert replaces U with the inverse of UᵀU. scratch has the same shape.
func (k Algebra) Invert(u, scratch vector.Rows) {
	n := u.Width
	room := make([]float64, panel*n)
	lower := Whole(scratch)
	k.invertTransposed(lower, Whole(u), room)
	clear(u.Values)
	for first := 0; first < n; first += panel {
		// Only the upper triangle is needed, and a row of lower ends at its diagonal.
		columns := transpose(room, lower.Part(first, first, n, panel), 1)
		for from := first; from < n; from += strip {
			k.AddProduct(Whole(u).Part(first, from, panel, strip), columns.Part(0, from-first, panel, n), lower.Part(from, from, n, strip))
		}
	}
	Mirror(u)
}

// invertTransposed sets lower to the inverse of Uᵀ.
func (k Algebra) invertTransposed(lower, u simd.Block, room []float64) {
	n := u.Rows
	clear(lower.Values)
	var column [panel]float64
	for first := 0; first < n; first += panel {
		rows := lower.Part(first, 0, panel, first+panel)
		columns := transpose(room, u.Part(0, first, first, panel), -1)
		for from := 0; from < first; from += strip {
			width := min(strip, first-from)
			k.AddProduct(rows.Part(0, from, panel, width), columns.Part(0, from, panel, n), lower.Part(from, from, first-from, width))
		}
		for i := range rows.Rows {
			own := first + i
			for earlier := range i {
				column[earlier] = -u.Row(first + earlier)[own]
			}
			row := rows.Row(i)
			k.Combine(row, column[:i], rows.Values, n)
			row[own] = 1
			vector.Scale(row[:own+1], 1/u.Row(own)[own])
		}
	}
}
