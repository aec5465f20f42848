package rows

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestRowsHashAlikeOnlyIfTheirValuesAreEqual(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width := rapid.IntRange(1, 7).Draw(t, "width")
		rows := rapid.SliceOfN(rapid.SampledFrom([]float32{0, float32(math.Copysign(0, -1)), 1, -1}), width, width)
		a, b := rows.Draw(t, "a"), rows.Draw(t, "b")
		if (Hash(a) == Hash(b)) != slices.Equal(a, b) {
			t.Fatalf("the hashes are %x and %x", Hash(a), Hash(b))
		}
	})
}
