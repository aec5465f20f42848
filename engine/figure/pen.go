package figure

import (
	"image"
	"image/color"
	"math"

	"gonum.org/v1/plot/vg"
)

// point is in typographic points, rightwards and downwards.
type point struct{ x, y float64 }

type polygon []point

func rectangle(x, y, width, height float64) polygon {
	return polygon{{x, y}, {x + width, y}, {x + width, y + height}, {x, y + height}}
}

// regular returns a polygon with its first corner a fraction of a turn past straight up.
func regular(centre point, radius float64, corners int, turn float64) polygon {
	shape := make(polygon, corners)
	for k := range shape {
		sin, cos := math.Sincos(2 * math.Pi * (float64(k)/float64(corners) + turn))
		shape[k] = point{centre.x + radius*sin, centre.y - radius*cos}
	}
	return shape
}

func circle(centre point, radius float64) polygon {
	return regular(centre, radius, 10+int(radius), 0)
}

// closed returns the line that goes round a polygon.
func (shape polygon) closed() polygon { return append(shape[:len(shape):len(shape)], shape[0]) }

// pen draws on a canvas from an origin of its own.
type pen struct {
	canvas     vg.Canvas
	pageHeight float64
	origin     point
}

func (p pen) moved(x, y float64) pen {
	p.origin = point{p.origin.x + x, p.origin.y + y}
	return p
}

func (p pen) onCanvas(at point) vg.Point {
	return vg.Point{X: vg.Length(p.origin.x + at.x), Y: vg.Length(p.pageHeight - p.origin.y - at.y)}
}

func (p pen) path(lines []polygon, closed bool) (path vg.Path) {
	for _, line := range lines {
		path.Move(p.onCanvas(line[0]))
		for _, at := range line[1:] {
			path.Line(p.onCanvas(at))
		}
		if closed {
			path.Close()
		}
	}
	return path
}

func (p pen) fill(colour color.RGBA, shapes ...polygon) {
	if len(shapes) > 0 {
		p.canvas.SetColor(colour)
		p.canvas.Fill(p.path(shapes, true))
	}
}

func (p pen) stroke(colour color.RGBA, width float64, lines ...polygon) {
	if len(lines) > 0 {
		p.canvas.SetColor(colour)
		p.canvas.SetLineWidth(vg.Length(width))
		p.canvas.Stroke(p.path(lines, false))
	}
}

// image fills a rectangle. Viewers blur what they enlarge, so it is enlarged here.
func (p pen) image(picture *image.RGBA, x, y, width, height float64) {
	factor := int(math.Ceil(width * pixelsPerPoint / float64(picture.Rect.Dx())))
	p.canvas.DrawImage(vg.Rectangle{Min: p.onCanvas(point{x, y + height}), Max: p.onCanvas(point{x + width, y})}, enlarged(picture, factor))
}
