package quantile_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/topolearn/topolearn/internal/quantile"
)

func TestManyValuesGiveTheSortedTableWithinABin(t *testing.T) {
	const common = 1.2345678
	random, values := rand.New(rand.NewPCG(1, 2)), slices.Repeat([]float64{0, common}, 20_000)
	for range 60_000 {
		values = append(values, random.ExpFloat64())
	}
	first, second := quantile.NewCollector(len(values)), quantile.NewCollector(len(values))
	first.Add(values[50_000:])
	second.Add(values[:50_000])
	first.Merge(second)
	got, want := first.Table(), quantile.New(values)
	for k := range want {
		if !(got[k] >= want[k] && got[k] <= want[k]*(1+0x1p-14)) {
			t.Fatalf("quantile %d is %v, want %v", k, got[k], want[k])
		}
	}
	if got[1000] != want[1000] || got.Percentile(common) > want.Percentile(common) {
		t.Errorf("the greatest is %v for %v, and a common value is at %v for %v", got[1000], want[1000], got.Percentile(common), want.Percentile(common))
	}
}
