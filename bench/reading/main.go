//go:build linux

// Command reading times the reading of a numeric CSV file beside pandas, each in
// a process of its own, and measures their peak memory.
//
//	go run ./bench/reading -python PYTHON
//
// It fails if either reads other values than were written.
package main

import (
	"bufio"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"github.com/topolearn/topolearn/engine/dataset/read"
)

//go:embed with_pandas.py
var pandasScript string

const columns = 50

func main() {
	python := flag.String("python", "python3", "a Python that has pandas")
	megabytes := flag.Int("megabytes", 200, "the size of the file")
	places := flag.Int("places", 6, "digits after the point; -1 for all, as pandas writes")
	runs := flag.Int("runs", 3, "the best of so many runs counts")
	path := flag.String("read", "", "only read this file, and print the seconds and the sum")
	flag.Parse()
	var err error
	if *path != "" {
		err = readAndSum(*path)
	} else {
		err = compare(*python, *megabytes, *places, *runs)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func readAndSum(path string) error {
	start := time.Now()
	data, err := read.File(path, read.Options{})
	if err != nil {
		return err
	}
	seconds, sum := time.Since(start).Seconds(), 0.0
	var row []float64
	for i := range data.Len() {
		row = data.Row(row, i)
		for j, value := range row {
			sum += weighted(value, j)
		}
	}
	fmt.Println(seconds, sum)
	return nil
}

// weighted makes the sum depend on a value's column too.
func weighted(value float64, column int) float64 { return value * float64(column+1) }

func compare(python string, megabytes, places, runs int) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	folder, err := os.MkdirTemp("", "reading")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	path := filepath.Join(folder, "numbers.csv")
	rows, sum, err := writeTable(path, megabytes*1e6, places)
	if err != nil {
		return err
	}
	ours, pandas := reader{command: []string{self, "-read", path}}, reader{command: []string{python, "-c", pandasScript, path}}
	for range runs {
		for _, r := range []*reader{&ours, &pandas} {
			if err := r.run(sum); err != nil {
				return fmt.Errorf("%s: %w", r.command[0], err)
			}
		}
	}
	matrix := float64(8 * rows * columns)
	fmt.Printf("%d MB, %d rows of %d columns; the float64 matrix is %.0f MB\n", megabytes, rows, columns, matrix/1e6)
	fmt.Printf("topolearn  %.2f s  %4.0f MB (%.2f matrices)\n", ours.seconds, ours.peak/1e6, ours.peak/matrix)
	fmt.Printf("pandas     %.2f s  %4.0f MB (%.2f matrices)\n", pandas.seconds, pandas.peak/1e6, pandas.peak/matrix)
	fmt.Printf("topolearn is %.2f times as fast\n", pandas.seconds/ours.seconds)
	return nil
}

// reader is a program with its least time and its greatest resident bytes.
type reader struct {
	command       []string
	seconds, peak float64
}

func (r *reader) run(wantSum float64) error {
	process := exec.Command(r.command[0], r.command[1:]...)
	process.Stderr = os.Stderr
	output, err := process.Output()
	if err != nil {
		return err
	}
	var seconds, sum float64
	if _, err := fmt.Sscan(string(output), &seconds, &sum); err != nil {
		return err
	}
	if !(math.Abs(sum-wantSum) <= 1e-10*math.Abs(wantSum)) {
		return fmt.Errorf("the values sum to %v, not %v", sum, wantSum)
	}
	if r.seconds == 0 || seconds < r.seconds {
		r.seconds = seconds
	}
	r.peak = max(r.peak, 1024*float64(process.ProcessState.SysUsage().(*syscall.Rusage).Maxrss))
	return nil
}

func writeTable(path string, size, places int) (rows int, sum float64, err error) {
	file, err := os.Create(path)
	if err != nil {
		return 0, 0, err
	}
	w, random := bufio.NewWriter(file), rand.New(rand.NewPCG(1, 2))
	var line []byte
	for written := 0; written < size; written += len(line) {
		line = line[:0]
		for j := range columns {
			if written == 0 {
				line = fmt.Appendf(line, "c%d,", j)
				continue
			}
			cell := strconv.FormatFloat(1+10*random.NormFloat64(), 'f', places, 64)
			value, _ := strconv.ParseFloat(cell, 64)
			line, sum = append(append(line, cell...), ','), sum+weighted(value, j)
		}
		line[len(line)-1], rows = '\n', rows+1
		// The writer keeps its error for Flush.
		_, _ = w.Write(line)
	}
	return rows - 1, sum, errors.Join(w.Flush(), file.Close())
}
