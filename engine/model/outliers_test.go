package model_test

import (
	"math/rand/v2"
	"strconv"
	"testing"
)

func normalRows(seed uint64, count, columns int) *rows {
	random, table := rand.New(rand.NewPCG(seed, 0)), new(rows)
	for range count {
		row := make([]float64, columns)
		for j := range row {
			row[j] = random.NormFloat64()
		}
		table.add(1, strconv.FormatBool(row[0] > 0), row...)
	}
	return table
}

func TestAboutOneNewRowInAHundredPasses99(t *testing.T) {
	const fits = 30
	eachKind(t, kinds, func(t *testing.T, kind string) {
		for _, columns := range []int{2, 10} {
			flagged, aboveHalf := 0, 0
			for seed := range uint64(fits) {
				fresh := normalRows(1000+seed, 2000, columns).table()
				for _, got := range train(kind, normalRows(1+seed, 100, columns).table()).predict(fresh) {
					if got.Percentile > 99 {
						flagged++
					}
					if got.Percentile > 50 {
						aboveHalf++
					}
				}
			}
			if flagged < 8*fits || flagged > 40*fits || aboveHalf < 800*fits || aboveHalf > 1300*fits {
				t.Errorf("in %d columns, %d of 2,000 rows pass 99 and %d pass 50", columns, flagged/fits, aboveHalf/fits)
			}
		}
	})
}

func TestATableThatHoldsEachRowTwiceFlagsFewNewRows(t *testing.T) {
	twice := new(rows)
	once := normalRows(1, 300, 10)
	for i, row := range once.values {
		twice.add(2, once.labels[i], row...)
	}
	eachKind(t, kinds, func(t *testing.T, kind string) {
		flagged := 0
		for _, got := range train(kind, twice.table()).predict(normalRows(2, 2000, 10).table()) {
			if got.Percentile > 99 {
				flagged++
			}
		}
		if flagged < 4 || flagged > 60 {
			t.Errorf("%d of 2,000 rows pass 99", flagged)
		}
	})
}

func TestARowInTheVoidIsFlagged(t *testing.T) {
	islands := normalRows(1, 600, 2)
	for i, row := range islands.values {
		row[0] += []float64{0, 30, 15}[i%3]
		row[1] += []float64{0, 0, 26}[i%3]
		islands.labels[i] = strconv.Itoa(i % 3)
	}
	// A grid stretches across the gaps between groups, so it may have a unit at any one place in them.
	eachKind(t, []string{"kmeans", "lvq", "smnn"}, func(t *testing.T, kind string) {
		wantAtLeast(t, "percentile", train(kind, islands.table()).predictRow([]float64{15, 8}).Percentile, 100)
	})
}
