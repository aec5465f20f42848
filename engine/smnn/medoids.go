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
func medoids(ctx context.Context, c Config, rows *pointSet, count int) (chosen []int, err error) {
	byClass := make([][]int, max(1, len(rows.data.Classes())))
	for p := range rows.size() {
		byClass[rows.class(p)] = append(byClass[rows.class(p)], p)
	}
	byClass = slices.DeleteFunc(byClass, func(points []int) bool { return len(points) == 0 })
	// Small classes go first, so that the large ones make up for rounding them up.
	slices.SortStableFunc(byClass, func(a, b []int) int { return len(a) - len(b) })
	left := rows.size()
	for _, points := range byClass {
		quota := max(1, int(math.Round(float64((count-len(chosen))*len(points))/float64(left))))
		progress := func(p stm.Progress) {
			c.reportStep(stepSupport, rows.size()-left+len(points)*p.Epoch/p.Epochs, rows.size())
		}
		nearest, err := nearestCentres(ctx, c, rows, points, quota, progress)
		if err != nil {
			return nil, err
		}
		chosen = append(chosen, nearest...)
		left -= len(points)
	}
	return chosen, nil
}

// nearestCentres returns, of each k-means cluster of some points, the one nearest its centre.
func nearestCentres(ctx context.Context, c Config, rows *pointSet, points []int, count int, progress func(stm.Progress)) ([]int, error) {
	if count >= len(points) {
		return points, nil
	}
	data, err := dataset.New(rows.points.Gather(points).Values, rows.points.Width, dataset.Description{})
	if err != nil {
		return nil, err
	}
	config := stm.Config{
		Kind: stm.KMeans, Units: count, Epochs: medoidEpochs, Seed: c.Seed, Backend: c.Backend, Progress: progress,
		Preparation: dataset.Preparation{Scale: dataset.ScaleNone},
	}
	if count > mostSeeded {
		config.Start = stm.StartRandom
	}
	clusters, err := stm.Fit(ctx, data, config)
	if err != nil {
		return nil, err
	}
	answers, err := clusters.Predict(ctx, data, c.Backend)
	if err != nil {
		return nil, err
	}
	medoids, distances := slices.Repeat([]int{-1}, count), slices.Repeat([]float64{math.Inf(1)}, count)
	for k, answer := range answers {
		if answer.Distance < distances[answer.Unit] {
			medoids[answer.Unit], distances[answer.Unit] = points[k], answer.Distance
		}
	}
	return slices.DeleteFunc(medoids, func(p int) bool { return p < 0 }), nil
}
