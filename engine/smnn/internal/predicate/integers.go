package predicate

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
)

// integers takes a determinant without rounding, and reuses its numbers' room.
type integers struct {
	cells         []big.Int
	term, product big.Int
}

// split writes a value as whole·2^exponent, with whole odd or both 0.
func split(value float64) (whole int64, exponent int) {
	if value == 0 {
		return 0, 0
	}
	fraction, exponent := math.Frexp(value)
	whole = int64(fraction * (1 << 53))
	zeros := bits.TrailingZeros64(uint64(whole))
	return whole >> zeros, exponent - 53 + zeros
}

// difference sets dst to (a - b)/2^unit, which is whole.
func (z *integers) difference(dst *big.Int, a, b float64, unit int) *big.Int {
	whole, exponent := split(a)
	dst.Lsh(dst.SetInt64(whole), uint(exponent-unit))
	whole, exponent = split(b)
	return dst.Sub(dst, z.term.Lsh(z.term.SetInt64(whole), uint(exponent-unit)))
}

// sign is the exact twin of Tester.sign.
func (z *integers) sign(points vector.Rows, lifts []float64, rows []int32, origin int32) int {
	order, from := len(rows), points.At(int(origin))
	if len(z.cells) < order*order {
		z.cells = make([]big.Int, order*order)
	}
	// Coordinates count in 2^unit, and lifts in its square.
	unit := 0
	include := func(point int32) {
		for _, value := range points.At(int(point)) {
			_, exponent := split(value)
			unit = min(unit, exponent)
		}
		if order > points.Width {
			_, exponent := split(lifts[point])
			unit = min(unit, exponent>>1)
		}
	}
	include(origin)
	for _, point := range rows {
		include(point)
	}
	for k, point := range rows {
		row := z.cells[k*order:][:order]
		for j, value := range points.At(int(point)) {
			z.difference(&row[j], value, from[j], unit)
		}
		if order > points.Width {
			height := z.difference(&row[points.Width], lifts[point], lifts[origin], 2*unit)
			for j := range points.Width {
				height.Add(height, z.term.Mul(&row[j], &row[j]))
			}
		}
	}
	return z.eliminate(order)
}

// eliminate is Bareiss's elimination, in which every division is exact.
func (z *integers) eliminate(order int) int {
	at := func(row, column int) *big.Int { return &z.cells[row*order+column] }
	sign := 1
	for j := range order {
		pivotRow := j
		for pivotRow < order && at(pivotRow, j).Sign() == 0 {
			pivotRow++
		}
		if pivotRow == order {
			return 0
		}
		if pivotRow != j {
			sign = -sign
			for c := j; c < order; c++ {
				*at(j, c), *at(pivotRow, c) = *at(pivotRow, c), *at(j, c)
			}
		}
		for k := j + 1; k < order; k++ {
			for c := j + 1; c < order; c++ {
				z.product.Sub(z.product.Mul(at(k, c), at(j, j)), z.term.Mul(at(k, j), at(j, c)))
				if j == 0 {
					at(k, c).Set(&z.product)
				} else {
					at(k, c).QuoRem(&z.product, at(j-1, j-1), &z.term)
				}
			}
		}
	}
	return sign * at(order-1, order-1).Sign()
}
