//go:build linux

package main

import (
	"context"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/internal/fileout"
	"github.com/topolearn/topolearn/internal/parallel"
	"github.com/topolearn/topolearn/internal/simd"
)

const (
	noiseRows, noiseColumns, noiseUnits = 500_000, 64, 256
	scoredRows                          = 10_000
)

// rows is a data set, and how our program is told to read it.
type rows struct {
	train *dataset.Dataset
	// scored is where every side's prototypes are judged.
	scored *dataset.Dataset
	path   string
	flags  []any
	scale  dataset.Scale
	// divisor is what that scale divides by; peers get their rows already divided.
	divisor float64
}

func (b *bench) read(name string, options read.Options) (*dataset.Dataset, error) {
	data, err := read.File(filepath.Join(b.data, name), options)
	if err != nil {
		return nil, fmt.Errorf("%w\nSet TOPOLEARN_DATA to a folder laid out as docs/benchmarks.md says", err)
	}
	return data, nil
}

func (b *bench) mnistLabels(part string) string {
	return filepath.Join(b.data, "mnist", part+"-labels-idx1-ubyte.gz")
}

func (b *bench) mnist() (r rows, err error) {
	const train, test = "mnist/train-images-idx3-ubyte.gz", "mnist/t10k-images-idx3-ubyte.gz"
	r = rows{path: filepath.Join(b.data, train), scale: dataset.ScaleAuto, divisor: 255}
	if r.train, err = b.read(train, read.Options{LabelsFile: b.mnistLabels("train")}); err == nil {
		r.scored, err = b.read(test, read.Options{LabelsFile: b.mnistLabels("t10k")})
	}
	return r, err
}

func (b *bench) skin() (r rows, err error) {
	const name = "tables/skin.csv.gz"
	r = rows{path: filepath.Join(b.data, name), flags: []any{"--ignore", "class"}, scale: dataset.ScaleNone, divisor: 1}
	if r.train, err = b.read(name, read.Options{Ignore: []string{"class"}}); err == nil {
		r.scored, err = evenlySpaced(r.train, scoredRows)
	}
	return r, err
}

func (b *bench) noise() (r rows, err error) {
	r = rows{path: b.file("noise.npy"), scale: dataset.ScaleNone, divisor: 1}
	values, random := make([]float32, noiseRows*noiseColumns), rand.New(rand.NewPCG(1, 2))
	for i := range values {
		values[i] = float32(random.NormFloat64())
	}
	if r.train, err = dataset.New(values, noiseColumns, dataset.Description{}); err != nil {
		return r, err
	}
	if r.scored, err = evenlySpaced(r.train, scoredRows); err != nil {
		return r, err
	}
	return r, writeMatrix(r.path, values, noiseColumns)
}

func (b *bench) mnistParts() (split, error) {
	r, err := b.mnist()
	return split{r.train, r.scored}, err
}

// letter holds out every fourth row.
func (b *bench) letter() (parts split, err error) {
	data, err := b.read("tables/letter.csv", read.Options{Label: "class"})
	if err != nil {
		return parts, err
	}
	var chosen [2][]int
	for i := range data.Len() {
		chosen[i%4/3] = append(chosen[i%4/3], i)
	}
	if parts[0], err = data.Subset(chosen[0]); err == nil {
		parts[1], err = data.Subset(chosen[1])
	}
	return parts, err
}

func uniformPoints(count, width int) []float64 {
	values, random := make([]float64, count*width), rand.New(rand.NewPCG(0, 0))
	for i := range values {
		values[i] = random.Float64()
	}
	return values
}

func evenlySpaced(data *dataset.Dataset, count int) (*dataset.Dataset, error) {
	chosen := make([]int, count)
	for i := range chosen {
		chosen[i] = i * data.Len() / count
	}
	return data.Subset(chosen)
}

func (r rows) columns() int { return len(r.train.Schema().Names()) }

// divided returns rows as the peers get them.
func (r rows) divided(data *dataset.Dataset) (values []float32) {
	var row []float64
	for i := range data.Len() {
		row = data.Row(row, i)
		values = appendDivided(values, row, r.divisor)
	}
	return values
}

func appendDivided(dst []float32, values []float64, divisor float64) []float32 {
	for _, value := range values {
		dst = append(dst, float32(value/divisor))
	}
	return dst
}

// quantizationError searches every prototype in float64, with none of the
// short cuts that are being timed.
func (r rows) quantizationError(prototypes []float32) (float64, error) {
	values := r.divided(r.scored)
	columns := r.columns()
	count := r.scored.Len()
	totals := make([]float64, runtime.GOMAXPROCS(0))
	err := parallel.Blocks(context.Background(), len(totals), count, 64, func(worker, first, end int) {
		least := slices.Repeat([]float64{math.Inf(1)}, end-first)
		for prototype := range slices.Chunk(prototypes, columns) {
			for i := range least {
				least[i] = min(least[i], simd.Best().Distance(values[(first+i)*columns:][:columns], prototype))
			}
		}
		for _, squared := range least {
			totals[worker] += math.Sqrt(squared)
		}
	})
	mean := 0.0
	for _, total := range totals {
		mean += total / float64(count)
	}
	return mean, err
}

func writeMatrix[T float32 | float64](path string, values []T, columns int) error {
	return fileout.Write(path, func(w io.Writer) error { return fileout.NPY(w, values, len(values)/columns, columns) })
}
