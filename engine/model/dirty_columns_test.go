package model_test

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestRoundingNoiseSplitsNoGroup(t *testing.T) {
	groups := new(rows)
	for i := range 12 {
		fee := 0.3
		if i%2 == 1 {
			fee = math.Nextafter(fee, 1)
		}
		groups.add(1, strconv.Itoa(i/4), float64(i/4*5)+float64(i%4)/10, fee)
	}
	wantAtLeast(t, "accuracy", train("kmeans", groups.table()).accuracy(groups.table()), 1)
}

// withRareFlags has two classes six deviations apart, a column of noise, and a hundred flags of which each row has one.
func withRareFlags(seed uint64, count int) *rows {
	random, table := rand.New(rand.NewPCG(seed, 0)), new(rows)
	for i := range count {
		row := make([]float64, 102)
		row[0] = float64(i%2*6) + random.NormFloat64()
		row[1] = random.NormFloat64()
		row[2+random.IntN(100)] = 1
		table.add(1, strconv.Itoa(i%2), row...)
	}
	return table
}

func TestRareFlagsDrownNoMeasurement(t *testing.T) {
	eachKind(t, kinds, func(t *testing.T, kind string) {
		wantAtLeast(t, "accuracy", train(kind, withRareFlags(1, 225).table()).accuracy(withRareFlags(2, 1000).table()), 0.95)
	})
}

// splitAtZero has the sign of the first of two normal columns for its label.
func splitAtZero(seed uint64, count int) *rows {
	random, table := rand.New(rand.NewPCG(seed, 0)), new(rows)
	for range count {
		value := random.NormFloat64()
		table.add(1, strconv.FormatBool(value > 0), value, random.NormFloat64())
	}
	return table
}

func TestAWildValueFlattensNoColumn(t *testing.T) {
	clean := splitAtZero(1, 300).table()
	dirty := splitAtZero(1, 300).add(1, "true", -9999, 0).table()
	fresh := splitAtZero(2, 1000).table()
	// A map spends a few units on the wild row. A flattened column would leave 0.5.
	eachKind(t, []string{"som", "stm", "lvq"}, func(t *testing.T, kind string) {
		wantAtLeast(t, "accuracy", train(kind, dirty).accuracy(fresh), train(kind, clean).accuracy(fresh)-0.03)
	})
	wantAtLeast(t, "the network's accuracy", train("smnn", dirty).accuracy(fresh), 0.97)
}

func TestAWildValueInEveryColumnCostsLittle(t *testing.T) {
	twoGroups := func(seed uint64) *rows {
		table := normalRows(seed, 400, 12)
		for i, row := range table.values {
			for j := range 4 {
				row[j] += float64(i % 2 * 4)
			}
			table.labels[i] = strconv.Itoa(i % 2)
		}
		return table
	}
	dirty := twoGroups(1)
	for j := range 12 {
		dirty.values[j][j] = -9999
	}
	eachKind(t, kinds, func(t *testing.T, kind string) {
		wantAtLeast(t, "accuracy", train(kind, dirty.table()).accuracy(twoGroups(2).table()), 0.99)
	})
}
