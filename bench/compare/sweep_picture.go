//go:build linux

package main

import (
	"image/color"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"

	"github.com/topolearn/topolearn/internal/fileout"
)

// drawSweep draws a panel for each kind and number of rows, with a tile for each cell.
func drawSweep(path string, cells []sweptCell) error {
	panels := make([][]*plot.Plot, len(sweepKinds))
	for i, kind := range sweepKinds {
		for _, rows := range sweepRows {
			panel := plot.New()
			for _, c := range cells {
				if c.kind.name != kind.name || c.rows != rows {
					continue
				}
				if err := addTile(panel, c); err != nil {
					return err
				}
			}
			labelPanel(panel, english.Sprintf("%d rows of %s", rows, kind.name))
			panels[i] = append(panels[i], panel)
		}
	}
	canvas := vgimg.NewWith(vgimg.UseWH(11*vg.Inch, 5*vg.Inch), vgimg.UseDPI(120))
	layout := draw.Tiles{Rows: len(sweepKinds), Cols: len(sweepRows), PadX: 12, PadY: 16}
	places := plot.Align(panels, layout, draw.Crop(draw.New(canvas), 8, -8, 8, -8))
	for i := range panels {
		for j, panel := range panels[i] {
			panel.Draw(places[i][j])
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return fileout.Write(path, func(w io.Writer) error {
		_, err := vgimg.PngCanvas{Canvas: canvas}.WriteTo(w)
		return err
	})
}

func labelPanel(panel *plot.Plot, title string) {
	panel.Title.Text = title
	labelAxis(&panel.X, "Units", sweepUnits)
	labelAxis(&panel.Y, "Columns", sweepColumns)
}

func labelAxis(axis *plot.Axis, name string, sizes []int) {
	var ticks plot.ConstantTicks
	for i, size := range sizes {
		ticks = append(ticks, plot.Tick{Value: float64(i), Label: english.Sprint(size)})
	}
	axis.Label.Text = name
	axis.Tick.Marker = ticks
	axis.Tick.Length = 0
	axis.Width = 0
	axis.Min = -0.5
	axis.Max = float64(len(sizes)) - 0.5
}

func addTile(panel *plot.Plot, c sweptCell) error {
	const half = 0.47
	x := float64(slices.Index(sweepUnits, c.units))
	y := float64(slices.Index(sweepColumns, c.columns))
	tile, err := plotter.NewPolygon(plotter.XYs{{X: x - half, Y: y - half}, {X: x + half, Y: y - half}, {X: x + half, Y: y + half}, {X: x - half, Y: y + half}})
	if err != nil {
		return err
	}
	tile.Color = ratioColour(c.ratio())
	tile.Width = 0
	label, err := plotter.NewLabels(plotter.XYLabels{XYs: plotter.XYs{{X: x, Y: y}}, Labels: []string{figure(c.ratio(), 2) + "x"}})
	if err != nil {
		return err
	}
	label.TextStyle[0].XAlign = text.XCenter
	label.TextStyle[0].YAlign = text.YCenter
	panel.Add(tile, label)
	return nil
}

// ratioColour is orange where we are slower, and otherwise a blue that deepens up to 16 times as fast.
func ratioColour(ratio float64) color.Color {
	if ratio < 1 {
		return color.RGBA{R: 0xf0, G: 0xa8, B: 0x30, A: 0xff}
	}
	depth := 0.12 + 0.88*min(1, math.Log2(ratio)/4)
	return color.NRGBA{R: 0x3c, G: 0x96, B: 0xdc, A: uint8(255 * depth)}
}
