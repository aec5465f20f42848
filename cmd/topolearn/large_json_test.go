package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"testing"

	"github.com/topolearn/topolearn/engine/model"
	"github.com/topolearn/topolearn/engine/score"
)

func scoresWith(confusion [][]int, classes ...string) model.Scores {
	return model.Scores{Classification: &score.Classification{Classes: classes, Confusion: confusion}}
}

func TestScoresArePrintedAsTheJSONPackageWould(t *testing.T) {
	for _, holdout := range []*model.Scores{nil, {}, new(scoresWith([][]int{{7}}, "a"))} {
		result := trainResult{Train: scoresWith([][]int{{1, 0}, {20, 3}}, `"confusion":null`, "<b>"), Holdout: holdout}
		var got, want bytes.Buffer
		err := result.writeJSON(&got)
		if err := errors.Join(err, json.NewEncoder(&want).Encode(result)); err != nil || got.String() != want.String() {
			t.Errorf("got %s, want %s: %v", &got, &want, err)
		}
	}
}
