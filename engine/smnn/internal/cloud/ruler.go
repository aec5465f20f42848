package cloud

import (
	"slices"

	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
	"github.com/topolearn/topolearn/internal/buffer"
)

const (
	// RulerRows is how many locations at a time make a Ruler fastest.
	RulerRows = 32
	// stripAxes keeps that many locations' values in the first cache while the points go by.
	stripAxes = 96
	// lanes is the float64 values in the widest vector.
	lanes = 8
	// A squared distance under this share of its ends' squared norms has lost too many digits to a product.
	leastShare = 1.0 / 64
)

// Wide reports whether the distances between all of a cloud's points are cheaper
// than a search among them: they take no more than twice the points' own memory.
func (c *Cloud) Wide() bool { return c.Points.Width > 1024 && c.Points.Len() <= 2*c.Points.Width }

// Known returns a point's squared distance from every point, or nil if no Ruler has learnt them.
func (c *Cloud) Known(point int32) []float64 {
	if squares := c.between()[point].Load(); squares != nil {
		return *squares
	}
	return nil
}

// Ruler measures squared distances from all the points, without their lifts, on one goroutine.
// They have the same bits whatever the kernels and whichever locations come together.
type Ruler struct {
	cloud *Cloud
	// strip holds some axes of the locations, an axis in each row. products has a row for each point.
	strip, products []float64
}

// NewRuler returns a Ruler with its own scratch space.
func (c *Cloud) NewRuler() *Ruler { return &Ruler{cloud: c} }

// Measure fills a row of squares for each location.
func (r *Ruler) Measure(squares, locations vector.Rows) {
	r.measure(locations.Len(), squares.At, locations.At)
}

// Learn makes the distances of some points Known. If any are not yet, and more
// says that others will be wanted, it fills its pass over the cloud with those.
func (r *Ruler) Learn(points []int32, more bool) {
	c := r.cloud
	var unknown []int32
	for _, point := range points {
		if c.Known(point) == nil {
			unknown = append(unknown, point)
		}
	}
	if unknown == nil {
		return
	}
	count := int32(c.Points.Len())
	for step := int32(1); more && step < count && len(unknown) < RulerRows; step++ {
		if other := (unknown[0] + step) % count; c.Known(other) == nil && !slices.Contains(unknown, other) {
			unknown = append(unknown, other)
		}
	}
	squares := make([][]float64, len(unknown))
	for i := range squares {
		squares[i] = make([]float64, count)
	}
	r.measure(len(unknown), func(i int) []float64 { return squares[i] }, func(i int) []float64 { return c.Points.At(int(unknown[i])) })
	for i, point := range unknown {
		c.between()[point].Store(&squares[i])
	}
}

func (r *Ruler) measure(count int, squaresOf, locationOf func(i int) []float64) {
	points := r.cloud.Points
	products := r.multiply(count, locationOf)
	for i := range count {
		location, squares := locationOf(i), squaresOf(i)
		norm := vector.Dot(location, location)
		for point, pointNorm := range r.cloud.norms() {
			norms := norm + pointNorm
			squares[point] = norms - float64(2*products.At(point)[i])
			if squares[point] < leastShare*norms {
				squares[point] = vector.SquaredDistance(location, points.At(point))
			}
		}
	}
}

// multiply returns each point's products with the locations, summed in order of axis.
func (r *Ruler) multiply(count int, locationOf func(i int) []float64) vector.Rows {
	points := r.cloud.Points
	stride := (count + lanes - 1) / lanes * lanes
	r.strip = buffer.Resized(r.strip, stripAxes*stride)
	r.products = buffer.Resized(r.products, points.Len()*stride)
	clear(r.strip)
	clear(r.products)
	products := vector.Rows{Values: r.products, Width: stride}
	for first := 0; first < points.Width; first += stripAxes {
		end := min(points.Width, first+stripAxes)
		for i := range count {
			for axis, value := range locationOf(i)[first:end] {
				r.strip[axis*stride+i] = value
			}
		}
		for point := range points.Len() {
			r.cloud.Kernels.Combine(products.At(point), points.At(point)[first:end], r.strip, stride)
		}
	}
	return products
}

func squaredNorms(points vector.Rows) []float64 {
	norms := make([]float64, points.Len())
	for i := range norms {
		norms[i] = vector.Dot(points.At(i), points.At(i))
	}
	return norms
}
