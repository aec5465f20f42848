package model_test

import (
	"math/bits"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/topolearn/topolearn/engine/stm"
)

var classifiers = []string{"som", "stm", "lvq", "smnn"}

func TestRepeatedRowsKeepTheirLabels(t *testing.T) {
	data := new(rows).add(5, "no", 0).add(5, "yes", 1).table()
	eachKind(t, kinds, func(t *testing.T, kind string) {
		wantAtLeast(t, "accuracy", train(kind, data).accuracy(data), 1)
	})
}

func TestTwoCopiesOutweighTheirNeighbours(t *testing.T) {
	data := new(rows).add(2, "a", 0).add(2, "b", 1).add(2, "a", 2).add(2, "b", 3).add(2, "c", 10).add(2, "c", 11).table()
	wantAtLeast(t, "accuracy", train("smnn", data).accuracy(data), 1)
}

func TestOneRowAClassIsEnough(t *testing.T) {
	data := new(rows).add(1, "cat", 0, 0).add(1, "dog", 10, 10).table()
	asked := new(rows).add(1, "cat", 0.1, 0).add(1, "dog", 9.9, 10).table()
	eachKind(t, kinds, func(t *testing.T, kind string) {
		wantAtLeast(t, "accuracy", train(kind, data).accuracy(asked), 1)
	})
}

func TestANetworkLearnsRowsWhoseNeighboursAllDiffer(t *testing.T) {
	for _, columns := range []int{2, 3, 6} {
		for _, copies := range []int{1, 2} {
			parity := new(rows)
			for code := range 1 << columns {
				parity.add(copies, strconv.Itoa(bits.OnesCount(uint(code))%2), bitsOf(code, columns)...)
			}
			wantAtLeast(t, "accuracy", train("smnn", parity.table()).accuracy(parity.table()), 1)
		}
	}
}

func bitsOf(code, columns int) (row []float64) {
	for j := range columns {
		row = append(row, float64(code>>j&1))
	}
	return row
}

func TestASurveyIsLearntUpToItsNoise(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	noisy, clean := new(rows), new(rows)
	labelOf := func(code int) int { return code&1 ^ code>>1&(code>>2)&1 }
	for range 2000 {
		code := random.IntN(64)
		label := labelOf(code)
		if random.Float64() < 0.05 {
			label = 1 - label
		}
		noisy.add(1, strconv.Itoa(label), bitsOf(code, 6)...)
	}
	for code := range 64 {
		clean.add(1, strconv.Itoa(labelOf(code)), bitsOf(code, 6)...)
	}
	eachKind(t, []string{"stm", "smnn"}, func(t *testing.T, kind string) {
		wantAtLeast(t, "accuracy", train(kind, noisy.table()).accuracy(clean.table()), 1)
	})
}

func TestTiedPrototypesGoByTheRowsThatTheyWin(t *testing.T) {
	data := new(rows).add(95, "no", 0).add(5, "yes", 0).add(5, "no", 1).add(95, "yes", 1).table()
	eachKind(t, classifiers, func(t *testing.T, kind string) {
		wantAtLeast(t, "accuracy", train(kind, data).accuracy(data), 0.95)
	})
	wantAtLeast(t, "LVQ1's accuracy", trainMap(data, stm.Config{Kind: stm.LVQ, Rule: stm.LVQ1}).accuracy(data), 0.95)

	// A lead of one row settles an exact tie.
	few := new(rows).add(2, "no", 0).add(1, "yes", 0).add(1, "no", 1).add(2, "yes", 1)
	few.values, few.labels = append(few.values, few.values...), append(few.labels, few.labels...)
	start := new(rows).add(1, "no", 0).add(1, "no", 1).add(1, "yes", 0).add(1, "yes", 1).table()
	wantAtLeast(t, "accuracy of few", trainMap(few.table(), stm.Config{Kind: stm.LVQ, Prototypes: start}).accuracy(few.table()), 2.0/3)
}

func TestRefiningKeepsTheLabelsOfRepeatedRows(t *testing.T) {
	asked := new(rows).add(1, "0", 0).add(1, "1", 1).add(1, "0", 2).add(1, "1", 3).add(1, "0", 4).table()
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 0))
		spiky := new(rows)
		for range 2000 {
			level := random.IntN(5)
			value, label := float64(level), level%2
			if random.Float64() < 0.02 {
				value += 0.03 * float64(random.IntN(21)-10)
			}
			if random.Float64() < 0.05 {
				label = 1 - label
			}
			spiky.add(1, strconv.Itoa(label), value)
		}
		wantAtLeast(t, "accuracy", trainMap(spiky.table(), stm.Config{Refine: 5}).accuracy(asked), 1)
	}
}
