package stm_test

import (
	"context"
	"errors"
	"math"
	"strconv"
	"testing"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/collectivetest"
	"github.com/topolearn/topolearn/engine/stm"
)

func TestAUnitWithoutRowsTakesTheLabelOfTheNearestWithSome(t *testing.T) {
	// There are more such units than are labelled at a time.
	m := fit(t, blobTable(60, 3), stm.Config{Kind: stm.SOM, Grid: stm.Rect(70, 70), Epochs: 2, Preparation: unscaled})
	units, prototypes := m.Units(), m.Prototypes()
	for index, unit := range units {
		nearest := math.Inf(1)
		nearestAlike := math.Inf(1)
		for other := range units {
			if units[other].Hits == 0 {
				continue
			}
			gap := squaredGap(prototypes[index], prototypes[other])
			nearest = min(nearest, gap)
			if units[other].Label == unit.Label {
				nearestAlike = min(nearestAlike, gap)
			}
		}
		wantBetween(t, "the squared distance to a unit of its label", nearest, nearestAlike, nearest*(1+1e-9))
	}
}

func TestTheStepsAfterTheEpochsAreReportedAndCanBeStopped(t *testing.T) {
	for _, step := range []string{"finding percentiles", "labelling units"} {
		ctx, cancel := context.WithCancel(t.Context())
		config := stm.Config{Kind: stm.SOM, Grid: stm.Rect(70, 70), Epochs: 2, Sigma: constant(0.3)}
		config.StepProgress = func(name string, _, _ int) {
			if name == step {
				cancel()
			}
		}
		if _, err := stm.Fit(ctx, blobTable(300, 3), config); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", step, err)
		}
		cancel()
	}
}

// manyCategories has a row for each category of its one column.
func manyCategories(count int) *dataset.Dataset {
	column := dataset.Column{Name: "town"}
	var values []float64
	for i := range count {
		column.Categories = append(column.Categories, "t"+strconv.Itoa(i))
		values = append(values, float64(i))
	}
	return must(dataset.New(values, 1, dataset.Description{Schema: dataset.Schema{Columns: []dataset.Column{column}}}))
}

// chunkWatcher notes the most values in a chunk that a session starts with.
type chunkWatcher struct {
	backend.Backend
	most int
}

func (w *chunkWatcher) OpenMap(ctx context.Context, spec backend.MapSpec) (backend.MapSession, error) {
	w.most = max(w.most, len(must(spec.Source.Chunk(0)).Floats))
	return w.Backend.OpenMap(ctx, spec)
}

func TestRowsOfManyCategoriesAreNeverAllPreparedAtOnce(t *testing.T) {
	const categories = 3000
	data := manyCategories(categories)
	device := &chunkWatcher{Backend: cpu.Default()}
	config := stm.Config{Kind: stm.KMeans, Units: 2, Epochs: 1, Tolerance: stm.NoTolerance, Preparation: unscaled, Backend: device}
	err := collectivetest.Placing{Ranks: 1, MaxMemory: 16 << 20}.Run(t.Context(), data, func(ctx context.Context, large *dataset.Large) error {
		m, err := stm.FitLarge(ctx, large, config)
		if err == nil {
			_, err = m.Evaluate(ctx, data, device)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	wantBetween(t, "the most rows in a chunk", 1, float64(device.most/categories), categories/4)
}
