package benchmark

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/stm"
)

const (
	columns, side, classes = 64, 16, 10

	// FewestRows gives each unit a row.
	FewestRows = side * side
	// MostRows takes a few gigabytes.
	MostRows = 5_000_000
)

type workload struct {
	name   string
	data   *dataset.Dataset
	config stm.Config
	// checksum is that of the first model checked.
	checksum string
}

// workloads returns noise, where a search can skip nothing, and rows that, like
// most real ones, have classes and vary mainly in a few directions.
func workloads(rows, epochs int) ([]*workload, error) {
	random := rand.New(rand.NewPCG(1, 2))
	noise := make([]float32, rows*columns)
	classed := make([]float32, rows*columns)
	labels := make([]string, rows)
	for i := range noise {
		noise[i] = float32(random.NormFloat64())
		classed[i] = noise[i] / float32(1+i%columns)
	}
	for i := range labels {
		labels[i] = strconv.Itoa(i % classes)
		classed[i*columns+i%classes] += 2
	}
	unscaled := dataset.Preparation{Scale: dataset.ScaleNone}
	noiseData, noiseErr := dataset.New(noise, columns, dataset.Description{})
	classedData, classedErr := dataset.New(classed, columns, dataset.Description{Labels: labels})
	return []*workload{
		{name: "kmeans-noise", data: noiseData, config: stm.Config{
			Kind: stm.KMeans, Units: side * side, Start: stm.StartRandom, Tolerance: stm.NoTolerance, Epochs: epochs, Preparation: unscaled,
		}},
		{name: "stm-classes", data: classedData, config: stm.Config{Kind: stm.STM, Grid: stm.Rect(side, side), Epochs: epochs, Preparation: unscaled}},
	}, errors.Join(noiseErr, classedErr)
}

// check requires the same model of every device, and the winners of a plain search.
func (w *workload) check(ctx context.Context, model *stm.Model, device backend.Backend) error {
	w.checksum = cmp.Or(w.checksum, model.Checksum())
	if model.Checksum() != w.checksum {
		return fmt.Errorf("the model is %s, but an earlier run's was %s: do not trust this device", model.Checksum(), w.checksum)
	}
	chosen := make([]int, FewestRows)
	for i := range chosen {
		chosen[i] = i * (w.data.Len() / len(chosen))
	}
	sample, err := w.data.Subset(chosen)
	if err != nil {
		return err
	}
	predictions, err := model.Predict(ctx, sample, device)
	if err != nil {
		return err
	}
	prototypes := model.Prototypes()
	for i, p := range predictions {
		row, nearest := sample.Row(nil, i), math.Inf(1)
		for _, prototype := range prototypes {
			nearest = min(nearest, floats.Distance(row, prototype, 2))
		}
		// The model measures from rows that were centred, and rounded to float32.
		if won := floats.Distance(row, prototypes[p.Unit], 2); !(won <= nearest+1e-5) {
			return fmt.Errorf("row %d went to a unit %g away, though one is %g away: do not trust this device", chosen[i], won, nearest)
		}
	}
	return nil
}
