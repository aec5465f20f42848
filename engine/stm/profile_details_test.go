package stm_test

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/stm"
)

var detailed = stm.ProfileOptions{Detailed: true}

func keptNumbers(name string, values ...float64) dataset.TextColumn {
	return dataset.TextColumn{Name: name, Cells: make([]string, len(values)), Values: values}
}

func TestADetailedProfileTellsGroupsApart(t *testing.T) {
	data := must(dataset.New([]float64{1, 2, 4, 5, 16, 17, 19, 32}, 1, dataset.Description{
		Schema: dataset.Schema{Columns: []dataset.Column{{Name: "spend"}}},
		Kept: []dataset.TextColumn{
			keptNumbers("kids", 1, 2, 2, 3, 0, 0, 0, 0),
			keptNumbers("year", 1980, 1980, 1982, 1982, 1970, 1972, 1974, 1976),
			keptNumbers("fee", 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1),
			{Name: "shop", Cells: []string{"a", "a", "a", "a", "a", "b", "b", "b"}},
			{Name: "name", Cells: []string{"p", "q", "r", "s", "t", "u", "v", "w"}},
			{Name: "joined", Cells: slices.Repeat([]string{"2021-03-04", "2021-03-05"}, 4)},
		},
	}))
	start := must(dataset.New([]float64{2.25, 21}, 1, dataset.Description{Schema: data.Schema()}))
	model := fit(t, data, stm.Config{Kind: stm.KMeans, Prototypes: start, Epochs: stm.NoEpochs, Preparation: unscaled})
	profile := must(model.Profile(t.Context(), data, detailed))
	wantEqual(t, "left out", profile.LeftOut, "name", "joined")
	wantNear(t, "overall means", profile.Overall.Values, 1e-12, 12, 1, 1977, 0.1, 0)
	wantEqual(t, "overall medians", profile.Overall.Details.Medians[:4], 10.5, 0.5, 1978, 0.1)
	wantEqual(t, "overall shares", profile.Overall.Details.Shares[4], 0.625, 0.375)
	low, high := profile.Groups[0].Details, profile.Groups[1].Details
	wantEqual(t, "medians", high.Medians[:3], 18, 0, 1973)
	wantEqual(t, "typical rows", slices.Concat(low.TypicalRows, high.TypicalRows), 1, 0, 2, 6, 5, 4)
	wantEqual(t, "summaries", []string{low.Summary, high.Summary},
		"50% of rows: high year (1981 against 1977 overall), high kids (2 times the average), low spend (0.25 times the average), shop is a in 100% (62% overall)",
		"50% of rows: low year (1973 against 1977 overall), no kids, high spend (1.8 times the average), shop is b in 75% (38% overall)")
	var effects []float64
	for _, d := range high.Distinctive {
		effects = append(effects, d.Effect)
	}
	wantNear(t, "effects", effects, 1e-12, -4/math.Sqrt(19), -1/math.Sqrt(1.25), 9/math.Sqrt(103), 0.375/math.Sqrt(0.375*0.625))
	must(json.Marshal(profile))
}

func TestAColumnThatDiffersOnlyByChanceIsNotDistinctive(t *testing.T) {
	rows := groupsAt([][]float64{{0, 0, 0, 0}, {20, 0, 0, 0}}, 300, 12)
	model := fit(t, tableOf(rows), stm.Config{Kind: stm.KMeans, Units: 2, Restarts: 5, Preparation: unscaled})
	for _, group := range must(model.Profile(t.Context(), tableOf(rows), detailed)).Groups {
		found := group.Details.Distinctive
		if len(found) != 1 || found[0].Column != "x1" {
			t.Errorf("%d rows are told apart by %v, want x1 alone", group.Rows, found)
		}
	}
}

// weightedAndRepeated returns some labelled rows with whole weights, and the same rows each repeated so often.
func weightedAndRepeated(r *rapid.T, count int) (weighted, repeated *dataset.Dataset) {
	rows, labels := blobs(count, 2, rapid.Uint64().Draw(r, "seed"))
	var weights []float64
	var copies []int
	for i := range rows {
		times := max(rapid.IntRange(0, 3).Draw(r, "weight"), 4-i)
		weights = append(weights, float64(times))
		copies = append(copies, slices.Repeat([]int{i}, times)...)
	}
	plain := tableOf(rows, labels...)
	return must(plain.WithRowWeights(weights)), must(plain.Subset(copies))
}

func TestAProfileCountsWholeWeightsAsRepeatedRows(t *testing.T) {
	model := fit(t, blobTable(60, 2), stm.Config{Kind: stm.KMeans, Units: 3})
	describe := func(data *dataset.Dataset) (numbers []float64, words []string) {
		profile := must(model.Profile(t.Context(), data, detailed))
		for _, g := range append(profile.Groups, *profile.Overall) {
			numbers = slices.Concat(numbers, []float64{float64(g.Rows), g.Share}, g.Values, g.Details.Medians[:2], g.Details.Shares[2])
			for _, d := range g.Details.Distinctive {
				words = append(words, d.Column)
				numbers = append(numbers, math.Abs(d.Effect))
			}
			for _, i := range g.Details.TypicalRows {
				words = append(words, strconv.Itoa(data.Position(i)))
			}
		}
		return numbers, words
	}
	rapid.Check(t, func(r *rapid.T) {
		weighted, repeated := weightedAndRepeated(r, 20)
		numbers, words := describe(weighted)
		wantNumbers, wantWords := describe(repeated)
		wantNear(r, "numbers", numbers, 1e-9, wantNumbers...)
		wantEqual(r, "words", words, wantWords...)
	})
}
