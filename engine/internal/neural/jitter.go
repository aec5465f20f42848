package neural

import (
	"math"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/internal/exact"
)

// Jitter changes a training row a little each time that it is seen, so that the
// encoder learns what stays the same. Goroutines may share it.
type Jitter struct {
	// Noise is the deviation of what is added to each value.
	Noise float64
	// Image is nil unless the rows are images.
	Image *Image
	// Shift is the most that an image moves, as a share of its sides. Tilt is the most
	// that each entry of its linear map differs from the identity's.
	Shift, Tilt float64
}

// Image says how a row holds a picture.
type Image struct {
	dataset.ImageLayout
	// Centre has been taken from each value, and belongs to the place, not to the picture.
	Centre []float32
}

// Scratch returns the room that one goroutine needs for Apply.
func (j Jitter) Scratch() []float32 {
	if j.Image == nil {
		return nil
	}
	return make([]float32, (j.Image.Height+1)*(j.Image.Width+1))
}

// Apply writes a changed copy of a row.
func (j Jitter) Apply(dst, row, scratch []float32, random exact.Random) {
	if j.Image != nil && j.Shift+j.Tilt > 0 {
		j.Image.warp(dst, row, scratch, j.draw(random.Fork(0)))
	} else {
		copy(dst, row)
	}
	if j.Noise > 0 {
		// An even draw from ±√3 has a deviation of 1.
		reach := math.Sqrt(3) * j.Noise
		noise := random.Fork(1)
		for at := range dst {
			dst[at] += float32(reach * (2*noise.Uniform(at) - 1))
		}
	}
}

// affine says where the pixel at (y, x) is taken from. Each of its rows gives one
// coordinate, as a factor of y, a factor of x and a constant.
type affine [2][3]float32

func (j Jitter) draw(random exact.Random) (a affine) {
	middle := [2]float64{float64(j.Image.Height-1) / 2, float64(j.Image.Width-1) / 2}
	for axis, side := range []int{j.Image.Height, j.Image.Width} {
		upTo := func(index int, most float64) float64 { return most * (2*random.Uniform(3*axis+index) - 1) }
		byY, byX := upTo(0, j.Tilt), upTo(1, j.Tilt)
		// The tilt is about the middle of the image.
		constant := upTo(2, j.Shift*float64(side)) - byY*middle[0] - byX*middle[1]
		a[axis] = [3]float32{float32(byY), float32(byX), float32(constant)}
		a[axis][axis]++
	}
	return a
}

// warp interpolates between the four nearest pixels. Beyond an edge it repeats the edge.
func (m *Image) warp(dst, row, plane []float32, a affine) {
	// The plane has a spare row and column, so that every place has four pixels round it.
	stride := m.Width + 1
	lastY, lastX := float32(m.Height-1), float32(m.Width-1)
	for channel := range m.Channels {
		at := channel * m.ChannelStep
		for y := range m.Height {
			for x := range m.Width {
				plane[y*stride+x] = row[at] + m.Centre[at]
				at += m.PixelStep
			}
		}
		at = channel * m.ChannelStep
		for y := range m.Height {
			fromY, fromX := a[0][0]*float32(y)+a[0][2], a[1][0]*float32(y)+a[1][2]
			for range m.Width {
				top, down := split(fromY, lastY)
				left, along := split(fromX, lastX)
				above, below := plane[top*stride+left:][:2], plane[(top+1)*stride+left:][:2]
				upper := above[0] + along*(above[1]-above[0])
				lower := below[0] + along*(below[1]-below[0])
				dst[at] = upper + down*(lower-upper) - m.Centre[at]
				at += m.PixelStep
				fromY += a[0][1]
				fromX += a[1][1]
			}
		}
	}
}

// split brings a coordinate within 0..last, and parts it into a whole number and the rest.
func split(coordinate, last float32) (whole int, rest float32) {
	// Go's min and max, which mind NaN and the sign of 0, are slower.
	if coordinate < 0 {
		coordinate = 0
	} else if coordinate > last {
		coordinate = last
	}
	whole = int(coordinate)
	return whole, coordinate - float32(whole)
}
