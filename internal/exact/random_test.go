package exact_test

import (
	"cmp"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/topolearn/topolearn/internal/exact"
)

func TestHashesAreSplitMix64(t *testing.T) {
	// The reference generator's first outputs from a state of 0.
	for index, want := range []uint64{0xe220a8397b1dcdaf, 0x6e789e6aa1b965f4, 0x06c45d188009454f} {
		if got := exact.Random(0).Hash(index); got != want {
			t.Errorf("output %d is %#x, want %#x", index, got, want)
		}
	}
}

func TestPurposesAndSeedsChooseApartAndEvenly(t *testing.T) {
	var cells [8]int
	for index := range 8000 {
		cell := 0
		for _, random := range []exact.Random{exact.NewRandom(0, "start"), exact.NewRandom(0, "order"), exact.NewRandom(1, "start")} {
			cell = 2*cell + int(2*random.Uniform(index))
		}
		cells[cell]++
	}
	if slices.Min(cells[:]) < 880 || slices.Max(cells[:]) > 1120 {
		t.Errorf("got %v, want about 1000 in each", cells)
	}
}

func TestAChoiceIsASampleInOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		random := exact.Random(rapid.Uint64().Draw(t, "seed"))
		n, size := rapid.IntRange(0, 3000).Draw(t, "n"), rapid.IntRange(0, 300).Draw(t, "size")
		if got, want := random.Choose(n, size), slices.Sorted(slices.Values(random.Sample(n, size))); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestASampleIsTheSmallestHashes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		random := exact.Random(rapid.Uint64().Draw(t, "seed"))
		n := rapid.IntRange(0, 300).Draw(t, "n")
		size := rapid.IntRange(0, 300).Draw(t, "size")
		all := make([]int, n)
		for i := range all {
			all[i] = i
		}
		slices.SortFunc(all, func(a, b int) int { return cmp.Compare(random.Hash(a), random.Hash(b)) })
		if got, want := random.Sample(n, size), all[:min(n, size)]; !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
