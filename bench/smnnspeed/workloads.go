package main

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/engine/smnn"
	"github.com/topolearn/topolearn/internal/atomicfile"
	"github.com/topolearn/topolearn/internal/npyout"
)

// letter holds out every fourth row.
func (b bench) letter() (w workload, err error) {
	data, err := read.File(filepath.Join(b.data, "tables", "letter.csv"), read.Options{Label: "class"})
	if err != nil {
		return w, err
	}
	var rows [2][]int
	for i := range data.Len() {
		rows[i%4/3] = append(rows[i%4/3], i)
	}
	var parts [2]*dataset.Dataset
	for k := range parts {
		if parts[k], err = data.Subset(rows[k]); err != nil {
			return w, err
		}
	}
	return b.classify(parts[0], parts[1], 0)
}

func (b bench) mnist() (w workload, err error) {
	var parts [2]*dataset.Dataset
	for k, part := range []string{"train", "t10k"} {
		path := filepath.Join(b.data, "mnist", part)
		if parts[k], err = read.File(path+"-images-idx3-ubyte.gz", read.Options{LabelsFile: path + "-labels-idx1-ubyte.gz"}); err != nil {
			return w, err
		}
	}
	return b.classify(parts[0], parts[1], 50)
}

// classify times the defaults, with all their preparation and choosing.
func (b bench) classify(train, test *dataset.Dataset, components int) (w workload, err error) {
	for name, data := range map[string]*dataset.Dataset{"train.npy": train, "test.npy": test} {
		var values []float64
		for i := range data.Len() {
			values = append(append(values, data.Row(nil, i)...), float64(slices.Index(train.Classes(), data.Label(i))))
		}
		if err := b.writeArray(name, values, data.Len()); err != nil {
			return w, err
		}
	}
	device, err := cpu.New(cpu.Options{Threads: b.threads})
	return workload{
		ours: func(ctx context.Context) (float64, error) {
			m, err := smnn.Fit(ctx, train, smnn.Config{Preparation: dataset.Preparation{Components: components}, Backend: device})
			if err != nil {
				return 0, err
			}
			scores, err := m.Evaluate(ctx, test, device)
			if err != nil {
				return 0, err
			}
			return scores.Accuracy, nil
		},
		peer: []string{"svc.py", b.scratch, strconv.Itoa(components)},
		judge: func(ours, theirs float64) (string, bool) {
			return fmt.Sprintf("accuracy %.4f; the peer's %.4f", ours, theirs), ours >= theirs-0.01
		},
	}, err
}

// delaunay times Model.Simplices on uniform points, which starts from the bare points.
func (b bench) delaunay(ctx context.Context, count, width int) (w workload, err error) {
	random, values := rand.New(rand.NewPCG(0, 0)), make([]float64, count*width)
	for i := range values {
		values[i] = random.Float64()
	}
	data, err := dataset.New(values, width, dataset.Description{Labels: slices.Repeat([]string{"a", "b"}, count/2)})
	if err != nil {
		return w, err
	}
	m, err := smnn.Fit(ctx, data, smnn.Config{Preparation: dataset.Preparation{Scale: dataset.ScaleNone}, Locality: new(1.0), Epochs: smnn.NoEpochs})
	if err != nil {
		return w, err
	}
	return workload{
		ours: func(ctx context.Context) (float64, error) {
			simplices, err := m.Simplices(ctx)
			if err != nil {
				return 0, err
			}
			// This is the fingerprint that delaunay.py describes.
			var sum uint64
			for simplex := range simplices {
				product := uint64(1)
				for _, index := range simplex {
					product *= uint64(index + 1)
				}
				sum += product
			}
			return float64(sum % (1 << 52)), nil
		},
		peer:  []string{"delaunay.py", filepath.Join(b.scratch, "points.npy")},
		judge: func(ours, theirs float64) (string, bool) { return "the same simplices", ours == theirs },
	}, b.writeArray("points.npy", values, count)
}

func (b bench) writeArray(name string, values []float64, rows int) error {
	return atomicfile.Write(filepath.Join(b.scratch, name), func(w io.Writer) error { return npyout.Write(w, values, rows, len(values)/rows) })
}
