package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/topolearn/topolearn/cmd/topolearn/internal/benchmark"
	"github.com/topolearn/topolearn/engine"
)

func (a *app) benchCommand() *cobra.Command {
	o := benchmark.Options{Rows: 50_000, Epochs: 10}
	command := &cobra.Command{
		Use: "bench", Short: "Time this machine's devices and kernels on generated data", Args: arguments(),
		Long: "Time this machine's devices and kernels on generated data, checking each answer first.\n\n" +
			"--device and --kernels narrow the choice. A card needs more --rows to show its speed.",
		RunE: func(command *cobra.Command, _ []string) error {
			if o.Rows < benchmark.FewestRows || o.Rows > benchmark.MostRows {
				return wrongCallf("--rows is %d: give %d to %d", o.Rows, benchmark.FewestRows, benchmark.MostRows)
			}
			o.Device, o.CPU = a.deviceName, a.deviceOptions.CPU
			if o.CPU.Threads < 0 {
				return wrongCallf("--threads is %d: give 1 or more", o.CPU.Threads)
			}
			report, err := benchmark.Run(command.Context(), o)
			if errors.Is(err, engine.ErrDeviceName) {
				return wrongCall{err}
			} else if err != nil {
				return err
			}
			return a.print(report, func(p *page) { describeBenchmark(p, report) })
		},
	}
	countFlag(command.Flags(), &o.Rows, "rows", "the `number` of rows to generate (default 50000)")
	countFlag(command.Flags(), &o.Epochs, "epochs", "whole `passes` over them (default 10)")
	return command
}

func describeBenchmark(p *page, r benchmark.Report) {
	p.linef("%d rows of %d columns, %d units, CPU threads: %d. Every device gave the same models.", r.Rows, r.Columns, r.Units, r.Threads)
	p.line()
	p.line("workload", "device", "epochs", "seconds", "GFLOP/s")
	for _, t := range r.Timings {
		p.line(t.Workload, strings.TrimSpace(t.Device+" "+t.Kernels), t.Epochs, t.FitSeconds, t.GFLOPS)
	}
	p.line()
	p.line("GFLOP/s is the speed that a plain float32 search would need; ours skips work where it can.")
	if r.PeakGFLOPS > 0 {
		p.linef("This processor's float32 FMA peak measures %s GFLOP/s.", rounded(r.PeakGFLOPS))
	}
}
