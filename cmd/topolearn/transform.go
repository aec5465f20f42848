package main

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/internal/blocks"
)

type transforming struct {
	*app
	data dataFlags
	path string
}

func (a *app) transformCommand() *cobra.Command {
	t := &transforming{app: a}
	command := &cobra.Command{
		Use: "transform MODEL DATA...", Short: "Write the rows in the space where the model measures distance", Args: arguments("MODEL", "DATA..."),
		RunE: func(command *cobra.Command, args []string) error { return t.run(command.Context(), args) },
	}
	command.Flags().StringVarP(&t.path, "output", "o", "", "the `file` to write: .csv, or .npy for the features alone (default: standard output)")
	t.data.register(command.Flags())
	return command
}

func (t *transforming) run(ctx context.Context, args []string) error {
	if err := t.checkTableEnding(t.path, ".npy"); err != nil {
		return err
	}
	if err := checkOutput(t.path, t.data.inputs(args)...); err != nil {
		return err
	}
	m, err := loadModel(args[0])
	if err != nil {
		return err
	}
	source, err := t.data.open(t.app, args[1:], new(m.Schema()))
	if err != nil {
		return err
	}
	lines := resultLines{fields: m.Features(), results: func(part *dataset.Dataset) (partResults, error) {
		rows, err := m.Transform(ctx, part)
		write := func(w rowWriter, i int) bool {
			for _, feature := range rows[i] {
				w.Float(feature)
			}
			return rows[i] != nil
		}
		return partResults{write, asWritten(part)}, err
	}}
	// A sparse map answers sparse rows as they are, but here their zeros are written too.
	parts := blocks.Cut(t.data.maxMemory.parts(source, m), len(m.Features()))
	return t.output(t.path, func(w io.Writer) error {
		if extension(t.path) != ".npy" {
			return lines.write(source, parts, func(header []string) rowWriter { return t.newRowWriter(w, header) })
		}
		var array *arrayRows
		err := lines.write(source, parts, func(header []string) rowWriter {
			array = &arrayRows{first: len(header) - len(lines.fields), end: len(header)}
			return array
		})
		if err != nil {
			return err
		}
		return array.save(w)
	})
}
