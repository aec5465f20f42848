package figure

import (
	"image/color"
	"math"
	"strconv"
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

// number shows three significant digits, and all those of a whole part.
func number(value float64) string { return withDigits(value, 3) }

// withDigits groups thousands only from five figures on, since four may be a year.
func withDigits(value float64, digits int) string {
	text := strconv.FormatFloat(value+0, 'g', digits, 64)
	switch size := math.Abs(value); {
	case math.IsNaN(value):
		return "missing"
	case size >= 1e15 || size < 1 || size < math.Pow10(digits-1) && strings.Contains(text, "."):
		return text
	case math.Round(size) < 10_000:
		return strconv.Itoa(int(math.Round(value)))
	}
	return count(int(math.Round(value)))
}

// apart shows some values with the fewest digits, from three on, that keep unequal ones unequal.
func apart(values ...float64) []string {
	const mostDigits = 12
	texts := make([]string, len(values))
	for digits := 3; digits <= mostDigits; digits++ {
		shown, meant := map[string]bool{}, map[string]bool{}
		for k, value := range values {
			texts[k] = withDigits(value, digits)
			shown[texts[k]] = true
			meant[inFull(value)] = true
		}
		if len(shown) >= len(meant) {
			break
		}
	}
	return texts
}

// inFull gives a value the digits that a file would have had, without the noise of arithmetic.
func inFull(value float64) string {
	switch size := math.Abs(value); {
	case size >= 1e6 && size < 1e18:
		// Timestamps and the like need all their digits.
		return strconv.FormatFloat(value, 'f', -1, 64)
	case float64(float32(value)) == value:
		return strconv.FormatFloat(value, 'g', -1, 32)
	}
	return strconv.FormatFloat(value, 'g', 12, 64)
}

// count groups a whole number's thousands.
func count(n int) string {
	text := strconv.Itoa(n)
	for at := len(text) - 3; at > 0 && text[at-1] != '-'; at -= 3 {
		text = text[:at] + "," + text[at:]
	}
	return text
}

// counted is "1 row" or "2,000 rows".
func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return count(n) + " " + noun + "s"
}

func percent(share float64) string { return strconv.FormatFloat(100*share, 'f', 1, 64) + "%" }
