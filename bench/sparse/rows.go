//go:build linux

package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"

	"github.com/topolearn/topolearn/internal/buffer"
	"github.com/topolearn/topolearn/internal/fileout"
)

const (
	rows, columns, valuesPerRow = 100_000, 50_000, 100
	side, units                 = 10, side * side
	// There are more topics than units, and a row has few words of its own, so that training does not settle at once.
	topics, topicWords, topicShare = 300, 2000, 0.2
)

// row makes up a document of length 1, like those that tf-idf gives. Its words
// follow Zipf's law: some from its topic's vocabulary, and the rest from the whole.
func row(i int) (indices []int32, values []float32) {
	random := rand.New(rand.NewPCG(1, uint64(i)))
	rank := func(words float64) int { return int(math.Pow(words+1, random.Float64())) - 1 }
	topic := random.IntN(topics)
	for len(indices) < valuesPerRow {
		word := rank(columns)
		if random.Float64() < topicShare {
			word = topic*columns/topics + rank(topicWords)
		}
		// A prime scatters the common words among the columns, as the alphabet would.
		if j := int32(word * 7919 % columns); !slices.Contains(indices, j) {
			indices = append(indices, j)
		}
	}
	slices.Sort(indices)
	squares := 0.0
	for range indices {
		value := 0.2 + random.ExpFloat64()
		values = append(values, float32(value))
		squares += value * value
	}
	for k := range values {
		values[k] /= float32(math.Sqrt(squares))
	}
	return indices, values
}

// writeRows writes them as libsvm text for topolearn, and as bare arrays for the peers. The text has the same values exactly.
func writeRows(folder string) error {
	each := func(name string, write func(w io.Writer, indices []int32, values []float32)) error {
		return fileout.Write(filepath.Join(folder, name), func(file io.Writer) error {
			// The writer keeps its error for Flush.
			w := bufio.NewWriter(file)
			for i := range rows {
				indices, values := row(i)
				write(w, indices, values)
			}
			return w.Flush()
		})
	}
	return errors.Join(
		each("indices", func(w io.Writer, indices []int32, _ []float32) { _, _ = w.Write(buffer.Bytes(indices)) }),
		each("values", func(w io.Writer, _ []int32, values []float32) { _, _ = w.Write(buffer.Bytes(values)) }),
		each("rows.svm", func(w io.Writer, indices []int32, values []float32) {
			for k, j := range indices {
				_, _ = fmt.Fprintf(w, "%d:%v ", j+1, float64(values[k]))
			}
			_, _ = fmt.Fprintln(w)
		}),
	)
}

// writeStart makes each prototype the mean of some rows. One that was a single row would keep that row alone.
func writeStart(folder string) error {
	const rowsEach = 50
	start := make([]float32, units*columns)
	for i := range units * rowsEach {
		indices, values := row(i)
		for k, j := range indices {
			start[i%units*columns+int(j)] += values[k] / rowsEach
		}
	}
	return errors.Join(
		fileout.Write(filepath.Join(folder, "start.npy"), func(w io.Writer) error { return fileout.NPY(w, start, units, columns) }),
		fileout.Write(filepath.Join(folder, "start"), func(w io.Writer) error {
			_, err := w.Write(buffer.Bytes(start))
			return err
		}),
	)
}

// verdict is what plain float64 arithmetic makes of some prototypes.
type verdict struct {
	inertia float64
	winners []int
}

func judge(prototypes []float32) (v verdict) {
	byColumn := make([][units]float32, columns)
	var lengths [units]float64
	for at, value := range prototypes {
		byColumn[at%columns][at/columns] = value
		lengths[at/columns] += float64(value) * float64(value)
	}
	for i := range rows {
		squared := lengths
		indices, values := row(i)
		for k, j := range indices {
			x := float64(values[k])
			for unit, w := range &byColumn[j] {
				squared[unit] += x * (x - 2*float64(w))
			}
		}
		least := slices.Min(squared[:])
		v.inertia += least
		v.winners = append(v.winners, slices.Index(squared[:], least))
	}
	return v
}

// agreement returns the share of the rows that have the same winner in both.
func (v verdict) agreement(other verdict) float64 {
	same := 0
	for i, winner := range v.winners {
		if winner == other.winners[i] {
			same++
		}
	}
	return float64(same) / rows
}
