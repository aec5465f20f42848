// Package benchmark times this machine's devices and CPU kernels on generated
// rows. A time counts only once its model has been checked.
package benchmark

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine"
	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/stm"
	"github.com/topolearn/topolearn/internal/simd"
	"github.com/topolearn/topolearn/internal/simd/peak"
)

// A fit is repeated so many times, unless those so far took so long.
const (
	mostRuns = 3
	patience = time.Second
)

// Options says what to time. "auto", as the device or the kernels, means all that work here.
type Options struct {
	Rows, Epochs int
	Device       string
	CPU          cpu.Options
}

// Report holds the times.
type Report struct {
	Rows    int `json:"rows"`
	Columns int `json:"columns"`
	Units   int `json:"units"`
	Threads int `json:"threads"`
	// PeakGFLOPS is the processor's float32 FMA peak on those threads, where it can be measured.
	PeakGFLOPS float64  `json:"peak_gflops,omitempty"`
	Timings    []Timing `json:"timings"`
}

// Timing is the fastest fit of one workload on one device.
type Timing struct {
	Workload   string  `json:"workload"`
	Device     string  `json:"device"`
	Kernels    string  `json:"kernels,omitempty"`
	Epochs     int     `json:"epochs"`
	FitSeconds float64 `json:"fit_seconds"`
	// GFLOPS is how fast a plain search would have to run to take that time.
	GFLOPS float64 `json:"equivalent_gflops"`
	// Model is the checksum, which is the same on every device.
	Model string `json:"model"`
}

// Run times every workload on every chosen device.
func Run(ctx context.Context, o Options) (Report, error) {
	host, err := cpu.New(o.CPU)
	if err != nil {
		return Report{}, err
	}
	r := Report{Rows: o.Rows, Columns: columns, Units: side * side, Threads: host.Threads(), PeakGFLOPS: peak.GFLOPS(host.Threads())}
	all, err := workloads(o.Rows, o.Epochs)
	if err != nil {
		return r, err
	}
	choices := o.choices()
	for _, w := range all {
		for _, c := range choices {
			device, err := engine.Open(c.Device, engine.Options{CPU: c.CPU})
			if err != nil {
				return r, err
			}
			t, err := w.time(ctx, device)
			if err = errors.Join(err, device.Close()); err != nil {
				return r, fmt.Errorf("%s on %s %s: %w", w.name, t.Device, t.Kernels, err)
			}
			r.Timings = append(r.Timings, t)
		}
	}
	return r, nil
}

// choices returns options for each single device and set of kernels.
func (o Options) choices() (all []Options) {
	names := []string{o.Device}
	if o.Device == "auto" {
		names = nil
		for _, d := range slices.DeleteFunc(engine.Devices(), func(d engine.Device) bool { return !d.Usable }) {
			names = append(names, d.Name)
		}
	}
	for _, name := range names {
		if name != "cpu" || o.CPU.Kernels != "auto" {
			all = append(all, Options{Device: name, CPU: o.CPU})
			continue
		}
		for _, k := range simd.Available() {
			all = append(all, Options{Device: name, CPU: cpu.Options{Threads: o.CPU.Threads, Kernels: k.Name}})
		}
	}
	return all
}

func (w *workload) time(ctx context.Context, device backend.Backend) (Timing, error) {
	t := Timing{Workload: w.name, Device: device.Name()}
	if host, ok := device.(*cpu.Backend); ok {
		t.Kernels = host.Kernels()
	}
	config, began := w.config, time.Now()
	config.Backend = device
	for run := 0; run < mostRuns && time.Since(began) < patience; run++ {
		start := time.Now()
		model, err := stm.Fit(ctx, w.data, config)
		seconds := time.Since(start).Seconds()
		if err == nil {
			err = w.check(ctx, model, device)
		}
		if err != nil {
			return t, err
		}
		t.FitSeconds = min(cmp.Or(t.FitSeconds, seconds), seconds)
		t.Epochs = len(model.History().Errors)
		t.Model = model.Checksum()
	}
	t.GFLOPS = 2 * side * side * columns * float64(w.data.Len()) * float64(t.Epochs) / t.FitSeconds / 1e9
	return t, nil
}
