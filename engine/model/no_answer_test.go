package model_test

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
)

var nan = math.NaN()

func TestARowWithNoValuesGetsNoAnswerAndTeachesNothing(t *testing.T) {
	groups := new(rows).add(3, "bad", 0, 0).add(3, "good", 4, 4).add(9, "odd", nan, nan)
	asked := new(rows).add(1, "", nan, nan).add(1, "", 3, nan).tableWith(dataset.MissingMean)
	eachKind(t, kinds, func(t *testing.T, kind string) {
		m := train(kind, groups.tableWith(dataset.MissingMean))
		got := m.predict(asked)
		if !got[0].Skipped || got[0].Label != "" || !m.predictRow([]float64{nan, nan}).Skipped {
			t.Errorf("the row with no values got %+v", got[0])
		}
		if got[1].Skipped || got[1].Label == "odd" {
			t.Errorf("the row with one value got %+v", got[1])
		}
	})
}

func TestScoringStopsWhenNoLabelIsKnown(t *testing.T) {
	data := new(rows).add(3, "<=50K", 0).add(3, ">50K", 1).table()
	respelled := new(rows).add(1, "<=50K.", 0).add(1, ">50K.", 1)
	eachKind(t, kinds, func(t *testing.T, kind string) {
		m := train(kind, data)
		_, err := m.Evaluate(t.Context(), respelled.table(), nil)
		if err == nil || !strings.Contains(err.Error(), `"<=50K.", ">50K."`) || !strings.Contains(err.Error(), `"<=50K", ">50K"`) {
			t.Errorf("got %v", err)
		}
		if got := m.accuracy(new(rows).add(1, "<=50K", 0).add(1, "other", 1).table()); got != 0.5 {
			t.Errorf("with one label known, the accuracy is %g", got)
		}
	})
}

func TestAnExplanationWithAGapIsJSON(t *testing.T) {
	data := new(rows).add(1, "a", 0, nan).add(1, "a", 1, 2).add(1, "b", 9, 3).tableWith(dataset.MissingMean)
	eachKind(t, kinds, func(t *testing.T, kind string) {
		wanted := []string{`"Label":"a"`, `"Value":null`, `"Share":`}
		if kind == "smnn" {
			wanted = []string{`"Label":"a"`, `"Values":[0,null]`, `"Coordinate":1`, `"Weights":[`}
		}
		text := string(must(json.Marshal(must(train(kind, data).Explain([]float64{0, nan})))))
		for _, part := range wanted {
			if !strings.Contains(text, part) {
				t.Errorf("%s lacks %s", text, part)
			}
		}
	})
}
