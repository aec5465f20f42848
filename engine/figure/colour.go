package figure

import (
	"fmt"
	"image/color"
	"math"
)

func rgb(code uint32) color.RGBA {
	return color.RGBA{uint8(code >> 16), uint8(code >> 8), uint8(code), 255}
}

var (
	white = rgb(0xffffff)
	ink   = rgb(0x1b1f24)
	slate = rgb(0x555e68)
	rule  = rgb(0xc9ced4)
	// blank marks a unit that has no value.
	blank = rgb(0xeceef1)
)

// petroff is the sequence of ten in M. Petroff, "Accessible Color Sequences for
// Data Visualization" (2021), chosen to stay apart under colour blindness.
var petroff = []uint32{0x3f90da, 0xffa90e, 0xbd1f01, 0x94a4a2, 0x832db6, 0xa96b59, 0xe76300, 0xb9ac70, 0x717581, 0x92dadd}

// viridis samples the scale of S. van der Walt and N. Smith (CC0), whose lightness rises evenly.
var viridis = []uint32{0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725}

// categoryColour repeats the ten colours lighter and darker. No eye tells forty
// apart, so pictures also name categories where they lie.
func categoryColour(index int) color.RGBA {
	base := rgb(petroff[index%len(petroff)])
	return [...]color.RGBA{base, mix(base, white, 0.5), mix(base, ink, 0.45), mix(base, rgb(0x44aa99), 0.55)}[index/len(petroff)%4]
}

// ramp returns the colour of a share from 0 to 1.
func ramp(share float64) color.RGBA {
	place := share * float64(len(viridis)-1)
	below := min(int(place), len(viridis)-2)
	return mix(rgb(viridis[below]), rgb(viridis[below+1]), place-float64(below))
}

// tint is a scale for counts that are mostly small, which should then not catch the eye.
func tint(share float64) color.RGBA { return mix(rgb(0xd3e5f6), rgb(0x0b3c78), share) }

func mix(from, to color.RGBA, share float64) color.RGBA {
	between := func(a, b uint8) uint8 { return uint8(math.Round(float64(a) + share*(float64(b)-float64(a)))) }
	return color.RGBA{between(from.R, to.R), between(from.G, to.G), between(from.B, to.B), 255}
}

func pale(colour color.RGBA) color.RGBA { return mix(colour, white, 0.68) }

// inkOn returns a colour for text that can be read on a ground.
func inkOn(ground color.RGBA) color.RGBA {
	if 299*int(ground.R)+587*int(ground.G)+114*int(ground.B) < 130_000 {
		return white
	}
	return ink
}

// diverging runs from blue through white to red, which stay apart under colour blindness.
func diverging(share float64) color.RGBA {
	if share < 0.5 {
		return mix(rgb(0x1a5fa8), white, 2*share)
	}
	return mix(white, rgb(0xb52a12), 2*share-1)
}

func cssColour(c color.RGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }

func cssColours(count int, colour func(int) color.RGBA) []string {
	colours := make([]string, count)
	for k := range colours {
		colours[k] = cssColour(colour(k))
	}
	return colours
}
