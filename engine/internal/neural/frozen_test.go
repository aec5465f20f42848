package neural

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/simd"
)

func TestALayerByHand(t *testing.T) {
	layer := Layer{Inputs: 3, Outputs: 2, Rectified: true, Weights: []float32{1, -1, 9, 9, 2, 0, 0.5, 1}}
	got := make([]float64, 2)
	Freeze([]Layer{layer}).Run(got, []float64{3, 0, 4})
	if want := []float64{11.5, 0}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestASavedNetworkGivesWhatItWasTrainedToGive(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		features := rapid.IntRange(1, 40).Draw(t, "features")
		network, err := NewNetwork(features, rapid.SliceOfN(rapid.IntRange(1, 40), 1, 3).Draw(t, "widths"))
		if err != nil {
			t.Fatal(err)
		}
		network.Randomise(exact.Random(rapid.Uint64().Draw(t, "seed")))
		row := rapid.SliceOfN(rapid.Float32Range(-3, 3), features, features).Draw(t, "row")
		want := (&Pass{Machine: NewMachine(simd.Best(), 1), Layers: network}).Run(row)
		got := make([]float64, features)
		simd.Best().ToFloat64(got, row)
		Freeze(network).Run(got, got)
		for j := range got {
			if !(math.Abs(got[j]-float64(want[j])) < 1e-5) {
				t.Fatalf("got %v, want %v", got, want)
			}
		}
	})
}
