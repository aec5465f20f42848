//go:build release

package checks

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/engine/layer"
	"github.com/topolearn/topolearn/engine/stm"
)

// The speed beside PyTorch, and the five minutes for MNIST, are checked by bench/encoder.

func encoderConfig(widths ...int) stm.Config {
	return stm.Config{Grid: stm.Rect(10, 10), Encoder: widths, Trainer: layer.Trainer{}}
}

// encoderKeep leaves a model for go test -artifacts.
func encoderKeep(t *testing.T, model *stm.Model) {
	t.Helper()
	if err := model.Save(t.ArtifactDir() + "/model.topo"); err != nil {
		t.Fatal(err)
	}
}

func TestEncoderOnMNIST(t *testing.T) {
	test := mapMNIST(t, "t10k")
	model, scores := mapScores(t, mapMNIST(t, "train"), test, encoderConfig(512, 128, 16))
	encoderKeep(t, model)
	mapWithin(t, "anchor accuracy", 0.975, *scores.AnchorAccuracy, 1)
	mapWithin(t, "topographic error", 0, *scores.TopographicError, 0.05)

	placedHome, lookRight := 0.0, 0.0
	for class, anchor := range model.Settings().Anchors {
		image := encoderGenerate(t, model, anchor, stm.DefaultSmoothing)
		if encoderRegion(t, model, image) == class {
			placedHome++
		}
		if encoderNearestLabel(test, image) == class {
			lookRight++
		}
	}
	mapWithin(t, "digits generated at their anchors that land in their own regions", 10, placedHome, 10)
	mapWithin(t, "those whose nearest test image is of that digit", 10, lookRight, 10)
}

func TestEncoderOnMNISTWithFewLabels(t *testing.T) {
	model, scores := mapScores(t, mapFewLabels(t, mapMNIST(t, "train"), 1000), mapMNIST(t, "t10k"), encoderConfig(512, 128, 16))
	encoderKeep(t, model)
	mapWithin(t, "anchor accuracy", 0.88, *scores.AnchorAccuracy, 1)
	mapWithin(t, "topographic error", 0, *scores.TopographicError, 0.05)
}

func TestEncoderMorphsFacesSmoothly(t *testing.T) {
	// The smoothing is the one that the manual gives for a morph.
	const people, steps, smoothing = 8, 40, 1
	all, err := read.File(publicFile(t, "faces"), read.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var chosen []int
	for i := range all.Len() {
		if all.Class(i) < people {
			chosen = append(chosen, i)
		}
	}
	faces, err := all.Subset(chosen)
	if err != nil {
		t.Fatal(err)
	}
	train, test, err := faces.Split(0.2, 0)
	if err != nil {
		t.Fatal(err)
	}
	model, scores := mapScores(t, train, test, encoderConfig(128, 64, 16))
	encoderKeep(t, model)
	mapWithin(t, "anchor accuracy", 0.9, *scores.AnchorAccuracy, 1)

	settings, from, to := model.Settings(), model.Classes()[0], model.Classes()[1]
	path, err := settings.Grid.Path(settings.Anchors[from], settings.Anchors[to], steps)
	if err != nil {
		t.Fatal(err)
	}
	var frames [][]float64
	var changes []float64
	for k, point := range path {
		frames = append(frames, encoderGenerate(t, model, point, smoothing))
		if k > 0 {
			changes = append(changes, floats.Distance(frames[k], frames[k-1], 2))
		}
	}
	first, last := frames[0], frames[steps-1]
	if a, b := encoderNearestLabel(train, first), encoderNearestLabel(train, last); a != from || b != to {
		t.Errorf("the morph from %s to %s looks like one from %s to %s", from, to, a, b)
	}
	// A cut from one face to the other would give 1.
	mapWithin(t, "the largest change between frames, over that between the ends", 0, slices.Max(changes)/floats.Distance(first, last, 2), 0.25)
}

func encoderGenerate(t *testing.T, model *stm.Model, at stm.Point, smoothing float64) []float64 {
	t.Helper()
	image, err := model.GenerateSmoothed(at, smoothing)
	if err != nil {
		t.Fatal(err)
	}
	return image
}

// encoderRegion returns the class whose anchor is nearest to an image's winner.
func encoderRegion(t *testing.T, model *stm.Model, image []float64) (region string) {
	t.Helper()
	prediction, err := model.PredictRow(image)
	if err != nil {
		t.Fatal(err)
	}
	settings, least := model.Settings(), math.Inf(1)
	for _, class := range model.Classes() {
		if apart := floats.Distance(settings.Anchors[class], settings.Grid.Point(prediction.Unit), 2); apart < least {
			region, least = class, apart
		}
	}
	return region
}

func encoderNearestLabel(images *dataset.Dataset, image []float64) (label string) {
	var row []float64
	least := math.Inf(1)
	for i := range images.Len() {
		row = images.Row(row, i)
		if apart := floats.Distance(row, image, 2); apart < least {
			label, least = images.Label(i), apart
		}
	}
	return label
}
