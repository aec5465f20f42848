package main

import (
	"cmp"
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
)

type predicting struct {
	*app
	data         dataFlags
	decision     decisionFlags
	path         string
	outlierAbove float64
	flagsRows    bool
	fills        bool
	// filler is nil without --fill.
	filler *filler
}

func (a *app) predictCommand() *cobra.Command {
	p := &predicting{app: a}
	command := &cobra.Command{
		Use: "predict MODEL DATA...", Short: "Write one CSV line for each row", Args: arguments("MODEL", "DATA..."),
		Example: "  topolearn predict iris.topo new.csv --keep all --outlier-above 99 -o answers.csv",
		RunE: func(command *cobra.Command, args []string) error {
			p.flagsRows = command.Flags().Changed("outlier-above")
			return p.run(command.Context(), args)
		},
	}
	flags := command.Flags()
	flags.StringVarP(&p.path, "output", "o", "", "the CSV `file` to write, or Somoclu's .bm (default: standard output)")
	flags.StringSliceVar(&p.data.Keep, "keep", nil, "input `columns` to copy, or all")
	flags.BoolVar(&p.fills, "fill", false, "fill each gap in the kept columns (default: all) from the row's prototype (maps only)")
	flags.Float64Var(&p.outlierAbove, "outlier-above", 0, "add the field outlier: 1 for a row above this `percentile` of rows like the training rows, such as 99")
	p.decision.register(flags)
	p.data.register(flags)
	return command
}

func (p *predicting) run(ctx context.Context, args []string) error {
	if !(p.outlierAbove >= 0 && p.outlierAbove <= 100) {
		return wrongCallf("--outlier-above is %g: give a percentile from 0 to 100", p.outlierAbove)
	}
	if err := p.checkTableEnding(p.path, ".bm"); err != nil {
		return err
	}
	if err := checkOutput(p.path, p.data.inputs(args)...); err != nil {
		return err
	}
	m, err := p.decision.loadModel(args[0])
	if err != nil {
		return err
	}
	if p.decision.Positive != "" && p.decision.Threshold == 0 {
		p.notice("--positive changes no answer without --threshold")
	}
	if err := p.prepareFill(m); err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	awaitDevice := p.startDevice(stop)
	err = p.write(ctx, m, args[1:], awaitDevice)
	// The device's error comes first, as it may be what stopped the reading.
	_, deviceErr := awaitDevice()
	return cmp.Or(deviceErr, err)
}

func (p *predicting) prepareFill(m view) (err error) {
	if !p.fills {
		return nil
	}
	if extension(p.path) == ".bm" {
		return wrongCallf("a .bm file has no columns for --fill: write a CSV file")
	}
	if p.data.Keep == nil {
		p.data.Keep = []string{"all"}
	}
	p.filler, err = newFiller(m)
	return err
}

func (p *predicting) write(ctx context.Context, m view, paths []string, awaitDevice func() (backend.Backend, error)) error {
	source, err := p.data.open(p.app, paths, new(m.Schema()))
	if err != nil {
		return err
	}
	return p.output(p.path, func(w io.Writer) error {
		if extension(p.path) == ".bm" {
			device, err := awaitDevice()
			if err != nil {
				return err
			}
			return writeBestMatches(ctx, w, m, source, device)
		}
		open := func(header []string) rowWriter { return p.newRowWriter(w, header) }
		return p.lines(ctx, m, awaitDevice).write(source, p.data.maxMemory.partsFor(source, m, p.namesCard()), open)
	})
}

func (p *predicting) lines(ctx context.Context, m view, awaitDevice func() (backend.Backend, error)) resultLines {
	fields, write := m.answers()
	if p.flagsRows {
		fields = append(fields, "outlier")
	}
	lines := resultLines{fields: fields, countsGaps: m.Schema().Missing.Fills()}
	lines.results = func(part *dataset.Dataset) (partResults, error) {
		device, err := awaitDevice()
		if err != nil {
			return partResults{}, err
		}
		predictions, err := m.Predict(ctx, part, device)
		if err != nil {
			return partResults{}, err
		}
		results := partResults{kept: asWritten(part)}
		if p.filler != nil {
			results.kept = p.filler.cells(part, predictions)
		}
		results.fields = func(w rowWriter, i int) bool {
			if predictions[i].Skipped {
				return false
			}
			write(w, predictions[i])
			if p.flagsRows {
				w.Int(oneIf(predictions[i].Percentile > p.outlierAbove))
			}
			return true
		}
		return results, nil
	}
	return lines
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
