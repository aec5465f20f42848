package rows

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestPackedTotalsAddUpExactly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width, valueBits := rapid.IntRange(1, 20).Draw(t, "width"), rapid.IntRange(1, 50).Draw(t, "bits")
		shares := rapid.SliceOfN(rapid.Int64Range(0, 1<<(60-valueBits)), 1, 3).Draw(t, "rows of each rank")
		rows := int64(0)
		for _, share := range shares {
			rows += share
		}
		p := newPacking(3, width, valueBits, rows)
		block := make([]int64, 3+2*p.words)
		got := make([]int64, width)
		want := make([]int64, width)
		for _, share := range shares {
			most := share << valueBits
			strip := rapid.SliceOfN(rapid.OneOf(rapid.SampledFrom([]int64{-most, most}), rapid.Int64Range(-most, most)), 0, width).Draw(t, "totals")
			for j, total := range strip {
				want[j] += total
			}
			own := slices.Repeat([]int64{7}, len(block))
			p.pack(own, 1, strip)
			for at, word := range own {
				block[at] += word
			}
		}
		p.unpack(got, block, 1)
		if !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
