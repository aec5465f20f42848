package figure

import (
	"image"
	"image/draw"

	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// pdfCanvas mends two faults of vgpdf's canvas.
type pdfCanvas struct{ vg.Canvas }

// DrawImage turns the image over first, as vgpdf draws it upside down.
func (c pdfCanvas) DrawImage(place vg.Rectangle, picture image.Image) {
	box := picture.Bounds()
	turned := image.NewRGBA(box)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		draw.Draw(turned, image.Rect(box.Min.X, y, box.Max.X, y+1), picture, image.Pt(box.Min.X, box.Min.Y+box.Max.Y-1-y), draw.Src)
	}
	c.Canvas.DrawImage(place, turned)
}

// FillString draws letters as shapes, as vgpdf garbles every letter outside ASCII.
func (c pdfCanvas) FillString(face font.Face, start vg.Point, text string) {
	var buffer sfnt.Buffer
	var path vg.Path
	em := fixed.I(int(face.Face.UnitsPerEm()))
	scale := face.Font.Size / vg.Length(em)
	place := func(at fixed.Point26_6) vg.Point {
		return start.Add(vg.Point{X: vg.Length(at.X), Y: -vg.Length(at.Y)}.Scale(scale))
	}
	for _, letter := range text {
		// The font is embedded and whole, so reading it cannot fail.
		glyph, _ := face.Face.GlyphIndex(&buffer, letter)
		segments, _ := face.Face.LoadGlyph(&buffer, glyph, em, nil)
		var last vg.Point
		for _, segment := range segments {
			end := place(segment.Args[0])
			switch segment.Op {
			case sfnt.SegmentOpMoveTo:
				path.Move(end)
			case sfnt.SegmentOpQuadTo:
				// PDF has only cubic curves.
				pull := end.Scale(2.0 / 3)
				end = place(segment.Args[1])
				path.CubeTo(last.Scale(1.0/3).Add(pull), end.Scale(1.0/3).Add(pull), end)
			default:
				path.Line(end)
			}
			last = end
		}
		advance, _ := face.Face.GlyphAdvance(&buffer, glyph, em, xfont.HintingNone)
		start.X += vg.Length(advance) * scale
	}
	if path != nil {
		c.Fill(path)
	}
}
