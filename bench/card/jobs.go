//go:build gpu && cgo

package main

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/topolearn/topolearn/internal/fileout"
)

// job is a call of topolearn on generated rows, with its defaults but for the size.
type job struct {
	call string
	data shape
}

// jobs starts with one that is next to no work, and so times a start. A predict
// uses the model of the job before it.
func jobs(tiny bool) []job {
	start := job{"train kmeans --units 3", shape{rows: 30, columns: 2}}
	if tiny {
		images := shape{rows: 130, columns: 48, asBytes: true}
		return []job{
			start,
			{"train stm --grid 7x7 --epochs 2", images},
			{"predict", images},
			{"train smnn --epochs 2", shape{rows: 100, columns: 4}},
		}
	}
	images := shape{rows: 200_000, columns: 784, asBytes: true}
	return []job{
		start,
		{"train kmeans --units 100", shape{rows: 60_000, columns: 784, asBytes: true}},
		{"train stm --grid 30x30", images},
		{"predict", images},
		{"train som --grid 32x32", shape{rows: 2_000_000, columns: 50}},
		{"train smnn", shape{rows: 20_000, columns: 16}},
	}
}

// cardTrouble matches the warnings after which a run still succeeds.
var cardTrouble = regexp.MustCompile(`(?m)^.*(self-check|warning: staying on the cpu|warning: cuda).*$`)

// runner calls topolearn in a folder of its own.
type runner struct {
	program, folder string
}

func timeJobs(ctx context.Context, out io.Writer, program string, jobs []job) (err error) {
	var r runner
	if r.program, err = filepath.Abs(program); err != nil {
		return err
	}
	if r.folder, err = os.MkdirTemp("", "topolearn-jobs"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(r.folder)) }()
	const caption = "Seconds from a program's start to its end, with its fit_seconds. Each result was checked against the CPU's."
	t := newTable(out, caption, "Job", "--device cpu", "--device cuda:0", "--device auto", "CPU / card")
	for _, j := range jobs {
		cells, err := r.timeDevices(ctx, j)
		t.add(fmt.Sprintf("%s, %v", j.call, j.data), cells, err)
	}
	return t.err
}

// timeDevices returns the times that came before any failure.
func (r runner) timeDevices(ctx context.Context, j job) (cells []string, err error) {
	if err := r.writeData(j.data); err != nil {
		return nil, err
	}
	var outcomes []outcome
	for _, device := range []string{"cpu", "cuda:0", "auto"} {
		o, err := r.runJob(ctx, j, device)
		if err != nil {
			return cells, fmt.Errorf("--device %s: %w", device, err)
		}
		outcomes = append(outcomes, o)
		if !j.agree(o.result, outcomes[0].result) {
			return cells, fmt.Errorf("--device %s: the result differs from the CPU's", device)
		}
		cells = append(cells, o.String())
	}
	return append(cells, ratio(outcomes[0].seconds, outcomes[1].seconds)), nil
}

// outcome holds what train --json prints, and what a job left behind.
type outcome struct {
	Device     string  `json:"device"`
	FitSeconds float64 `json:"fit_seconds"`

	seconds float64
	result  []byte
}

func (o outcome) String() string {
	if o.Device == "" {
		return fmt.Sprintf("%.2f", o.seconds)
	}
	return fmt.Sprintf("%.2f (fit %.2f on %s)", o.seconds, o.FitSeconds, o.Device)
}

func (j job) trainsNetwork() bool { return strings.HasPrefix(j.call, "train smnn") }

func (r runner) runJob(ctx context.Context, j job, device string) (o outcome, err error) {
	// Each device writes a file of its own, so none can pass on another's.
	output := strings.TrimSuffix(device, ":0") + ".topo"
	call := j.call + " rows --labels labels --json"
	if j.call == "predict" {
		output = strings.TrimSuffix(device, ":0") + ".csv"
		call = "predict cpu.topo rows"
	}
	began := time.Now()
	report, err := r.call(ctx, call+" --device "+device+" -o "+output)
	o.seconds = time.Since(began).Seconds()
	if err == nil && j.call != "predict" {
		err = json.Unmarshal(report, &o)
	}
	switch {
	case err != nil:
	case j.trainsNetwork():
		o.result, err = r.call(ctx, "export "+output+" support")
	default:
		o.result, err = os.ReadFile(filepath.Join(r.folder, output))
	}
	return o, err
}

func (r runner) call(ctx context.Context, arguments string) ([]byte, error) {
	var notices bytes.Buffer
	command := exec.CommandContext(ctx, r.program, strings.Fields(arguments)...)
	command.Dir = r.folder
	command.Stderr = &notices
	printed, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%w: %s", err, notices.Bytes())
	}
	if trouble := cardTrouble.Find(notices.Bytes()); trouble != nil {
		return nil, errors.New(string(trouble))
	}
	return printed, nil
}

// agree wants the same bytes, but of a network only a table of weights as near as a card's may be.
func (j job) agree(got, want []byte) bool {
	if !j.trainsNetwork() {
		return bytes.Equal(got, want)
	}
	cells := func(table []byte) []string {
		return strings.FieldsFunc(string(table), func(c rune) bool { return c == ',' || c == '\n' })
	}
	return slices.EqualFunc(cells(got), cells(want), func(got, want string) bool {
		a, errA := strconv.ParseFloat(got, 64)
		b, errB := strconv.ParseFloat(want, 64)
		if errA != nil || errB != nil {
			return got == want
		}
		return weightsAgree(a, b)
	})
}

// writeData writes the files "rows" and "labels", whose contents tell their formats.
func (r runner) writeData(s shape) error {
	all, labels := s.generate()
	var rows bytes.Buffer
	if s.asBytes {
		rows.Write(idxHeader(s.rows, s.columns))
		rows.Write(all.Bytes)
	} else if err := fileout.NPY(&rows, all.Floats, s.rows, s.columns); err != nil {
		return err
	}
	return errors.Join(
		os.WriteFile(filepath.Join(r.folder, "rows"), rows.Bytes(), 0o600),
		os.WriteFile(filepath.Join(r.folder, "labels"), append(idxHeader(s.rows), labels...), 0o600),
	)
}

// idxHeader opens an IDX file of unsigned bytes.
func idxHeader(sizes ...int) []byte {
	header := []byte{0, 0, 8, byte(len(sizes))}
	for _, size := range sizes {
		header = binary.BigEndian.AppendUint32(header, uint32(size))
	}
	return header
}
