package figure

import (
	"image"
	"math"

	"golang.org/x/image/draw"

	"github.com/topolearn/topolearn/engine/dataset"
)

// imaging shows rows as images, from black at the low end of its span to white at the high.
type imaging struct {
	width, height, channels int
	// planar says that a row holds one whole channel after another, as PyTorch has images.
	planar bool
	span
}

// newImaging takes its span from some rows. It is nil unless rows are images.
func newImaging(schema dataset.Schema, rows ...[]float64) *imaging {
	shape := schema.ImageShape
	if shape == nil {
		return nil
	}
	const mostChannels = 4
	m := &imaging{span: spanOf(rows...).withZero()}
	m.planar = len(shape) == 3 && shape[0] <= mostChannels && shape[2] > mostChannels
	if m.planar {
		shape = shape[1:]
	}
	m.height, m.width = shape[0], shape[1]
	m.channels = len(schema.Columns) / (m.height * m.width)
	if m.low == m.high {
		m.high = 1
	}
	return m
}

// coloured says that the first three channels are red, green and blue. Otherwise the first is grey.
func (m *imaging) coloured() bool { return m.channels >= 3 }

// column is where a row holds one channel of a pixel.
func (m *imaging) column(pixel, channel int) int {
	if m.planar {
		return channel*m.width*m.height + pixel
	}
	return pixel*m.channels + channel
}

func (m *imaging) shade(value float64) uint8 {
	if math.IsNaN(value) {
		return 0
	}
	return uint8(math.Round(255 * m.share(value)))
}

func (m *imaging) image(row []float64) *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, m.width, m.height))
	for pixel := range m.width * m.height {
		for channel := range 3 {
			at := m.column(pixel, 0)
			if m.coloured() {
				at = m.column(pixel, channel)
			}
			picture.Pix[4*pixel+channel] = m.shade(row[at])
		}
		picture.Pix[4*pixel+3] = 255
	}
	return picture
}

// size returns the largest size within a square that keeps an image's proportions.
func (m *imaging) size(side float64) (width, height float64) {
	longer := float64(max(m.width, m.height))
	return side * float64(m.width) / longer, side * float64(m.height) / longer
}

// tile is a row's image within a square, above some lines of text.
func (m *imaging) tile(row []float64, side float64, captions ...string) block {
	width, height := m.size(side)
	parts := []block{{width, height + 3, func(p pen) { p.image(m.image(row), 0, 0, width, height) }}}
	for _, caption := range captions {
		parts = append(parts, line(caption, tickText, side))
	}
	return stack(0, parts...)
}

func enlarged(picture *image.RGBA, factor int) *image.RGBA {
	larger := image.NewRGBA(image.Rectangle{Max: picture.Rect.Size().Mul(factor)})
	draw.NearestNeighbor.Scale(larger, larger.Rect, picture, picture.Rect, draw.Src, nil)
	return larger
}

func (m *imaging) shades(row []float64) []byte {
	shades := make([]byte, len(row))
	for j, value := range row {
		shades[j] = m.shade(value)
	}
	return shades
}
