package stm

import (
	"context"
	"fmt"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/rows"
)

// placeMap gives the map its first prototypes, among the codes as they are now.
func (j *jointTraining) placeMap(ctx context.Context) error {
	if j.Kind != STM && j.Start != StartGiven {
		return j.fitMapToCodes(ctx)
	}
	start, err := j.start(ctx, j.random.Fork(forkStart))
	if err != nil {
		return err
	}
	for point := range slices.Chunk(start, j.rows.Width()) {
		j.inputs.scale(point, j.rows.Features(rows.Converted[float64](point)))
	}
	copy(j.task.Prototypes, j.encoder.Run(start))
	return nil
}

// fitMapToCodes trains an ordinary k-means or SOM on the codes of a sample of the rows.
func (j *jointTraining) fitMapToCodes(ctx context.Context) error {
	const leastRows, rowsForUnit, kMeansRestarts = 20000, 20, 10
	codes, err := j.sampleCodes(ctx, max(leastRows, rowsForUnit*j.Units))
	if err != nil {
		return err
	}
	data, err := dataset.New(codes, j.task.Network.CodeWidth(), dataset.Description{})
	if err != nil {
		return err
	}
	config := Config{
		Kind: j.Kind, Grid: j.Grid, Units: j.Units, Kernel: j.Kernel, Sigma: j.Sigma, Start: j.Start, Seed: j.Seed,
		Preparation: dataset.Preparation{Scale: dataset.ScaleNone}, Backend: j.Backend, AllowEmptyUnits: j.AllowEmptyUnits,
	}
	if j.Kind == KMeans {
		config.Restarts = kMeansRestarts
	}
	m, err := Fit(ctx, data, config)
	if err != nil {
		return fmt.Errorf("mapping the encoder's codes: %w", err)
	}
	copy(j.task.Prototypes, rows.Converted[float32](slices.Concat(m.Prototypes()...)))
	return nil
}
