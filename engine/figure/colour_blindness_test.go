package figure

import (
	"image/color"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// visions act on linear red, green and blue. They are those of Machado,
// Oliveira and Fernandes (2009) at full severity.
var visions = map[string][3][]float64{
	"full":         {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
	"protanopia":   {{0.152286, 1.052583, -0.204868}, {0.114503, 0.786281, 0.099216}, {-0.003882, -0.048116, 1.051998}},
	"deuteranopia": {{0.367322, 0.860646, -0.227968}, {0.280085, 0.672501, 0.047413}, {-0.011820, 0.042940, 0.968881}},
	"tritanopia":   {{1.255528, -0.076749, -0.178779}, {-0.078411, 0.930809, 0.147602}, {0.004733, 0.691367, 0.303900}},
}

// seen returns a colour's place in CIELAB, where a distance of about 2 is just noticed.
func seen(c color.RGBA, vision [3][]float64) []float64 {
	var light, sensed, xyz [3]float64
	for k, level := range []uint8{c.R, c.G, c.B} {
		light[k] = float64(level) / 255 / 12.92
		if level > 10 {
			light[k] = math.Pow((float64(level)/255+0.055)/1.055, 2.4)
		}
	}
	for k, row := range vision {
		sensed[k] = max(0, min(1, floats.Dot(row, light[:])))
	}
	for k, row := range [][]float64{{0.4124, 0.3576, 0.1805}, {0.2126, 0.7152, 0.0722}, {0.0193, 0.1192, 0.9505}} {
		share := floats.Dot(row, sensed[:]) / floats.Sum(row)
		xyz[k] = 7.787*share + 16.0/116
		if share > 0.008856 {
			xyz[k] = math.Cbrt(share)
		}
	}
	return []float64{116*xyz[1] - 16, 500 * (xyz[0] - xyz[1]), 200 * (xyz[1] - xyz[2])}
}

func TestTenClassesStayApartUnderColourBlindness(t *testing.T) {
	const least = 10
	apart := func(a, b color.RGBA, vision [3][]float64) float64 {
		return floats.Distance(seen(a, vision), seen(b, vision), 2)
	}
	if got := apart(rgb(0xff7f0e), rgb(0x2ca02c), visions["protanopia"]); !(got < least) {
		t.Errorf("an orange and a green that are known to merge lie %.1f apart", got)
	}
	for name, vision := range visions {
		for a := range 10 {
			for b := range a {
				if got := apart(categoryColour(a), categoryColour(b), vision); !(got >= least) {
					t.Errorf("%s: classes %d and %d lie %.1f apart", name, a, b, got)
				}
			}
		}
	}
}

func TestScalesReadByLightnessAlone(t *testing.T) {
	for name, vision := range visions {
		for step := range 10 {
			low, high := float64(step)/10, float64(step+1)/10
			if !(seen(ramp(low), vision)[0] < seen(ramp(high), vision)[0] && seen(tint(low), vision)[0] > seen(tint(high), vision)[0]) {
				t.Errorf("%s: a scale's lightness turns between %g and %g", name, low, high)
			}
		}
	}
}
