//go:build gpu && cgo

package main

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"sync"

	"github.com/topolearn/topolearn/engine/backend"
)

const (
	clusters   = 200
	classes    = 10
	byteOffset = 128
)

// shape describes generated rows.
type shape struct {
	rows, columns int
	asBytes       bool
}

func (s shape) String() string {
	if s.asBytes {
		return fmt.Sprintf("%d x %d bytes", s.rows, s.columns)
	}
	return fmt.Sprintf("%d x %d floats", s.rows, s.columns)
}

// generate scatters rows about cluster centres, within ±128; bytes hold them plus
// byteOffset. Each cluster belongs to a class.
func (s shape) generate() (all backend.Chunk, labels []uint8) {
	random := rand.New(rand.NewPCG(1, 0))
	centres := make([]float32, clusters*s.columns)
	for i := range centres {
		centres[i] = 120*random.Float32() - 60
	}
	all.Rows = s.rows
	if s.asBytes {
		all.Bytes = make([]uint8, s.rows*s.columns)
	} else {
		all.Floats = make([]float32, s.rows*s.columns)
	}
	labels = make([]uint8, s.rows)
	eachRow(s.rows, func(row int, random *rand.Rand) {
		cluster := random.IntN(clusters)
		labels[row] = uint8(cluster % classes)
		for j, centre := range centres[cluster*s.columns:][:s.columns] {
			value := centre + 120*random.Float32() - 60
			if s.asBytes {
				all.Bytes[row*s.columns+j] = uint8(value + byteOffset)
			} else {
				all.Floats[row*s.columns+j] = value
			}
		}
	})
	return all, labels
}

// eachRow fills rows on every core, each from its own seed.
func eachRow(rows int, fill func(row int, random *rand.Rand)) {
	var workers sync.WaitGroup
	count := runtime.GOMAXPROCS(0)
	for worker := range count {
		workers.Go(func() {
			source := &rand.PCG{}
			random := rand.New(source)
			for row := rows * worker / count; row < rows*(worker+1)/count; row++ {
				source.Seed(uint64(row), 2)
				fill(row, random)
			}
		})
	}
	workers.Wait()
}
