package main

import (
	"context"
	"io"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
)

type predicting struct {
	*app
	data         dataFlags
	path         string
	outlierAbove float64
	flagsRows    bool

	model  model
	source *read.Source
}

func (a *app) predictCommand() *cobra.Command {
	p := &predicting{app: a}
	command := &cobra.Command{
		Use: "predict MODEL DATA...", Short: "Write one CSV line for each row", Args: arguments("MODEL", "DATA..."),
		Example: "  topolearn predict iris.topo new.csv --keep all --outlier-above 99 -o placed.csv",
		RunE: func(command *cobra.Command, args []string) error {
			p.flagsRows = command.Flags().Changed("outlier-above")
			return p.run(command.Context(), args)
		},
	}
	flags := command.Flags()
	flags.StringVarP(&p.path, "output", "o", "", "the CSV `file` to write, or Somoclu's .bm (default: standard output)")
	flags.StringSliceVar(&p.data.Keep, "keep", nil, "input `columns` to copy, or all")
	flags.Float64Var(&p.outlierAbove, "outlier-above", 0, "add the field outlier: 1 for a row above this `percentile` of rows like the training rows, such as 99")
	p.data.register(flags)
	return command
}

func (p *predicting) run(ctx context.Context, args []string) (err error) {
	if !(p.outlierAbove >= 0 && p.outlierAbove <= 100) {
		return wrongCallf("--outlier-above is %g: give a percentile from 0 to 100", p.outlierAbove)
	}
	if err := p.checkTableEnding(p.path, ".bm"); err != nil {
		return err
	}
	if p.path != "" {
		if err := checkOutput(p.path, p.data.inputs(args)...); err != nil {
			return err
		}
	}
	if p.model, err = loadModel(args[0]); err != nil {
		return err
	}
	device, err := p.device()
	if err != nil {
		return err
	}
	if p.source, err = p.data.open(p.app, args[1:], new(p.model.Schema())); err != nil {
		return err
	}
	return p.output(p.path, func(w io.Writer) error {
		if extension(p.path) == ".bm" {
			return writeBestMatches(ctx, w, p.model, p.source, device)
		}
		return p.stream(ctx, w, device)
	})
}

func (p *predicting) stream(ctx context.Context, w io.Writer, device backend.Backend) error {
	var rows rowWriter
	for part, err := range p.source.Parts(p.data.maxMemory.partBytes()) {
		if err != nil {
			return err
		}
		answers, err := p.model.predict(ctx, part, device)
		if err != nil {
			return err
		}
		if rows == nil {
			rows = p.newRowWriter(w, p.header(part))
		}
		p.writePart(rows, part, answers)
		if err := rows.Flush(); err != nil {
			return err
		}
	}
	return nil
}

func (p *predicting) header(part *dataset.Dataset) (header []string) {
	if len(p.source.Files()) > 1 {
		header = append(header, "file")
	}
	header = append(header, "row")
	if part.IDs() != nil {
		header = append(header, "id")
	}
	header = append(header, p.model.answerFields()...)
	if p.flagsRows {
		header = append(header, "outlier")
	}
	for _, column := range part.Kept() {
		header = append(header, unusedName(header, column.Name))
	}
	return header
}

// unusedName keeps an input column, such as "label", apart from a field of that name.
func unusedName(header []string, name string) string {
	for slices.Contains(header, name) {
		name = "input_" + name
	}
	return name
}

func (p *predicting) writePart(w rowWriter, part *dataset.Dataset, answers answers) {
	fields, severalFiles := len(p.model.answerFields()), len(p.source.Files()) > 1
	if p.flagsRows {
		fields++
	}
	for i := range part.Len() {
		if severalFiles {
			w.Text(part.File(i))
		}
		w.Int(part.Position(i))
		if part.IDs() != nil {
			w.Text(part.IDs()[i])
		}
		if percentile, answered := answers.percentile(i); !answered {
			for range fields {
				w.Float(math.NaN())
			}
		} else if answers.write(w, i); p.flagsRows {
			w.Int(oneIf(percentile > p.outlierAbove))
		}
		for _, column := range part.Kept() {
			w.Text(column.Cells[i])
		}
		w.EndRow()
	}
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
