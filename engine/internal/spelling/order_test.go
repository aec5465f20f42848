package spelling_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/topolearn/topolearn/engine/internal/spelling"
)

func TestNumbersComeByValueBeforeOtherText(t *testing.T) {
	want := []string{"-10", "-2", "0.5", "01", "1", "1.0", " 2", "9", "10", "1e2", "", "-", "0x1p2", "1a", "B", "a", "inf", "nan", "s10", "s2"}
	rapid.Check(t, func(t *rapid.T) {
		shuffled := rapid.Permutation(want).Draw(t, "texts")
		if got := spelling.Sorted(slices.Values(shuffled)); !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestTheOrderIsTotal(t *testing.T) {
	text := rapid.StringMatching(`[-+ ]?[012.ena]{0,4}`)
	rapid.Check(t, func(t *rapid.T) {
		sorted := spelling.Sorted(slices.Values(rapid.SliceOfDistinct(text, rapid.ID).Draw(t, "texts")))
		for i, earlier := range sorted {
			for _, later := range sorted[i+1:] {
				if spelling.Compare(earlier, later) >= 0 || spelling.Compare(later, earlier) <= 0 {
					t.Fatalf("%q does not come strictly before %q", earlier, later)
				}
			}
		}
	})
}
