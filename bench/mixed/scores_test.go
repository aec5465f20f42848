package main

import (
	"math"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
)

func tableOf(t *testing.T, description dataset.Description) table {
	t.Helper()
	held, err := dataset.New([]float64{0, 1}, 1, description)
	if err != nil {
		t.Fatal(err)
	}
	return table{held: held}
}

func TestATimeCountsOnlyWithSoundAnswers(t *testing.T) {
	classes := tableOf(t, dataset.Description{Labels: []string{"a", "b"}})
	// The side's order of classes need not be ours.
	sound := run{Seconds: 2, Classes: []string{"b", "a"}, Answers: [][]float64{{0.1, 0.9}, {0.4, 0.6}}}
	f, err := classes.best([]run{sound})
	if err != nil || f.accuracy != 0.5 || !(math.Abs(f.logLoss+math.Log(0.6)) < 1e-12) {
		t.Errorf("got %+v, %v", f, err)
	}
	for _, answers := range [][][]float64{{{0.1, 0.9}}, {{0.1, 0.9}, {0.9, 0.9}}, {{0.9, 0.1}, {0.1, 0.9}}, {{0.1, 0.9}, {math.NaN(), 0}}} {
		if _, err := classes.best([]run{sound, {Seconds: 1, Classes: sound.Classes, Answers: answers}}); err == nil {
			t.Errorf("%v passed", answers)
		}
	}

	numbers := tableOf(t, dataset.Description{TargetValues: []float64{0, 4}})
	f, err = numbers.best([]run{{Seconds: 3, Answers: [][]float64{{1}, {3}}}, {Seconds: 2, Answers: [][]float64{{1}, {3}}}})
	if err != nil || f.r2 != 0.75 || f.seconds != 2 {
		t.Errorf("got %+v, %v", f, err)
	}
	if _, err := numbers.best([]run{{Answers: [][]float64{{math.NaN()}, {3}}}}); err == nil {
		t.Error("NaN passed")
	}
}
