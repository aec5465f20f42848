package main

import (
	"cmp"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/topolearn/topolearn/engine/figure"
	"github.com/topolearn/topolearn/engine/stm"
)

// mostGenerated limits the values of one call, which are all held in memory.
const mostGenerated = 1 << 27

type generating struct {
	*app
	path           string
	at             []stm.Point
	from, to       stm.Point
	samples, steps int
	seed           uint64
	smoothing      float64
}

func (a *app) generateCommand() *cobra.Command {
	g := &generating{app: a, steps: 10}
	command := &cobra.Command{
		Use:     "generate MODEL --at r,c ... | --samples N | --from r,c --to r,c",
		Short:   "Make new data from points of a map's grid",
		Example: "  topolearn generate digits.topo --from 0,0 --to 9,9 --steps 20 -o morph.gif",
		Args:    arguments("MODEL..."),
		RunE: func(command *cobra.Command, args []string) error {
			if err := cmp.Or(
				needs(command, "--from", "--to"), needs(command, "--to", "--from"), exactlyOne(command, "--at", "--samples", "--from"),
				needs(command, "--steps", "--from"), needs(command, "--seed", "--samples"),
			); err != nil {
				return err
			}
			// "--at 1,2 3,4" leaves all but its first point among the arguments.
			for _, text := range args[1:] {
				point, err := parsePoint(text)
				if err != nil || g.at == nil {
					return wrongCallf("%q is one argument too many: give one MODEL, and points after --at", text)
				}
				g.at = append(g.at, point)
			}
			return g.run(args[0])
		},
	}
	flags := command.Flags()
	flags.StringVarP(&g.path, "output", "o", "", "the `file` to write: .csv, .npy or, for images, a sheet (.png, .svg, .pdf) or a .gif (default: standard output)")
	flags.Func("at", "a `point`, as row,col, between units too; may be repeated", func(text string) error {
		point, err := parsePoint(text)
		g.at = append(g.at, point)
		return err
	})
	countFlag(flags, &g.samples, "samples", "this `many` random points")
	flags.Uint64Var(&g.seed, "seed", 0, "another `number` gives other random points")
	flags.Func("from", "the first `point` of a path", func(text string) (err error) { g.from, err = parsePoint(text); return err })
	flags.Func("to", "the last `point` of the path", func(text string) (err error) { g.to, err = parsePoint(text); return err })
	countFlag(flags, &g.steps, "steps", "the `number` of points on the path (default 10)")
	flags.Float64Var(&g.smoothing, "smooth", stm.DefaultSmoothing, "the `radius` within which prototypes blend, in grid units; 0 takes the nearest")
	return command
}

func (g *generating) run(modelPath string) error {
	if !(g.smoothing >= 0) || g.steps < 2 {
		return wrongCallf("give --smooth 0 or more, and --steps 2 or more")
	}
	if err := checkOutput(g.path, modelPath); err != nil {
		return err
	}
	m, err := stm.Load(modelPath)
	if err != nil {
		return err
	}
	points, err := g.points(m)
	if err != nil {
		return err
	}
	if extension(g.path) == ".gif" {
		return g.output(g.path, func(w io.Writer) error { return figure.Animate(w, m, points, g.smoothing) })
	}
	if _, err := figure.FormatOf(g.path); err == nil {
		sheet, err := figure.Sheet(m, points, g.smoothing)
		if err != nil {
			return err
		}
		return sheet.Save(g.path)
	}
	rows := make([][]float64, len(points))
	for i, point := range points {
		if rows[i], err = m.GenerateSmoothed(point, g.smoothing); err != nil {
			return err
		}
	}
	schema := m.Schema()
	return g.writeTable(g.path, table{header: schema.Names(), write: func(w rowWriter) {
		for _, row := range rows {
			writeValues(w, schema.Columns, row)
			w.EndRow()
		}
	}})
}

func (g *generating) points(m *stm.Model) ([]stm.Point, error) {
	grid, most := m.Settings().Grid, mostGenerated/max(8, len(m.Schema().Columns))
	switch {
	case grid.Units() == 0:
		return nil, errors.New("only a map with a grid generates: train a SOM or an STM")
	case max(g.samples, g.steps) > most:
		return nil, wrongCallf("%d rows are past the limit of %d for this model: ask for fewer at a time", max(g.samples, g.steps), most)
	case g.samples > 0:
		return grid.RandomPoints(g.samples, g.seed), nil
	case g.from != nil:
		return grid.Path(g.from, g.to, g.steps)
	}
	return g.at, nil
}
