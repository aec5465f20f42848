package scoring_test

import (
	"math"
	"testing"

	"github.com/topolearn/topolearn/engine/internal/scoring"
	"github.com/topolearn/topolearn/engine/score"
)

func TestDetectionMatchesAHandCalculation(t *testing.T) {
	var d, other scoring.Detection
	d.Add(1, true)
	d.Add(0.7, false)
	other.Add(0.7, true)
	other.Add(0.3, true)
	other.Add(0, false)
	d.Merge(&other)
	s := d.Scores("yes")
	var b score.Baseline
	d.FillBaseline(&b, 0.2)
	for name, pair := range map[string][2]float64{
		"area":               {*d.Ranking.Area(), 4.5 / 6},
		"average precision":  {*s.AveragePrecision, (1 + 2.0/3 + 0.75) / 3},
		"brier":              {s.Brier, (0.49 + 0.09 + 0.49) / 5},
		"calibration":        {s.CalibrationError, (0.4 + 0.7) / 5},
		"baseline precision": {*b.AveragePrecision, 0.6},
		"baseline brier":     {*b.Brier, (3*0.64 + 2*0.04) / 5},
		"baseline gap":       {*b.CalibrationError, 0.4},
	} {
		if !(math.Abs(pair[0]-pair[1]) < 1e-15) {
			t.Errorf("%s is %v, want %v", name, pair[0], pair[1])
		}
	}
	if got, want := s.Thresholds[4], (score.Threshold{Threshold: 0.3, Flagged: 4, Precision: 0.75, Recall: 1}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestARankingOfManyRowsIsSmallAndTheSameInParts(t *testing.T) {
	const rows = 300_000
	var whole scoring.Ranking
	var parts [2]scoring.Ranking
	for i := range rows {
		probability := float64(i) / rows
		whole.Add(probability, i%7 < 7*i/rows)
		parts[i%2].Add(probability, i%7 < 7*i/rows)
	}
	parts[0].Merge(&parts[1])
	if len(whole.ByProbability) > rows/4 || *whole.AveragePrecision() != *parts[0].AveragePrecision() {
		t.Errorf("%d probabilities, and a precision of %v against %v in parts", len(whole.ByProbability), *whole.AveragePrecision(), *parts[0].AveragePrecision())
	}
}
