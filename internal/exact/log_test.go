package exact_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/topolearn/topolearn/internal/exact"
)

func TestLogarithmsAgreeWithTheStandardLibrary(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := rapid.Float64Range(-1e300, 1e300).Draw(t, "x")
		if got, want := exact.Asinh(x), math.Asinh(x); !(math.Abs(got-want) <= 2e-15*math.Abs(want)) {
			t.Fatalf("asinh: got %v, want %v", got, want)
		}
		if got, want := exact.Log1p(x), math.Log1p(x); x > -1 && !(math.Abs(got-want) <= 2e-15*math.Abs(want)) {
			t.Fatalf("log1p: got %v, want %v", got, want)
		}
	})
}
