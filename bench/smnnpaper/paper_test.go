package main

import (
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/smnn"
)

func TestThePapersMethodLearnsTwoSpiralsAndIris(t *testing.T) {
	for floor, draw := range map[float64]func(uint64) (*dataset.Dataset, error){0.98: spirals, 0.90: flowers} {
		train, test, err := holdOut(draw(0))
		if err != nil {
			t.Fatal(err)
		}
		m, err := smnn.Fit(t.Context(), train, smnn.Config{Method: smnn.Paper})
		if err != nil {
			t.Fatal(err)
		}
		scores, err := m.Evaluate(t.Context(), test, nil)
		if err != nil {
			t.Fatal(err)
		}
		t.Logf("accuracy %.4f, against %v", scores.Accuracy, floor)
		if !(scores.Accuracy >= floor) {
			t.Fail()
		}
	}
}
