// Package predicate answers the two questions that a Delaunay triangulation
// rests on, exactly and in any dimension. Each is the sign of a determinant,
// taken in float64 where an error bound allows and in integers otherwise.
package predicate

import (
	"math"

	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
)

// Tester tests numbered points on one goroutine.
type Tester struct {
	points vector.Rows
	lifts  []float64
	// matrix is the determinant in hand, and norms bounds its columns' squared norms.
	matrix, norms []float64
	integers      integers
}

// NewTester returns a Tester of points within ±1, each of whose squared
// distances is raised by its lift.
func NewTester(points vector.Rows, lifts []float64) *Tester {
	order := points.Width + 1
	return &Tester{points: points, lifts: lifts, matrix: make([]float64, order*order), norms: make([]float64, order)}
}

// Orientation returns the sign of the volume of a simplex of d+1 points.
func (t *Tester) Orientation(simplex []int32) int {
	return t.sign(simplex[1:], simplex[0])
}

// InSphere returns 1 if a point is inside the sphere of a simplex of positive
// orientation, -1 if it is outside, and 0 if it is on it.
func (t *Tester) InSphere(simplex []int32, point int32) int {
	if t.points.Width%2 == 1 {
		return -t.sign(simplex, point)
	}
	return t.sign(simplex, point)
}

// sign is that of the determinant with a row u - origin for each point u. With
// d+1 rows it has a last column of lifted squared distances.
func (t *Tester) sign(rows []int32, origin int32) int {
	if t.points.Width == 2 {
		if sign := t.planeSign(rows, origin); sign != 0 {
			return sign
		}
	}
	order, from := len(rows), t.points.At(int(origin))
	norms := t.norms[:order]
	clear(norms)
	for k, point := range rows {
		row, square := t.matrix[k*order:][:order], 0.0
		for j, value := range t.points.At(int(point)) {
			y := value - from[j]
			row[j] = y
			norms[j] += y * y
			square += y * y
		}
		if last := len(from); last < order {
			lift := t.lifts[point] - t.lifts[origin]
			size := square + math.Abs(lift)
			row[last], norms[last] = square+lift, norms[last]+size*size
		}
	}
	if sign, certain := filteredSign(t.matrix, norms); certain {
		return sign
	}
	if t.shareACoordinate(rows, from) {
		return 0
	}
	return t.integers.sign(t.points, t.lifts, rows, origin)
}

// shareACoordinate spots the commonest zero, that of whole-number columns.
func (t *Tester) shareACoordinate(rows []int32, from []float64) bool {
	for j, value := range from {
		shared := true
		for _, point := range rows {
			shared = shared && t.points.At(int(point))[j] == value
		}
		if shared {
			return true
		}
	}
	return false
}

// filteredSign eliminates with partial pivoting. The result is the exact
// determinant of a matrix whose column j is off by at most about
// n·ε·(√n·Σ|U[k][j]| + 2·norm[j]): the backward error of LU (Higham, Accuracy
// and Stability of Numerical Algorithms, theorem 9.3) and the rounding of the
// entries. By Hadamard's inequality the determinant, over the product of the
// norms, is then off by little more than the sum of those errors over their norms.
func filteredSign(matrix, squaredNorms []float64) (sign int, certain bool) {
	n := len(squaredNorms)
	ratio, growth := 1.0, 0.0
	for j, squaredNorm := range squaredNorms {
		pivotRow, largest := j, 0.0
		for k := j; k < n; k++ {
			if size := math.Abs(matrix[k*n+j]); size > largest {
				pivotRow, largest = k, size
			}
		}
		// Below this size underflow would escape the bound.
		if largest < 0x1p-400 {
			return 0, false
		}
		pivots := matrix[j*n+j:][:n-j]
		if pivotRow != j {
			ratio = -ratio
			other := matrix[pivotRow*n+j:][:len(pivots)]
			for c := range pivots {
				pivots[c], other[c] = other[c], pivots[c]
			}
		}
		for k := j + 1; k < n; k++ {
			row := matrix[k*n+j:][:len(pivots)]
			multiplier := row[0] / pivots[0]
			for c := 1; c < len(pivots); c++ {
				row[c] -= multiplier * pivots[c]
			}
		}
		for k := range j {
			largest += math.Abs(matrix[k*n+j])
		}
		inverseNorm := 1 / math.Sqrt(squaredNorm)
		ratio, growth = ratio*pivots[0]*inverseNorm, growth+largest*inverseNorm
	}
	size := float64(n)
	bound := 0x1p-52 * (size + 2) * (math.Sqrt(size)*growth + 2*size)
	return int(math.Copysign(1, ratio)), math.Abs(ratio) > bound && bound < 0.1
}
