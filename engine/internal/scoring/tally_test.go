package scoring_test

import (
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/scoring"
	"github.com/topolearn/topolearn/engine/score"
)

func labelled(t *testing.T, labels ...string) *dataset.Dataset {
	t.Helper()
	data, err := dataset.New(make([]uint8, len(labels)), 1, dataset.Description{Labels: labels})
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestAnUnseenLabelCountsAsWrong(t *testing.T) {
	// The model's class d has no rows; one row is unlabelled and one is left out.
	data, guesses := labelled(t, "b", "b", "b", "b", "c", "a", "", "c"), []int{0, 0, 0, 1, 1, 0, 2, -1}
	got, err := scoring.Classify(data, []string{"b", "c", "d"}, func(i int) int { return guesses[i] })
	want := &score.Classification{
		Accuracy: 4.0 / 6, BalancedAccuracy: 1.75 / 3, Classes: []string{"b", "c", "d", "a"},
		PerClass:  map[string]score.Class{"b": {Rows: 4, Precision: 0.75, Recall: 0.75}, "c": {Rows: 1, Precision: 0.5, Recall: 1}, "d": {}, "a": {Rows: 1}},
		Confusion: [][]int{{3, 1, 0, 0}, {0, 1, 0, 0}, {0, 0, 0, 0}, {1, 0, 0, 0}},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v and %v, want %+v", got, err, want)
	}
}

func TestUnlabelledRowsHaveNoScore(t *testing.T) {
	if got, err := scoring.Classify(labelled(t, "", ""), []string{"a"}, func(int) int { return 0 }); got != nil || err != nil {
		t.Errorf("got %+v and %v", got, err)
	}
}

func TestIDsAreRefusedAsLabels(t *testing.T) {
	labels := make([]string, scoring.MostClasses+1)
	for i := range labels {
		labels[i] = strconv.Itoa(i)
	}
	if _, err := scoring.Classify(labelled(t, labels...), nil, nil); err == nil || !strings.Contains(err.Error(), "4097 different labels") {
		t.Errorf("got %v", err)
	}
}

func TestAModelsClassesKeepTheirOrderAndUnseenNumbersFollowByValue(t *testing.T) {
	guesses := []int{1, 0, 0, 1}
	got, err := scoring.Classify(labelled(t, "2", "10", "30", "4"), []string{"10", "2"}, func(i int) int { return guesses[i] })
	if err != nil {
		t.Fatal(err)
	}
	if want := []string{"10", "2", "4", "30"}; !reflect.DeepEqual(got.Classes, want) || got.Accuracy != 0.5 {
		t.Errorf("got %q and %g, want %q and 0.5", got.Classes, got.Accuracy, want)
	}
}
