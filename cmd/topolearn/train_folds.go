package main

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"strconv"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/model"
)

func (t *training) setFolds(text string) (err error) {
	t.folds, err = strconv.Atoi(text)
	if err != nil || t.folds < 2 {
		return errors.New("give 2 folds or more, such as 5")
	}
	return nil
}

// crossValidate adds the folds' scores to the result.
func (t *training) crossValidate(ctx context.Context, folds *dataset.Folds, device backend.Backend, result *trainResult) error {
	done := 0
	scores, err := model.CrossValidate(ctx, folds, device, func(train *dataset.Large) (model.Fitted, error) {
		t.showProgress(done, folds.Len(), 1, "cross-validating")
		done++
		return t.fitFold(ctx, train, device)
	})
	result.Folds = &foldScores{Scores: scores.Mean}
	result.FoldsDeviation = &foldScores{Scores: scores.Deviation, isDeviation: true}
	return err
}

// foldScores is a mean or a deviation over the folds, which only single figures have.
type foldScores struct {
	model.Scores
	isDeviation bool
}

// MarshalJSON leaves out the fields that have no mean, and from a deviation the counts of rows.
func (s foldScores) MarshalJSON() ([]byte, error) {
	text, err := json.Marshal(s.Scores)
	if err != nil {
		return nil, err
	}
	var fields map[string]any
	if err := json.Unmarshal(text, &fields); err != nil {
		return nil, err
	}
	s.prune(fields)
	return json.Marshal(fields)
}

func (s foldScores) prune(fields map[string]any) {
	maps.DeleteFunc(fields, func(name string, value any) bool {
		switch value := value.(type) {
		case float64:
			return s.isDeviation && (name == "rows" || name == "skipped_rows")
		case map[string]any:
			s.prune(value)
			return len(value) == 0
		}
		return true
	})
}
