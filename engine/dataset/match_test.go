package dataset_test

import (
	"math"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
)

func TestMatchFindsColumnsByNameOrPosition(t *testing.T) {
	kept := []dataset.TextColumn{{Name: "k", Cells: []string{"x"}}}
	data := must(t)(dataset.New([]float64{1, 2, 3}, 3, dataset.Description{Schema: named("c", "B", "a"), Kept: kept}))
	matched := must(t)(data.Match(named("a", "b")))
	printed(t, []any{rowsOf(matched), matched.Schema().Names(), matched.Kept()}, "[[[3 2]] [a b] [{k [x] [] }]]")
	_, err := data.Match(named("d"))
	printed(t, err, `there is no column "d", which the model was trained on: add it, or correct its name`)

	unnamed := must(t)(dataset.New([]uint8{1, 2}, 2, dataset.Description{}))
	printed(t, must(t)(unnamed.Match(named("a", "b"))).Bytes(), "[1 2]")
	_, err = unnamed.Match(named("a"))
	printed(t, err, "rows have 2 columns but the model was trained on 1: give it data of the same width")
}

func TestMatchFindsCategoriesByText(t *testing.T) {
	cities := func(names ...string) dataset.Schema {
		return dataset.Schema{Columns: []dataset.Column{{Name: "city", Categories: names}}, Missing: dataset.MissingDrop}
	}
	model := cities("Lima", "Oslo")
	data := must(t)(dataset.New([]float64{1, 0, math.NaN(), -1}, 1, dataset.Description{Schema: cities("Bern", "OSLO")}))
	matched := must(t)(data.Match(model))
	printed(t, rowsOf(matched), "[[1] [2] [NaN] [-1]]")
	printed(t, []any{matched.Schema().Columns[0].Categories, model.Columns[0].Categories}, "[[Lima Oslo Bern] [Lima Oslo]]")
	if _, err := data.Match(named("city")); err == nil {
		t.Error("categories passed for numbers")
	}
}

func TestMatchSpellsLabelsAsTheModelDoes(t *testing.T) {
	model := must(t)(dataset.New([]float64{1, 2}, 1, dataset.Description{Labels: []string{"Cat", "7"}})).Schema()
	data := must(t)(dataset.New([]float64{1, 2, 3, 4}, 1, dataset.Description{Labels: []string{"cat", "7.0", "", "dog"}}))
	matched := must(t)(data.Match(model))
	printed(t, []any{matched.Classes(), matched.Label(0), matched.Class(2)}, "[[7 Cat dog] Cat -1]")
	model.ExactLabels = true
	printed(t, must(t)(data.Match(model)).Classes(), "[7.0 cat dog]")
}
