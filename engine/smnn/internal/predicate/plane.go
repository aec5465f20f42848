package predicate

import "math"

// In the plane both determinants are written out. Each is then off by a few
// roundings of its permanent, the same sum with every term's size (Shewchuk,
// 1997); these bounds are some times his, to cover the lifts.
const (
	planeError = 0x1p-48
	// underflow covers products too small to keep their precision.
	underflow = 0x1p-1000
)

// planeSign is Tester.sign in two dimensions, or 0 if rounding could hide it.
func (t *Tester) planeSign(rows []int32, origin int32) int {
	values := t.points.Values
	x, y := values[2*int(origin)], values[2*int(origin)+1]
	ax, ay := values[2*int(rows[0])]-x, values[2*int(rows[0])+1]-y
	bx, by := values[2*int(rows[1])]-x, values[2*int(rows[1])+1]-y
	determinant, permanent := cross(ax, ay, bx, by)
	if len(rows) == 3 {
		cx, cy := values[2*int(rows[2])]-x, values[2*int(rows[2])+1]-y
		bc, bcSize := cross(bx, by, cx, cy)
		ca, caSize := cross(cx, cy, ax, ay)
		a, aSize := height(ax, ay, t.lifts[rows[0]]-t.lifts[origin])
		b, bSize := height(bx, by, t.lifts[rows[1]]-t.lifts[origin])
		c, cSize := height(cx, cy, t.lifts[rows[2]]-t.lifts[origin])
		determinant, permanent = a*bc+b*ca+c*determinant, aSize*bcSize+bSize*caSize+cSize*permanent
	}
	switch bound := planeError*permanent + underflow; {
	case determinant > bound:
		return 1
	case determinant < -bound:
		return -1
	}
	return 0
}

func cross(ax, ay, bx, by float64) (value, size float64) {
	return ax*by - ay*bx, math.Abs(ax*by) + math.Abs(ay*bx)
}

func height(x, y, lift float64) (value, size float64) {
	return x*x + y*y + lift, x*x + y*y + math.Abs(lift)
}
