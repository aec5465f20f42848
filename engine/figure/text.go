package figure

import (
	"image/color"
	"math"
	"strings"
	"sync"
	"unicode"

	xfont "golang.org/x/image/font"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/font/liberation"
	"gonum.org/v1/plot/vg"
)

type textStyle struct {
	size   float64
	colour color.RGBA
	bold   bool
	// align is the part of the text that lies before its point: 0, ½ or 1.
	align float64
	// upright text reads from the bottom up.
	upright bool
}

var (
	titleText   = textStyle{size: 17, colour: ink, bold: true}
	headingText = textStyle{size: 11, colour: ink, bold: true}
	plainText   = textStyle{size: 11, colour: ink}
	noteText    = textStyle{size: 11, colour: slate}
	tickText    = textStyle{size: 10, colour: slate}
)

var fonts = sync.OnceValue(func() *font.Cache { return font.NewCache(liberation.Collection()) })

func (s textStyle) centred() textStyle { s.align = 0.5; return s }
func (s textStyle) ending() textStyle  { s.align = 1; return s }
func (s textStyle) turned() textStyle  { s.upright = true; return s }

func (s textStyle) face() font.Face {
	sans := font.Font{Typeface: "Liberation", Variant: "Sans"}
	if s.bold {
		sans.Weight = xfont.WeightBold
	}
	return fonts().Lookup(sans, vg.Length(s.size))
}

func (s textStyle) lineHeight() float64 { return math.Round(1.35 * s.size) }

func (s textStyle) width(texts ...string) (widest float64) {
	face := s.face()
	for _, text := range texts {
		widest = max(widest, float64(face.Width(printable(text))))
	}
	return widest
}

// fit cuts text to a width. It keeps both ends, as names often share one.
func (s textStyle) fit(text string, width float64) string {
	letters := []rune(text)
	// No letter is narrower than a sixth of its size.
	for keep := min(len(letters)-1, int(6*width/s.size)); keep > 0 && s.width(text) > width; keep-- {
		text = string(letters[:keep-keep/3]) + "…" + string(letters[len(letters)-keep/3:])
	}
	return text
}

// printable replaces what XML cannot hold, and line breaks, with spaces.
func printable(text string) string {
	return strings.Map(func(letter rune) rune {
		if unicode.IsControl(letter) || letter == 0xFFFE || letter == 0xFFFF {
			return ' '
		}
		return letter
	}, text)
}

// text writes one line, whose middle passes through the point.
func (p pen) text(text string, at point, s textStyle) {
	p.canvas.SetColor(s.colour)
	start := vg.Point{X: vg.Length(-s.align * s.width(text)), Y: vg.Length(-0.35 * s.size)}
	if !s.upright {
		p.canvas.FillString(s.face(), p.onCanvas(at).Add(start), printable(text))
		return
	}
	p.canvas.Push()
	p.canvas.Translate(p.onCanvas(at))
	p.canvas.Rotate(math.Pi / 2)
	p.canvas.FillString(s.face(), start, printable(text))
	p.canvas.Pop()
}

// tag writes text on a white ground, so that it can be read on any colour.
func (p pen) tag(text string, at point, s textStyle) {
	width := s.width(text) + 0.5*s.size
	p.fill(white, rectangle(at.x-width/2, at.y-0.65*s.size, width, 1.3*s.size))
	p.text(text, at, s.centred())
}

func capitalised(word string) string { return strings.ToUpper(word[:1]) + word[1:] }
