package prepare

import (
	"errors"
	"math"
	"slices"

	"github.com/topolearn/topolearn/internal/exact"
)

// Tail is one end of a feature. A value x past the knee becomes
// Knee + Width·log(1 + (x - Knee)/Width).
type Tail struct {
	Feature int     `json:"feature"`
	Knee    float64 `json:"knee"`
	// Width is negative for the lower end.
	Width float64 `json:"width"`
}

// newTail returns the tail that takes the farthest value to so far past the knee.
func newTail(feature int, knee, farthest, length float64) Tail {
	excess := math.Abs(farthest - knee)
	width := length
	// The length need only be met roughly.
	for range 20 {
		width = length / exact.Log1p(min(excess/width, math.MaxFloat64))
	}
	return Tail{Feature: feature, Knee: knee, Width: math.Copysign(width, farthest-knee)}
}

// drawIn shortens some tails, and keeps the order of their values.
type drawIn struct {
	Tails []Tail `json:"tails"`
}

func (s *drawIn) traits() traits {
	return traits{name: "draw-in", version: 2, nonlinear: true, tails: s.Tails}
}

func (s *drawIn) features(inputs []string) ([]string, error) {
	if slices.ContainsFunc(s.Tails, func(t Tail) bool { return t.Feature < 0 || t.Feature >= len(inputs) || t.Width == 0 }) {
		return nil, errors.New("each tail needs a feature that is there, and a width")
	}
	return inputs, nil
}

func (s *drawIn) apply(dst, src []float64) {
	copy(dst, src)
	for _, t := range s.Tails {
		if past := (src[t.Feature] - t.Knee) / t.Width; past > 0 {
			dst[t.Feature] = t.Knee + float64(t.Width*exact.Log1p(min(past, math.MaxFloat64)))
		}
	}
}

// largestExponent keeps finite what comes of a point far beyond any row.
const largestExponent = 240

func (s *drawIn) invert(dst, src []float64) {
	copy(dst, src)
	for _, t := range s.Tails {
		if past := (src[t.Feature] - t.Knee) / t.Width; past > 0 {
			dst[t.Feature] = t.Knee + float64(t.Width*math.Expm1(min(past, largestExponent)))
		}
	}
}

// Tails returns those that are drawn in, by the features that Unscale gives.
func (p *Pipeline) Tails() (tails []Tail) {
	for _, s := range p.steps {
		tails = append(tails, s.traits().tails...)
	}
	return tails
}
