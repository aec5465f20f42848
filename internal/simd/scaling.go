package simd

// Scaling leads from a value to ((value - shift) / spread - centre)·Gain. Its slices have
// an entry for each value of a strip.
type Scaling struct {
	Shifts, Spreads, Centres []float64
	Gain                     float64
}

// Scale fills points from values, strip after strip. It gives the bits of Rescale and Place.
func (k *Kernels) Scale(points, values []float32, s Scaling) {
	for len(points) > 0 {
		size := min(len(points), len(s.Shifts))
		whole := k.wholeOf(size)
		if whole > 0 {
			scaleAVX2(points[:whole], values[:whole], s.Shifts, s.Spreads, s.Centres, s.Gain)
		}
		for j := whole; j < size; j++ {
			points[j] = float32(((float64(values[j])-s.Shifts[j])/s.Spreads[j] - s.Centres[j]) * s.Gain)
		}
		points, values = points[size:], values[size:]
	}
}
