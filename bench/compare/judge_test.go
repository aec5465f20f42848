//go:build linux

package main

import (
	"math"
	"testing"
)

func TestTheJudgeFindsEachRowsNearestPrototype(t *testing.T) {
	j := judge{values: []float32{3, 4, 10, 1}, columns: 2}
	for _, test := range []struct {
		prototypes                 []float32
		quantizationError, inertia float64
	}{
		{[]float32{0, 0, 10, 0}, 3, 26},
		{[]float32{3, 4, 10, 3}, 1, 4},
	} {
		v, err := j.score(test.prototypes)
		if err != nil || v.quantizationError != test.quantizationError || v.inertia != test.inertia {
			t.Errorf("the verdict is %+v, with error %v", v, err)
		}
	}
}

func TestAnswersThatAreNotNumbersFail(t *testing.T) {
	j := judge{values: []float32{3, 4}, columns: 2}
	for _, bad := range []float64{math.NaN(), math.Inf(1)} {
		if _, err := j.score([]float32{3, 4, float32(bad), 0}); err == nil {
			t.Errorf("a prototype with %v passed", bad)
		}
		if agree(bad, 1, 0.01) == nil {
			t.Errorf("a peer's error of %v passed", bad)
		}
	}
	if agree(1, math.NaN(), 0.01) == nil {
		t.Error("our error of NaN passed")
	}
}

func TestErrorsMustAgreeFromEitherSide(t *testing.T) {
	for theirs, want := range map[float64]bool{98.9: false, 99.1: true, 100.9: true, 101.1: false} {
		if err := agree(theirs, 100, 0.01); (err == nil) != want {
			t.Errorf("%g against 100 gave %v", theirs, err)
		}
	}
}
