package scoring_test

import (
	"testing"

	"github.com/topolearn/topolearn/engine/internal/scoring"
)

// The errors are 1, 0, 1 and 2, and the targets' squares about their mean add up to 20.
func TestRegressionScoresHoldAtAnyOffsetAndInParts(t *testing.T) {
	for _, offset := range []float64{0, 1e9, -4e15} {
		var first, second scoring.Regression
		first.Add(offset+1, offset+2)
		second.Add(offset+3, offset+3)
		second.Add(offset+5, offset+4)
		second.Add(offset+7, offset+9)
		first.Merge(&second)
		if r2 := *first.R2(); r2 != 0.7 || first.MAE() != 1 || first.RMSE() != 1.224744871391589 {
			t.Errorf("offset %g: r2 %v, mae %v, rmse %v", offset, r2, first.MAE(), first.RMSE())
		}
	}
}

func TestAConstantTargetHasNoR2(t *testing.T) {
	for _, target := range []float64{0, 0.1, 1e100, 1.1e-160} {
		var r scoring.Regression
		for range 7 {
			r.Add(target, 1)
		}
		if r2 := r.R2(); r2 != nil {
			t.Errorf("the target %g has an r2 of %v", target, *r2)
		}
	}
}
