package main

import (
	"errors"
	"io/fs"
	"iter"
	"math"
	"os"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/dustin/go-humanize"
	"github.com/spf13/pflag"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/internal/blocks"
)

const (
	// partBytes is the most of DATA that a command which streams holds at a time.
	partBytes = 8 << 20
	// cardPartBytes takes its place on a card, which is sent the model again for each part.
	cardPartBytes = 128 << 20
	// memoryShare is the part of the machine's memory that training takes unless told.
	memoryShare = 0.6
	// mostGrowth is far more than rows grow by from a file to memory and training.
	mostGrowth  = 200
	leastMemory = 64 << 10
)

// tighterPacking is how much further than gzip some methods can shrink rows that repeat.
var tighterPacking = map[string]int64{".bz2": 30, ".zst": 30}

// memoryFlag is --max-memory; 0 if it was not given.
type memoryFlag int64

func (m *memoryFlag) register(flags *pflag.FlagSet) {
	flags.Func("max-memory", "the `size` that each process keeps within, such as 256MB or 8GiB; more rows go to a file in TMPDIR (default: 60% of the machine's)",
		func(text string) error {
			size, err := humanize.ParseBytes(text)
			if err != nil || size < leastMemory || size > math.MaxInt64/2 {
				return errors.New("give a size of 64KiB or more, with its unit, such as 256MB")
			}
			*m = memoryFlag(size)
			return nil
		})
}

func (m memoryFlag) partBytes(most int) int {
	if m == 0 {
		return most
	}
	return int(min(int64(m)/8, int64(most)))
}

// parts reads a source in parts that stay small when a model answers them.
func (m memoryFlag) parts(source *read.Source, model view) iter.Seq2[*dataset.Dataset, error] {
	return m.partsFor(source, model, false)
}

// partsFor is parts, which are larger if a card is to answer them.
func (m memoryFlag) partsFor(source *read.Source, model view, onCard bool) iter.Seq2[*dataset.Dataset, error] {
	most := partBytes
	if onCard {
		most = cardPartBytes
	}
	collectWithin(int64(m))
	return blocks.Cut(source.Parts(m.partBytes(most)), model.valuesPerRow())
}

// forTraining returns the limit of one of so many processes on this machine; 0
// if none is given and the files are too small to need one.
func (m memoryFlag) forTraining(files []string, processes int) int64 {
	if m > 0 {
		return int64(m)
	}
	limit := defaultLimit(processes)
	size := int64(0)
	for _, path := range files {
		file, err := os.Stat(path)
		if err != nil || path == "-" || !file.Mode().IsRegular() && !file.IsDir() {
			return limit
		}
		size += storedBytes(path, file) * max(1, tighterPacking[extension(path)])
	}
	if size < limit/mostGrowth {
		return 0
	}
	return limit
}

func defaultLimit(processes int) int64 {
	available, err := memlimit.FromSystem()
	if container, unlimited := memlimit.FromCgroup(); unlimited == nil && (err != nil || container < available) {
		available = container
	}
	return int64(memoryShare*float64(available)) / int64(processes)
}

// limitIfSwollen gives the default limit to the rows of a small file, if their
// categories or classes may make them far larger in training than mostGrowth allows for.
func limitIfSwollen(data *dataset.Large, processes int) {
	const mostSwelling = 16
	schema := data.Outline().Schema()
	if data.Options().MaxMemory == 0 && max(schema.Width(), len(schema.Classes)) > mostSwelling*len(schema.Columns) {
		data.SetMaxMemory(defaultLimit(processes))
		collectWithin(data.Options().MaxMemory)
	}
}

// storedBytes counts a folder by the files in it.
func storedBytes(path string, file os.FileInfo) (size int64) {
	if !file.IsDir() {
		return file.Size()
	}
	folder := os.DirFS(path)
	// The reader reports what cannot be listed.
	_ = fs.WalkDir(folder, ".", func(inner string, _ fs.DirEntry, _ error) error {
		if info, err := fs.Stat(folder, inner); err == nil {
			size += info.Size()
		}
		return nil
	})
	return size
}
