// Package digits rounds numbers for people to read.
package digits

import (
	"math"
	"strconv"
)

// Text writes so many significant digits of a number, and all those before its point.
func Text(value float64, digits int) string {
	if size := math.Abs(value); size >= math.Pow10(digits-1) && size < 1e15 {
		return strconv.FormatFloat(value, 'f', 0, 64)
	}
	return strconv.FormatFloat(value, 'g', digits, 64)
}

// ToTellApart returns the significant digits, three at least, that show the first digit of two numbers' difference.
func ToTellApart(a, b float64) int {
	const fewest, most = 3, 15
	digits := math.Ceil(math.Log10(max(math.Abs(a), math.Abs(b))/math.Abs(a-b))) + 1
	if a == b || !(digits > fewest) {
		return fewest
	}
	return int(min(digits, most))
}

// Usual is the significant digits of a number in a table.
const Usual = 4

// ToCompare returns the digits for values that stand side by side, some of them from prototypes.
// It passes over differences too fine for a prototype's float32, which are only rounding.
func ToCompare(values ...float64) int {
	const mostInFloat32 = 8
	digits := Usual
	for k, a := range values {
		for _, b := range values[:k] {
			if needed := ToTellApart(a, b); needed <= mostInFloat32 {
				digits = max(digits, needed)
			}
		}
	}
	return digits
}
