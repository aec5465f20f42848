//go:build gpu && cgo

package gpu_test

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// program is the built topolearn, and the folder where it runs.
type program struct{ path, folder string }

// newProgram finds the program that TOPOLEARN_PROGRAM names, or else the one that
// `make build-cuda` wrote, and gives it some data.
func newProgram(t *testing.T) program {
	needCard(t)
	path, err := filepath.Abs(cmp.Or(os.Getenv("TOPOLEARN_PROGRAM"), "../bin/topolearn"))
	must(t, err)
	p := program{path: path, folder: t.TempDir()}
	p.writeData(t)
	return p
}

func (p program) run(t *testing.T, arguments string) (stdout, stderr string, status int) {
	t.Helper()
	var out, errs strings.Builder
	command := exec.Command(p.path, strings.Fields(arguments)...)
	command.Dir = p.folder
	command.Stdout = &out
	command.Stderr = &errs
	if err := command.Run(); !errors.As(err, new(*exec.ExitError)) {
		must(t, err)
	}
	return out.String(), errs.String(), command.ProcessState.ExitCode()
}

func (p program) succeed(t *testing.T, arguments string) string {
	t.Helper()
	stdout, stderr, status := p.run(t, arguments)
	if status != 0 {
		t.Fatalf("topolearn %s: exit %d: %s", arguments, status, stderr)
	}
	return stdout
}

// train returns the notices.
func (p program) train(t *testing.T, arguments, wantDevice string) string {
	t.Helper()
	stdout, stderr, status := p.run(t, "train "+arguments+" --json")
	var report struct{ Device string }
	if err := json.Unmarshal([]byte(stdout), &report); err != nil || status != 0 || report.Device != wantDevice {
		t.Fatalf("train %s: exit %d on %q, want 0 on %s: %s", arguments, status, report.Device, wantDevice, stderr)
	}
	return stderr
}

func (p program) weights(t *testing.T, model string) (weights []float64) {
	table, err := csv.NewReader(strings.NewReader(p.succeed(t, "export "+model+" support"))).ReadAll()
	must(t, err)
	for _, record := range table[1:] {
		for column, name := range table[0] {
			if strings.HasPrefix(name, "w_") {
				weight, err := strconv.ParseFloat(record[column], 64)
				must(t, err)
				weights = append(weights, weight)
			}
		}
	}
	return weights
}

// No size is a multiple of a tile, a warp or a team.
const dataRows, dataClasses, imageHeight, imageWidth = 331, 3, 7, 5

// writeData writes overlapping classes as a table of floats and as IDX images.
func (p program) writeData(t *testing.T) {
	idxHeader := func(sizes ...uint32) []byte {
		header, err := binary.Append([]byte{0, 0, 8, byte(len(sizes))}, binary.BigEndian, sizes)
		must(t, err)
		return header
	}
	images, labels := idxHeader(dataRows, imageHeight, imageWidth), idxHeader(dataRows)
	var table []byte
	for column := range imageHeight * imageWidth {
		table = fmt.Appendf(table, "x%d,", column)
	}
	table = append(table, "class\n"...)
	header := len(table)
	random := rand.New(rand.NewPCG(1, 2))
	for range dataRows {
		class := random.IntN(dataClasses)
		for column := range imageHeight * imageWidth {
			value := 100 + 20*float64((class+column)%dataClasses) + 30*random.NormFloat64()
			table, images = fmt.Appendf(table, "%g,", value), append(images, byte(min(255, max(0, value))))
		}
		table, labels = fmt.Appendf(table, "c%d\n", class), append(labels, byte(class))
	}
	p.write(t, "table.csv", table)
	p.write(t, "long.csv", append(table, bytes.Repeat(table[header:], 7)...))
	p.write(t, "images.idx", images)
	p.write(t, "labels.idx", labels)
}

func (p program) write(t *testing.T, name string, content []byte) {
	must(t, os.WriteFile(filepath.Join(p.folder, name), content, 0o600))
}

func (p program) read(t *testing.T, name string) []byte {
	content, err := os.ReadFile(filepath.Join(p.folder, name))
	must(t, err)
	return content
}
