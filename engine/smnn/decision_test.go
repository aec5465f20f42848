package smnn_test

import (
	"context"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/collectivetest"
	"github.com/topolearn/topolearn/engine/smnn"
)

func onALine(labels string, places ...float64) *dataset.Dataset {
	return table(labels, slices.Collect(slices.Chunk(places, 1))...)
}

func withTargets(seed uint64, count int) *dataset.Dataset {
	var values, targets []float64
	for _, row := range normalRows(seed, count, 2) {
		values = append(values, row[0])
		targets = append(targets, 1e9+3*row[0]+row[1])
	}
	return must(dataset.New(values, 1, dataset.Description{TargetValues: targets}))
}

func TestAThresholdSetsOneClassAgainstTheRest(t *testing.T) {
	m := must(smnn.Fit(t.Context(), onALine("abc", 0, 1, 2), untrained(smnn.Paper)))
	row := []float64{0.75}
	p := must(m.PredictRow(row)).Probabilities
	for decision, want := range map[smnn.Decision]string{
		{Positive: "c"}:                                     "b",
		{Positive: "C", Threshold: p[2]}:                    "c",
		{Positive: "c", Threshold: math.Nextafter(p[2], 1)}: "b",
		{Positive: "b", Threshold: 0.9}:                     "a",
	} {
		if got := must(must(m.With(decision)).PredictRow(row)); got.Label != want || !slices.Equal(got.Probabilities, p) {
			t.Errorf("%+v: got %+v, want %s", decision, got, want)
		}
	}
	for words, decision := range map[string]smnn.Decision{
		"the model has 3":  {Threshold: 0.5},
		"is NaN":           {Positive: "a", Threshold: math.NaN()},
		"no class \"d\"":   {Positive: "d"},
		"predicts classes": {Coverage: 0.5},
	} {
		_, err := m.With(decision)
		wantError(t, err, words)
	}
}

func TestTheBaselineAndThePositiveClassComeFromTraining(t *testing.T) {
	for _, config := range []smnn.Config{{}, {Method: smnn.Fixed}, {Balanced: true}, {ClassWeights: map[string]float64{"a": 9}}} {
		m := must(smnn.Fit(t.Context(), onALine("abbb", 0, 1, 2, 3), config))
		s := must(m.Evaluate(t.Context(), onALine("aaabz", 0.1, 0.2, 0.3, 2.5, 9), nil))
		loss := -(3*math.Log(0.25) + math.Log(0.75) + math.Log(1e-15)) / 5
		b := s.Baseline
		if s.Positive != "a" || b.Label != "b" || *b.Accuracy != 0.2 || *b.BalancedAccuracy != 1.0/3 || !near(*b.LogLoss, loss, 1e-12) {
			t.Errorf("%+v: positive %q, baseline %q with %v, %v and %v", config, s.Positive, b.Label, *b.Accuracy, *b.BalancedAccuracy, *b.LogLoss)
		}
	}
}

func TestIntervalsHoldTheShareAskedFor(t *testing.T) {
	m := must(smnn.Fit(t.Context(), withTargets(1, 800), smnn.Config{}))
	unseen := withTargets(2, 2000)
	for _, share := range []float64{1e-9, 0.5, 0.9, 1 - 1e-15} {
		s := must(must(m.With(smnn.Decision{Coverage: share})).Evaluate(t.Context(), unseen, nil))
		if !near(*s.Coverage, share, 0.05) || !near(*s.R2, 0.88, 0.06) || !near(*s.Baseline.R2, 0, 0.02) {
			t.Errorf("asked for %v: coverage %v, r2 %v, baseline %v", share, *s.Coverage, *s.R2, *s.Baseline.R2)
		}
	}
}

func TestRanksChangeNoScoreOfATargetOrOfTwoClasses(t *testing.T) {
	for _, data := range []*dataset.Dataset{withTargets(1, 200), table("aab", normalRows(1, 200, 2)...)} {
		m := must(smnn.Fit(t.Context(), data, smnn.Config{}))
		want := must(m.Evaluate(t.Context(), data, nil))
		for _, placing := range collectivetest.Placings {
			err := placing.Run(t.Context(), data, func(ctx context.Context, data *dataset.Large) error {
				got, err := m.EvaluateParts(ctx, data.Parts(), data.Options().Ranks, nil)
				if !reflect.DeepEqual(got, want) {
					t.Errorf("%+v: got %+v, want %+v", placing, got, want)
				}
				return err
			})
			if err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestTrainingRowsAreKnownButNewRowsOfFewValuesAreNot(t *testing.T) {
	rows := normalRows(1, 100, 2)
	coarse := onALine("ab", 0, 0, 0, 1, 1, 1, 0, 1)
	for name, c := range map[string]struct {
		trained, scored *dataset.Dataset
		want            int
	}{
		"some":         {table("ab", rows[:60]...), table("ab", rows[20:]...), 40},
		"none":         {table("ab", rows[:50]...), table("ab", rows[50:]...), 0},
		"coarse, same": {coarse, must(coarse.Subset([]int{7, 6, 5, 4, 3, 2, 1, 0})), 8},
		"coarse, new":  {coarse, onALine("ab", 0, 1, 0, 1, 1, 1, 0, 1), 0},
	} {
		m := must(smnn.Fit(t.Context(), c.trained, smnn.Config{}))
		if got := must(m.Evaluate(t.Context(), c.scored, nil)).SeenRows; got != c.want {
			t.Errorf("%s: %d rows were seen, want %d", name, got, c.want)
		}
	}
}
