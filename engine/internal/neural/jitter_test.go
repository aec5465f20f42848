package neural

import (
	"math"
	"slices"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/internal/exact"
)

func TestAWarpMovesThePictureAndLeavesTheCentre(t *testing.T) {
	// The channels are 0 2 4 / 6 8 10 and ten times that, less a centre.
	layout := dataset.ImageLayout{Height: 2, Width: 3, Channels: 2, PixelStep: 2, ChannelStep: 1}
	j := Jitter{Image: &Image{ImageLayout: layout, Centre: []float32{0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0}}}
	row := []float32{0, 0, 1, 20, 4, 40, 6, 60, 8, 80, 10, 100}
	got := make([]float32, len(row))
	// Each pixel comes from half a line down and one place to the right, within the edges.
	j.Image.warp(got, row, j.Scratch(), affine{{1, 0, 0.5}, {0, 1, 1}})
	if want := []float32{5, 50, 6, 70, 7, 70, 8, 80, 10, 100, 10, 100}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestNoiseHasItsDeviation(t *testing.T) {
	row := slices.Repeat([]float32{3}, 10000)
	got := make([]float32, len(row))
	Jitter{Noise: 0.5}.Apply(got, row, nil, exact.NewRandom(1, "test"))
	sum, squares := 0.0, 0.0
	for _, value := range got {
		sum += float64(value - 3)
		squares += math.Pow(float64(value-3), 2)
	}
	if mean, deviation := sum/1e4, math.Sqrt(squares/1e4); !(math.Abs(mean) < 0.02 && math.Abs(deviation-0.5) < 0.01) {
		t.Errorf("the noise has mean %g and deviation %g", mean, deviation)
	}
}
