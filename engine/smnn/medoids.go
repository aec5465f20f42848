package smnn

import (
	"context"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/stm"
)

const (
	// medoidEpochs is enough: later ones seldom change the row nearest a centre.
	medoidEpochs = 15
	// mostSeeded is the most centres worth k-means++, which takes a pass for each.
	mostSeeded = 256
)

// medoids shares a number of vertices among the classes by their points, with
// at least one for each.
func (f *fitting) medoids(ctx context.Context, count int) (chosen []int, err error) {
	byClass := make([][]int, len(f.rows.data.Classes()))
	for p := range f.rows.size() {
		byClass[f.rows.class(p)] = append(byClass[f.rows.class(p)], p)
	}
	byClass = slices.DeleteFunc(byClass, func(points []int) bool { return len(points) == 0 })
	// Small classes go first, so that the large ones make up for rounding them up.
	slices.SortStableFunc(byClass, func(a, b []int) int { return len(a) - len(b) })
	left := f.rows.size()
	for _, points := range byClass {
		share := max(1, int(math.Round(float64((count-len(chosen))*len(points))/float64(left))))
		medoids, err := f.nearestCentres(ctx, points, share)
		if err != nil {
			return nil, err
		}
		chosen, left = append(chosen, medoids...), left-len(points)
	}
	return chosen, nil
}

// nearestCentres returns, of each k-means cluster of some points, the one nearest its centre.
func (f *fitting) nearestCentres(ctx context.Context, points []int, count int) ([]int, error) {
	if count >= len(points) {
		return points, nil
	}
	rows := f.rows.points.Gather(points)
	data, err := dataset.New(rows.Values, rows.Width, dataset.Description{})
	if err != nil {
		return nil, err
	}
	config := stm.Config{
		Kind: stm.KMeans, Units: count, Epochs: medoidEpochs, Seed: f.Seed, Backend: f.Backend,
		Preparation: dataset.Preparation{Scale: dataset.ScaleNone},
	}
	if count > mostSeeded {
		config.Start = stm.StartRandom
	}
	clusters, err := stm.Fit(ctx, data, config)
	if err != nil {
		return nil, err
	}
	places, err := clusters.Predict(ctx, data, f.Backend)
	if err != nil {
		return nil, err
	}
	medoids, distances := slices.Repeat([]int{-1}, count), slices.Repeat([]float64{math.Inf(1)}, count)
	for k, place := range places {
		if place.Distance < distances[place.Unit] {
			medoids[place.Unit], distances[place.Unit] = points[k], place.Distance
		}
	}
	return slices.DeleteFunc(medoids, func(p int) bool { return p < 0 }), nil
}
