package stm_test

import (
	"context"
	"math"
	"reflect"
	"testing"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/stm"
)

// counting counts the sessions that are opened and closed.
type counting struct {
	*cpu.Backend
	opened, closed int
}

type countedSession struct {
	backend.MapSession
	closed *int
}

func (c *counting) OpenMap(ctx context.Context, spec backend.MapSpec) (backend.MapSession, error) {
	c.opened++
	session, err := c.Backend.OpenMap(ctx, spec)
	return countedSession{session, &c.closed}, err
}

func (s countedSession) Close() error {
	*s.closed++
	return s.MapSession.Close()
}

func TestAFitWithItsScoreOpensOneSession(t *testing.T) {
	all := varieties()
	all["lvq from unlabelled prototypes"] = variety{blobTable(90, 2), stm.Config{Kind: stm.LVQ, Prototypes: tableOf([][]float64{{0, 2}, {2, 4}, {4, 0}})}}
	gaps := must(dataset.New([]float64{1, 2, 3, 4, math.NaN()}, 1, dataset.Description{
		Labels: []string{"a", "a", "b", "", "only skipped"}, Schema: dataset.Schema{Missing: dataset.MissingDrop},
	}))
	all["a class of skipped rows"] = variety{gaps, stm.Config{}}
	for name, v := range all {
		t.Run(name, func(t *testing.T) {
			device := &counting{Backend: cpu.Default()}
			v.config.Backend = device
			v.config.Epochs = 2
			if v.config.Prototypes == nil {
				// k-means++ may search in sessions of its own.
				v.config.Start = stm.StartRandom
			}
			// Refining gives the units other classes, which takes another session.
			want := 1 + min(1, v.config.Refine)
			wantScored := want
			if v.data.RowWeights() != nil || v.config.Balanced {
				// Weighted rows are scored as they came, not as they trained.
				wantScored++
			}
			whenFitted := 0
			model, scores, err := stm.FitAndScore(t.Context(), v.data.Large(), v.config, func() { whenFitted = device.opened })
			if err != nil {
				t.Fatal(err)
			}
			wantEqual(t, "sessions when fitted, when scored, and closed", []int{whenFitted, device.opened, device.closed}, want, wantScored, wantScored)
			if evaluated := scoresOf(t, model, v.data); !reflect.DeepEqual(scores, evaluated) {
				t.Errorf("got the scores %+v, and Evaluate gives %+v", scores, evaluated)
			}
		})
	}
}
