package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/topolearn/topolearn/cmd/internal/generation"
	"github.com/topolearn/topolearn/engine/figure"
	"github.com/topolearn/topolearn/engine/stm"
)

type generating struct {
	*app
	path   string
	at     []stm.Point
	labels []string
	// from and to are each a point or a class.
	from, to       string
	samples, steps int
	seed           uint64
	smoothing      float64
}

func (a *app) generateCommand() *cobra.Command {
	g := &generating{app: a, steps: 10}
	command := &cobra.Command{
		Use:     "generate MODEL --at r,c ... | --label CLASS | --samples N | --from r,c|CLASS --to r,c|CLASS",
		Short:   "Make new data from points of a map's grid",
		Example: "  topolearn generate digits.topo --from 3 --to 8 --steps 20 -o morph.gif",
		Args:    arguments("MODEL..."),
		RunE: func(command *cobra.Command, args []string) error {
			if err := cmp.Or(
				needs(command, "--from", "--to"), needs(command, "--to", "--from"), exactlyOne(command, "--at", "--label", "--samples", "--from"),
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
			return g.run(command.Context(), args[0])
		},
	}
	flags := command.Flags()
	flags.StringVarP(&g.path, "output", "o", "", "the `file` to write: .csv, .npy or, for images, a sheet (.png, .svg, .pdf), a .gif, or a FOLDER/ for a PNG each (default: standard output)")
	flags.Func("at", "a `point`, as row,col, between units too; may be repeated", func(text string) error {
		point, err := parsePoint(text)
		g.at = append(g.at, point)
		return err
	})
	flags.StringArrayVar(&g.labels, "label", nil, "the point of this `class`: its anchor, or its fullest unit; may be repeated")
	countFlag(flags, &g.samples, "samples", "this `many` random points")
	flags.Uint64Var(&g.seed, "seed", 0, "another `number` gives other random points")
	flags.StringVar(&g.from, "from", "", "the first `point` of a path, or a class")
	flags.StringVar(&g.to, "to", "", "the last `point` of the path, or a class")
	countFlag(flags, &g.steps, "steps", "the `number` of points on the path (default 10)")
	flags.Float64Var(&g.smoothing, "smooth", stm.DefaultSmoothing, "the `radius` within which prototypes blend, in grid units; 0 takes the nearest")
	return command
}

func (g *generating) run(ctx context.Context, modelPath string) error {
	if !(g.smoothing >= 0) || g.steps < 2 {
		return wrongCallf("give --smooth 0 or more, and --steps 2 or more")
	}
	toFolder := isFolder(g.path)
	if !toFolder {
		if err := checkOutput(g.path, modelPath); err != nil {
			return err
		}
	}
	m, err := stm.Load(modelPath)
	if err != nil {
		return err
	}
	points, err := g.points(m)
	if err != nil {
		return err
	}
	if toFolder {
		return g.writePictures(ctx, m, points)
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
	rows, err := generation.Rows(ctx, m, points, g.smoothing)
	if err != nil {
		return err
	}
	schema := m.Schema()
	if schema.ImageShape != nil && g.path != "" && g.path != "-" && extension(g.path) == "" {
		g.noticef("writing a table: for a folder of pictures, give -o %s/", g.path)
	}
	return g.writeTable(g.path, table{header: schema.Names(), write: func(w rowWriter) {
		for _, row := range rows {
			writeValues(w, schema.Columns, row)
			w.EndRow()
		}
	}})
}

func (g *generating) points(m *stm.Model) ([]stm.Point, error) {
	if err := generation.CheckGrid(m); err != nil {
		return nil, err
	}
	if err := generation.CheckCount(m, max(g.samples, g.steps)); err != nil {
		return nil, wrongCall{err}
	}
	grid := m.Settings().Grid
	switch {
	case g.samples > 0:
		return grid.RandomPoints(g.samples, g.seed), nil
	case g.at != nil:
		return g.at, nil
	case g.labels != nil:
		return classPoints(m, g.labels)
	}
	from, err := g.pathEnd(m, "--from", g.from)
	if err != nil {
		return nil, err
	}
	to, err := g.pathEnd(m, "--to", g.to)
	if err != nil {
		return nil, err
	}
	return grid.Path(from, to, g.steps)
}

func classPoints(m *stm.Model, classes []string) (points []stm.Point, err error) {
	points = make([]stm.Point, len(classes))
	for i, class := range classes {
		if points[i], err = m.ClassPoint(class); err != nil {
			return nil, err
		}
	}
	return points, nil
}

// pathEnd reads a point of the grid, or else a class. Only on a line can a number be both.
func (g *generating) pathEnd(m *stm.Model, flag, text string) (stm.Point, error) {
	ofClass, notClass := m.ClassPoint(text)
	point, notPoint := parsePoint(text)
	if notPoint != nil {
		if m.Classes() == nil {
			return nil, wrongCallf("%s %s: %v", flag, text, notPoint)
		}
		return ofClass, notClass
	}
	_, offGrid := m.Generate(point)
	switch {
	case offGrid == nil && notClass == nil:
		g.noticef("%s %s is taken as a point: for the class of that name, give %[1]s %[3]v", flag, text, ofClass)
	case offGrid != nil && (notClass == nil || len(point) == 1 && m.Classes() != nil):
		return ofClass, notClass
	}
	return point, offGrid
}

// isFolder reports whether a path is a folder, or ends like one.
func isFolder(path string) bool {
	if path == "" || path == "-" {
		return false
	}
	info, err := os.Stat(path)
	return err == nil && info.IsDir() || os.IsPathSeparator(path[len(path)-1])
}

// writePictures writes a PNG for each point, under names that sort in the points' order.
func (g *generating) writePictures(ctx context.Context, m *stm.Model, points []stm.Point) error {
	write, err := figure.ImageWriter(m)
	if err != nil {
		return err
	}
	rows, err := generation.Rows(ctx, m, points, g.smoothing)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(g.path, 0o777); err != nil {
		return err
	}
	digits := max(4, len(strconv.Itoa(len(rows)-1)))
	for i, row := range rows {
		name := filepath.Join(g.path, fmt.Sprintf("generated-%0*d.png", digits, i))
		if err := g.output(name, func(w io.Writer) error { return write(w, row) }); err != nil {
			return err
		}
	}
	return nil
}
