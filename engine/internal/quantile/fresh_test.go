package quantile_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/topolearn/topolearn/engine/internal/quantile"
	"github.com/topolearn/topolearn/internal/exact"
)

func TestAboutOneFreshValueInAHundredPasses99(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, count := range []int{20, 100, 2000} {
		const tables = 300
		passing := 0.0
		for range tables {
			values := make([]float64, count)
			for i := range values {
				values[i] = math.Sqrt(random.ExpFloat64())
			}
			// Such a value passes x with the chance exp(-x²).
			bar := quantile.ForFresh(values)[990]
			passing += math.Exp(-bar*bar) / tables
		}
		if !(passing > 0.004 && passing < 0.015) {
			t.Errorf("with %d values, %.2f%% pass", count, 100*passing)
		}
	}
}

func TestTwoWildValuesLeaveTheTableAsItIs(t *testing.T) {
	values := make([]float64, 100)
	for i := range values {
		values[i] = float64(i)
	}
	want := quantile.ForFresh(values)
	values[98], values[99] = 1e6, 1e9
	if got := quantile.ForFresh(values); !slices.Equal(got, want) || got[500] != 49.5 {
		t.Errorf("the median is %v and the 99th percentile %v, want 49.5 and %v", got[500], got[990], want[990])
	}
}

func TestATableForFreshValuesRises(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		table := quantile.ForFresh(rapid.SliceOfN(rapid.Float64Range(0, 1e100), 1, 50).Draw(t, "values"))
		if !slices.IsSorted(table) || !(table[0] >= 0) || !(table[quantile.Points-1] < math.Inf(1)) {
			t.Fatalf("got %v", table)
		}
	})
}

func TestASamplerPassesTheRowsOfSmallChance(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		seed, rows := rapid.Uint64().Draw(t, "seed"), rapid.IntRange(16_000, 100_000).Draw(t, "rows")
		passes, random := quantile.Sampler(seed, rows), exact.NewRandom(seed, "quantiles")
		for number := range 1000 {
			if passes(number) != (random.Uniform(number) < 16384/float64(rows)) {
				t.Fatalf("row %d: got %v", number, passes(number))
			}
		}
	})
}
