//go:build linux

package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"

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
func writeRows(folder string) (err error) {
	var writers []*bufio.Writer
	for _, name := range []string{"indices", "values", "rows.svm"} {
		file, createErr := os.Create(filepath.Join(folder, name))
		if createErr != nil {
			return createErr
		}
		// A writer keeps its error for Flush.
		w := bufio.NewWriter(file)
		defer func() { err = errors.Join(err, w.Flush(), file.Close()) }()
		writers = append(writers, w)
	}
	var line []byte
	for i := range rows {
		indices, values := row(i)
		line = line[:0]
		for k, j := range indices {
			line = append(strconv.AppendInt(line, int64(j+1), 10), ':')
			line = append(strconv.AppendFloat(line, float64(values[k]), 'g', -1, 64), ' ')
		}
		line[len(line)-1] = '\n'
		for at, bytes := range [][]byte{buffer.Bytes(indices), buffer.Bytes(values), line} {
			_, _ = writers[at].Write(bytes)
		}
	}
	return nil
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

// readBare fills some values from a file in the folder that holds just those.
func readBare[T int32 | float32](folder, name string, values []T) error {
	contents, err := os.ReadFile(filepath.Join(folder, name))
	if err == nil && len(contents) != 4*len(values) {
		return fmt.Errorf("%s has %d bytes, not %d", name, len(contents), 4*len(values))
	}
	copy(buffer.Bytes(values), contents)
	return err
}

func judge(folder string, prototypes []float32) (v verdict, err error) {
	indices, values := make([]int32, rows*valuesPerRow), make([]float32, rows*valuesPerRow)
	if err := errors.Join(readBare(folder, "indices", indices), readBare(folder, "values", values)); err != nil {
		return v, err
	}
	byColumn := make([][units]float32, columns)
	var lengths [units]float64
	for at, value := range prototypes {
		byColumn[at%columns][at/columns] = value
		lengths[at/columns] += float64(value) * float64(value)
	}
	for i := range rows {
		squared := lengths
		for k := i * valuesPerRow; k < (i+1)*valuesPerRow; k++ {
			x := float64(values[k])
			for unit, w := range &byColumn[indices[k]] {
				squared[unit] += x * (x - 2*float64(w))
			}
		}
		least := slices.Min(squared[:])
		v.inertia += least
		v.winners = append(v.winners, slices.Index(squared[:], least))
	}
	return v, nil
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
