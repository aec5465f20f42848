// Package logicle is the scale on which cytometry shows fluorescence: linear about 0, where
// compensation leaves negative values, and logarithmic far from it. See Moore and Parks,
// "Update for the logicle data scale including operational code implementations" (2012).
//
// Only the way back from the scale has a formula. Every result has the same bits on every processor.
package logicle

import (
	"fmt"
	"math"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/internal/exact"
)

// Curve is the way from the scale to a value. With s = Rate·|y − Zero|, the value's size is
//
//	Unit · (e^s − 1 − Ratio²·(e^(−s/Ratio) − 1))
//
// which is the paper's biexponential, moved so that it is 0 at s = 0. Its second derivative is 0 there too.
type Curve struct {
	Zero  float64 `json:"zero"`
	Rate  float64 `json:"rate"`
	Ratio float64 `json:"ratio"`
	Unit  float64 `json:"unit"`
}

// Check reports parameters that make no scale.
func Check(scale dataset.LogicleScale) error {
	switch {
	case !(scale.Top >= 1/dataset.LargestValue && scale.Top <= dataset.LargestValue):
		return fmt.Errorf("the top of logicle is %g: give a positive one, such as 262144", scale.Top)
	case !(scale.Decades >= 1 && scale.Decades <= 10):
		return fmt.Errorf("logicle has %g decades: give 1 to 10, such as 4.5", scale.Decades)
	case !(scale.Width >= 0 && scale.Width <= scale.Decades/2):
		return fmt.Errorf("the width of logicle is %g: give 0 to half its %g decades, such as 0.5", scale.Width, scale.Decades)
	}
	return nil
}

// NewCurve takes a scale that has passed [Check].
func NewCurve(scale dataset.LogicleScale) Curve {
	c := Curve{Zero: scale.Width / scale.Decades, Rate: scale.Decades * math.Ln10, Ratio: ratioFor(scale.Width)}
	top, _, _ := c.shape(float64(c.Rate * (1 - c.Zero)))
	c.Unit = scale.Top / top
	return c
}

// ratioFor solves width = 2p·log10(p) / (p + 1) for p, by bisection.
func ratioFor(width float64) float64 {
	logWidth := float64(width * math.Ln10)
	low, high := 1.0, exact.Exp(logWidth)
	for {
		p := float64((low + high) / 2)
		if p <= low || p >= high {
			return p
		}
		if 2*p*exact.Log(p)/(p+1) < logWidth {
			low = p
		} else {
			high = p
		}
	}
}

// shape returns a value's size in Units, and its first two derivatives by s.
func (c Curve) shape(s float64) (size, slope, bend float64) {
	rising, falling := exact.Exp(s), exact.Exp(-s/c.Ratio)
	return (rising - 1) - float64(c.Ratio*c.Ratio*(falling-1)), rising + float64(c.Ratio*falling), rising - falling
}

// Value returns the one that lies at y on the scale.
func (c Curve) Value(y float64) float64 {
	size, _, _ := c.shape(float64(c.Rate * math.Abs(y-c.Zero)))
	return math.Copysign(c.Unit*size, y-c.Zero)
}

// solve finds the s of a size in Units by Newton's method. It starts above the answer, and the
// shape is convex, so each step falls until rounding stops it.
func (c Curve) solve(size float64) float64 {
	s := min(size/(1+c.Ratio), exact.Log(1+size))
	const mostSteps = 100
	for range mostSteps {
		reached, slope, _ := c.shape(s)
		next := s - (reached-size)/slope
		if !(next < s) {
			break
		}
		s = next
	}
	return s
}
