package logicle

import "math"

// A table is indexed by u = 1 + |value|·stretch, so that the exponent and the first bits
// of the fraction of u choose its piece, and the other bits give the place within it.
const (
	pieceBits = 4
	placeBits = 52 - pieceBits
	octaves   = 20
	// bitsOfOne are those of the float64 1.
	bitsOfOne = 1023 << 52
)

// Table takes values to the scale, to within 1e-9, many times as fast as solving for each.
type Table struct {
	curve   Curve
	stretch float64
	// pieces are polynomials in the place, from 0 to 1, with the constant first.
	pieces [octaves << pieceBits][6]float64
}

// knot is the distance from Zero on the scale at some u, and its first two derivatives by u.
type knot struct{ u, height, slope, bend float64 }

// NewTable joins knots by the quintics that agree with the curve in height, slope and bend.
func NewTable(curve Curve) *Table {
	t := &Table{curve: curve, stretch: 1 / (curve.Unit * (1 + curve.Ratio))}
	start := t.knot(0)
	for k := range t.pieces {
		end := t.knot(k + 1)
		// The length is a power of two, so products with it are exact.
		length := end.u - start.u
		linear := start.slope * length
		square := start.bend * length * length / 2
		// These are what the first three terms leave unexplained at the end.
		height := end.height - start.height - linear - square
		slope := end.slope*length - linear - 2*square
		bend := end.bend*length*length/2 - square
		t.pieces[k] = [6]float64{
			start.height, linear, square,
			float64(10*height) - 4*slope + bend,
			float64(-15*height) + float64(7*slope) - 2*bend,
			float64(6*height) - float64(3*slope) + bend,
		}
		start = end
	}
	return t
}

func (t *Table) knot(k int) knot {
	c := t.curve
	u := math.Float64frombits(bitsOfOne + uint64(k)<<placeBits)
	s := c.solve(float64((u - 1) * (1 + c.Ratio)))
	_, slope, bend := c.shape(s)
	// This is the slope of s by u.
	inverse := (1 + c.Ratio) / slope
	return knot{u, s / c.Rate, inverse / c.Rate, -inverse * inverse * bend / slope / c.Rate}
}

// Curve returns the way back.
func (t *Table) Curve() Curve { return t.curve }

// Scaled returns a value's place on the scale. NaN stays NaN.
func (t *Table) Scaled(value float64) float64 {
	bits := math.Float64bits(1+float64(math.Abs(value)*t.stretch)) - bitsOfOne
	k := bits >> placeBits
	if k >= uint64(len(t.pieces)) {
		return t.curve.Zero + math.Copysign(t.curve.solve(math.Abs(value)/t.curve.Unit)/t.curve.Rate, value)
	}
	p := &t.pieces[k]
	x := float64(int64(bits&(1<<placeBits-1))) * (1.0 / (1 << placeBits))
	height := p[4] + float64(x*p[5])
	height = p[3] + float64(x*height)
	height = p[2] + float64(x*height)
	height = p[1] + float64(x*height)
	height = p[0] + float64(x*height)
	return t.curve.Zero + math.Copysign(height, value)
}
