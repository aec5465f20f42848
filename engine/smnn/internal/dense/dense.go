// Package dense is arithmetic on matrices of some hundreds of rows, with the same
// bits on every processor. Those of BLAS and LAPACK differ.
package dense

import (
	"math"

	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
	"github.com/topolearn/topolearn/internal/simd"
)

// lanes is what a range of columns is rounded to, so that the vector kernels take all of it.
const lanes = 8

// Algebra does the arithmetic with a set of kernels.
type Algebra struct{ *simd.Kernels }

// Transposed returns a copy with rows and columns exchanged.
func Transposed(a vector.Rows) vector.Rows {
	t := vector.NewRows(a.Width, a.Len())
	for i := range a.Len() {
		for j, value := range a.At(i) {
			t.Values[j*t.Width+i] = value
		}
	}
	return t
}

// Times returns a·b.
func (k Algebra) Times(a, b vector.Rows) vector.Rows {
	product := vector.NewRows(a.Len(), b.Width)
	if b.Width < lanes {
		columns := Transposed(b)
		for i := range a.Len() {
			for j := range b.Width {
				product.At(i)[j] = vector.Dot(a.At(i), columns.At(j))
			}
		}
		return product
	}
	for i := range a.Len() {
		k.Combine(product.At(i), a.At(i), b.Values, b.Width)
	}
	return product
}

// AddSquares adds Σ weights[i]·aᵢ·aᵢᵀ to the upper triangle of sums, and may change the cells below it.
func (k Algebra) AddSquares(sums, a vector.Rows, weights []float64) {
	column := make([]float64, a.Len())
	for j := range a.Width {
		for i := range column {
			column[i] = a.Values[i*a.Width+j] * weights[i]
		}
		from := j &^ (lanes - 1)
		k.Combine(sums.At(j)[from:], column, a.Values[from:], a.Width)
	}
}

// Mirror copies the upper triangle of a square matrix to the lower.
func Mirror(a vector.Rows) {
	for i := range a.Width {
		for j := range i {
			a.Values[i*a.Width+j] = a.Values[j*a.Width+i]
		}
	}
}

// Factor replaces a positive definite matrix, given by its upper triangle, with its
// Cholesky factor: the upper triangular U for which UᵀU is the matrix.
func (k Algebra) Factor(a vector.Rows) {
	// Rounding can take a pivot of a nearly singular matrix below 0.
	const leastPivot = 1e-12
	n := a.Width
	column := make([]float64, n)
	for i := range n {
		row := a.At(i)
		least := leastPivot * row[i]
		for above := range i {
			column[above] = -a.Values[above*n+i]
		}
		from := i &^ (lanes - 1)
		k.Combine(row[from:], column[:i], a.Values[from:], n)
		clear(row[:i])
		root := math.Sqrt(max(row[i], least))
		vector.Scale(row[i:], 1/root)
		row[i] = root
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
	const strip = 64
	n := u.Width
	column := make([]float64, n)
	// The rows of lower are those of the inverse of Uᵀ.
	lower := scratch
	clear(lower.Values)
	for i := range n {
		for above := range i {
			column[above] = -u.Values[above*n+i]
		}
		row := lower.At(i)
		for from := 0; from < i; from += strip {
			k.Combine(row[from:min(from+strip, n)], column[from:i], lower.Values[from*n+from:], n)
		}
		row[i] = 1
		vector.Scale(row[:i+1], 1/u.Values[i*n+i])
	}
	clear(u.Values)
	for i := range n {
		for below := i; below < n; below++ {
			column[below] = lower.Values[below*n+i]
		}
		end := min(n, (i+lanes)&^(lanes-1))
		k.Combine(u.At(i)[:end], column[i:], lower.Values[i*n:], n)
	}
	for i := range n {
		for j := range i {
			u.Values[j*n+i] = u.Values[i*n+j]
		}
	}
}
