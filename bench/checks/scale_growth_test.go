//go:build release && linux

package checks

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
)

// wantPeaks runs each call on two threads, and compares its peak memory with a limit in megabytes.
func (f scaleFolder) wantPeaks(limit float64, calls ...string) {
	f.Helper()
	for _, call := range calls {
		r := f.run(call + " --threads 2")
		f.within(fmt.Sprintf("%s: %.1f s, and megabytes", call, r.seconds), 1, r.megabytes, limit)
	}
}

// writeNoise writes a table of normal numbers, each row ending in the cells that last gives it.
func (f scaleFolder) writeNoise(name, header string, rows, columns int, last func(i int, row []float64) string) {
	random := rand.New(rand.NewPCG(1, 2))
	row := make([]float64, columns)
	f.write(name, func(w *bufio.Writer) {
		_, _ = fmt.Fprintln(w, header)
		for i := range rows {
			for j := range row {
				row[j] = random.NormFloat64()
			}
			ending := last(i, row)
			for _, value := range row {
				_, _ = fmt.Fprintf(w, "%.3f,", value)
			}
			_, _ = fmt.Fprintln(w, ending)
		}
	})
}

func TestScaleOfAWideNetwork(t *testing.T) {
	f := newScaleFolder(t)
	f.writeArrays("rows", 200, 20_000)
	// These are the same rows, and then some that the model has not seen.
	f.writeArrays("more", 400, 20_000)
	f.wantPeaks(400,
		"train smnn rows.npy --labels rows-labels.npy -o net.topo --json",
		"predict net.topo more.npy -o out.csv",
		"explain net.topo more.npy --row 300 --json")
}

func TestScaleOfManyCategories(t *testing.T) {
	f := newScaleFolder(t)
	f.writeNoise("rows.csv", "a,b,c,d,town,class", 30_000, 4, func(i int, row []float64) string {
		return fmt.Sprintf("t%d,%t", i%10_000, row[0] > 0)
	})
	const limit, rows = " --max-memory 100MB", " rows.csv --label class --categorical town --epochs 2 --json --max-memory 100MB"
	// The prototypes, in their few copies, and the sums are needed besides the limit.
	f.wantPeaks(145,
		"train kmeans --units 8 -o map.topo"+rows,
		"train som --grid 10x10 -o map.topo"+rows,
		"predict map.topo rows.csv -o out.csv"+limit,
		"train smnn -o net.topo"+rows,
		"eval net.topo rows.csv --json"+limit)
}

func TestScaleOfManyClasses(t *testing.T) {
	const classes = 4000
	f := newScaleFolder(t)
	f.writeNoise("rows.csv", "a,b,c,d,e,f,g,h,class", 10*classes, 8, func(i int, row []float64) string {
		centre := rand.New(rand.NewPCG(uint64(i%classes), 3))
		for j := range row {
			row[j] += 10 * centre.NormFloat64()
		}
		return fmt.Sprint("c", i%classes)
	})
	const options = " --json --max-memory 100MB"
	f.wantPeaks(110,
		"train som rows.csv --label class --grid 10x10 -o map.topo"+options,
		"eval map.topo rows.csv"+options)
	// A network has a vertex for each class, and so this many megabytes of weights, whatever the limit.
	const weights = 8 * classes * classes / 1e6
	f.wantPeaks(100+2*weights, "train smnn rows.csv --label class --epochs 2 -o net.topo"+options)
	f.wantPeaks(100+weights, "eval net.topo rows.csv"+options)
}

func TestScaleOfOneRowFromALargeNetwork(t *testing.T) {
	f := newScaleFolder(t)
	f.writeArrays("rows", 210_000, 6)
	f.writeArrays("one", 1, 6)
	f.run("train smnn rows.npy --labels rows-labels.npy --scale standard --epochs 0 --locality 0.1 -o net.topo --json")
	file, err := os.Stat(filepath.Join(f.path, "net.topo"))
	f.check(err)
	// The program takes the 35, and the points a second copy.
	f.wantPeaks(35+1.5*float64(file.Size())/1e6, "predict net.topo one.npy -o out.csv")
}
