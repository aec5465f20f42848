//go:build linux

package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/smnn"
)

// timeOurCall is our side of a contest, in the process that -ours starts.
func (b *bench) timeOurCall(name string) error {
	c, ok := contests[name]
	if !ok {
		return fmt.Errorf("there is no contest %q", name)
	}
	call, err := c.ours(b)
	if err != nil {
		return err
	}
	began := time.Now()
	answer, err := call()
	fmt.Println(time.Since(began).Seconds(), answer)
	return err
}

// fitAndPredict takes the defaults, with all their preparation and choosing.
func fitAndPredict(parts split, components int) (accuracy float64, err error) {
	model, err := smnn.Fit(context.Background(), parts[0], smnn.Config{Preparation: dataset.Preparation{Components: components}})
	if err != nil {
		return 0, err
	}
	scores, err := model.Evaluate(context.Background(), parts[1], nil)
	if err != nil {
		return 0, err
	}
	return scores.Accuracy, nil
}

// prepareTriangulation returns a call of Model.Simplices, which starts from the
// bare points. Its answer is the fingerprint that delaunay.py describes.
func prepareTriangulation(points []float64, width int) (func() (float64, error), error) {
	data, err := dataset.New(points, width, dataset.Description{Labels: slices.Repeat([]string{"a", "b"}, len(points)/width/2)})
	if err != nil {
		return nil, err
	}
	config := smnn.Config{Preparation: dataset.Preparation{Scale: dataset.ScaleNone}, Locality: new(1.0), Epochs: smnn.NoEpochs}
	model, err := smnn.Fit(context.Background(), data, config)
	return func() (float64, error) {
		simplices, err := model.Simplices(context.Background())
		if err != nil {
			return 0, err
		}
		var sum uint64
		for simplex := range simplices {
			product := uint64(1)
			for _, index := range simplex {
				product *= uint64(index + 1)
			}
			sum += product
		}
		return float64(sum % (1 << 52)), nil
	}, err
}
