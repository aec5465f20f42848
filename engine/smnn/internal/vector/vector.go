// Package vector is float64 arithmetic on short vectors, with the same bits on
// every processor: sums have a fixed order and no product is fused with one.
package vector

import "math"

// Dot returns a·b.
func Dot(a, b []float64) float64 {
	var s0, s1, s2, s3 float64
	b = b[:len(a)]
	for len(a) >= 4 && len(b) >= 4 {
		s0 += float64(a[0] * b[0])
		s1 += float64(a[1] * b[1])
		s2 += float64(a[2] * b[2])
		s3 += float64(a[3] * b[3])
		a, b = a[4:], b[4:]
	}
	for j, value := range a {
		s0 += float64(value * b[j])
	}
	return (s0 + s2) + (s1 + s3)
}

// SquaredDistance returns |a - b|².
func SquaredDistance(a, b []float64) (total float64) {
	b = b[:len(a)]
	for j, value := range a {
		difference := value - b[j]
		total += float64(difference * difference)
	}
	return total
}

// Norm returns |a|, even where its square would overflow or underflow.
func Norm(a []float64) float64 {
	if square := Dot(a, a); square > 0x1p-900 && square < 0x1p900 {
		return math.Sqrt(square)
	}
	largest, total := Largest(a), 0.0
	if largest == 0 {
		return 0
	}
	for _, value := range a {
		total += float64((value / largest) * (value / largest))
	}
	return largest * math.Sqrt(total)
}

// Largest returns the greatest size of a value.
func Largest(a []float64) (largest float64) {
	for _, value := range a {
		if size := math.Abs(value); size > largest {
			largest = size
		}
	}
	return largest
}

// Sum adds the values in order.
func Sum(a []float64) (total float64) {
	for _, value := range a {
		total += value
	}
	return total
}

// Subtract sets dst to a - b.
func Subtract(dst, a, b []float64) {
	a, b = a[:len(dst)], b[:len(dst)]
	for j := range dst {
		dst[j] = a[j] - b[j]
	}
}

// AddScaled adds factor·a to dst.
func AddScaled(dst []float64, factor float64, a []float64) {
	a = a[:len(dst)]
	for j := range dst {
		dst[j] += float64(factor * a[j])
	}
}

// Multiply multiplies each value of dst by that of a.
func Multiply(dst, a []float64) {
	a = a[:len(dst)]
	for j := range dst {
		dst[j] *= a[j]
	}
}

// Scale multiplies dst by a factor.
func Scale(dst []float64, factor float64) {
	for j := range dst {
		dst[j] *= factor
	}
}

// Rows is a matrix, row after row.
type Rows struct {
	Values []float64
	Width  int
}

// NewRows returns a matrix of zeros. Width is at least 1.
func NewRows(count, width int) Rows { return Rows{make([]float64, count*width), width} }

// Len returns the number of rows.
func (r Rows) Len() int { return len(r.Values) / r.Width }

// At returns row i, which shares the matrix's values.
func (r Rows) At(i int) []float64 { return r.Values[i*r.Width:][:r.Width:r.Width] }

// Slice returns the rows from first up to end, which share the matrix's values.
func (r Rows) Slice(first, end int) Rows { return Rows{r.Values[first*r.Width : end*r.Width], r.Width} }

// Gather returns a copy of the given rows.
func (r Rows) Gather(rows []int) Rows {
	gathered := NewRows(len(rows), r.Width)
	for at, i := range rows {
		copy(gathered.At(at), r.At(i))
	}
	return gathered
}

// Select is Gather for distinct rows of a matrix that is not needed afterwards. If
// they are most of it, they take its memory.
func (r Rows) Select(rows []int) Rows {
	if 2*len(rows) < r.Len() {
		return r.Gather(rows)
	}
	// place says where each row now is, and holder which row each place has.
	place, holder := make([]int, r.Len()), make([]int, r.Len())
	for i := range place {
		place[i], holder[i] = i, i
	}
	for at, i := range rows {
		from, displaced := place[i], holder[at]
		a, b := r.At(at), r.At(from)
		for j := range a {
			a[j], b[j] = b[j], a[j]
		}
		place[displaced], holder[from] = from, displaced
	}
	return r.Slice(0, len(rows))
}

// Mean returns the centroid of the rows.
func (r Rows) Mean() []float64 {
	mean := make([]float64, r.Width)
	for i := range r.Len() {
		AddScaled(mean, 1, r.At(i))
	}
	Scale(mean, 1/float64(r.Len()))
	return mean
}
