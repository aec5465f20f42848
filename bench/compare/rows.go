//go:build linux

package main

import (
	"fmt"
	"io"
	"path/filepath"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/internal/fileout"
)

const (
	scoredRows     = 10_000
	brightestPixel = 255
)

// rows is a data set, and the files from which the sides read it.
type rows struct {
	train *dataset.Dataset
	// scored is where every side's prototypes are judged.
	scored         *dataset.Dataset
	path, peerPath string
	scale          dataset.Scale
	// divisor is what that scale divides by; peers get their rows already divided.
	divisor float64
}

// floatRows writes one float32 file, which every side reads and none scales.
func (b *bench) floatRows(values []float32, columns int) (r rows, err error) {
	r = rows{path: b.file("rows.npy"), peerPath: b.file("rows.npy"), scale: dataset.ScaleNone, divisor: 1}
	if r.train, err = dataset.New(values, columns, dataset.Description{}); err != nil {
		return r, err
	}
	if r.scored, err = evenlySpaced(r.train, scoredRows); err != nil {
		return r, err
	}
	return r, writeMatrix(r.path, values, columns)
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

func mnistImages(part string) string {
	return filepath.Join("mnist", part+"-images-idx3-ubyte.gz")
}

func (b *bench) mnistParts() (parts split, err error) {
	for i, part := range []string{"train", "t10k"} {
		if parts[i], err = b.read(mnistImages(part), read.Options{LabelsFile: b.mnistLabels(part)}); err != nil {
			break
		}
	}
	return parts, err
}

// mnistBytes gives us the images as they are published, and the peers floats.
func (b *bench) mnistBytes() (rows, error) {
	parts, err := b.mnistParts()
	if err != nil {
		return rows{}, err
	}
	r := rows{
		train: parts[0], scored: parts[1],
		path: filepath.Join(b.data, mnistImages("train")), peerPath: b.file("rows.npy"),
		scale: dataset.ScaleAuto, divisor: brightestPixel,
	}
	return r, writeMatrix(r.peerPath, divided(r.train, brightestPixel), columnsOf(r.train))
}

func (b *bench) mnistFloats() (rows, error) {
	images, err := b.read(mnistImages("train"), read.Options{})
	if err != nil {
		return rows{}, err
	}
	return b.floatRows(divided(images, brightestPixel), columnsOf(images))
}

func (b *bench) skin() (rows, error) {
	table, err := b.read("tables/skin.csv.gz", read.Options{Ignore: []string{"class"}})
	if err != nil {
		return rows{}, err
	}
	return b.floatRows(divided(table, 1), columnsOf(table))
}

func (b *bench) sentences() (rows, error) {
	vectors, err := read.File(b.embeddings, read.Options{})
	if err != nil {
		return rows{}, fmt.Errorf("%w\nGive -embeddings the file that bench/peers/embed.py writes, as make bench does", err)
	}
	return b.floatRows(divided(vectors, 1), columnsOf(vectors))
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

func evenlySpaced(data *dataset.Dataset, count int) (*dataset.Dataset, error) {
	chosen := make([]int, min(count, data.Len()))
	for i := range chosen {
		chosen[i] = i * data.Len() / len(chosen)
	}
	return data.Subset(chosen)
}

func columnsOf(data *dataset.Dataset) int { return len(data.Schema().Names()) }

// divided returns rows as the peers get them.
func divided(data *dataset.Dataset, divisor float64) []float32 {
	values := make([]float32, 0, data.Len()*columnsOf(data))
	var row []float64
	for i := range data.Len() {
		row = data.Row(row, i)
		values = appendDivided(values, row, divisor)
	}
	return values
}

func appendDivided(dst []float32, values []float64, divisor float64) []float32 {
	for _, value := range values {
		dst = append(dst, float32(value/divisor))
	}
	return dst
}

func writeMatrix[T float32 | float64](path string, values []T, columns int) error {
	return fileout.Write(path, func(w io.Writer) error { return fileout.NPY(w, values, len(values)/columns, columns) })
}
