//go:build linux

package main

import (
	"errors"
	"fmt"
	"image/color"
	"io"
	"os"
	"path/filepath"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"

	"github.com/topolearn/topolearn/internal/fileout"
)

var (
	metColour    = color.RGBA{R: 0x56, G: 0xa0, B: 0xd8, A: 0xff}
	missedColour = color.RGBA{R: 0xe6, G: 0x9f, A: 0xff}
)

// drawChart draws a bar for each ratio, from 1 on a logarithmic axis.
func drawChart(path string, outcomes []outcome) error {
	outcomes = slices.DeleteFunc(outcomes, func(o outcome) bool { return o.check })
	if len(outcomes) == 0 {
		return errors.New("there are no results to draw: run a workload")
	}
	slices.Reverse(outcomes)
	p := plot.New()
	var (
		titles  []string
		targets plotter.XYs
		ratios  plotter.XYLabels
		keys    = map[bool]*plotter.Polygon{}
	)
	for i, o := range outcomes {
		y, ratio := float64(i), o.ratio()
		bar, err := plotter.NewPolygon(plotter.XYs{{X: 1, Y: y - 0.3}, {X: ratio, Y: y - 0.3}, {X: ratio, Y: y + 0.3}, {X: 1, Y: y + 0.3}})
		if err != nil {
			return err
		}
		bar.Color = missedColour
		bar.Width = 0
		keys[o.met()] = bar
		if o.met() {
			bar.Color = metColour
		}
		p.Add(bar)
		titles, targets = append(titles, o.title), append(targets, plotter.XY{X: o.target, Y: y})
		ratios.XYs = append(ratios.XYs, plotter.XY{X: max(ratio, o.target), Y: y})
		ratios.Labels = append(ratios.Labels, fmt.Sprintf("%sx %s", figure(ratio), o.rival.Name))
	}
	marks, err := plotter.NewScatter(targets)
	if err != nil {
		return err
	}
	labels, err := plotter.NewLabels(ratios)
	if err != nil {
		return err
	}
	marks.Shape, labels.Offset = draw.CircleGlyph{}, vg.Point{X: 7, Y: -3}
	p.Add(marks, labels)
	p.NominalY(titles...)
	p.Title.Text = "topolearn against its fastest rival"
	p.X.Label.Text = "Times as fast"
	p.X.Scale = plot.LogScale{}
	p.X.Tick.Marker = plot.LogTicks{Prec: -1}
	p.X.Min = 0.9 * p.X.Min
	p.X.Max = 2 * p.X.Max
	p.Y.Min = -0.6
	p.Y.Max = float64(len(outcomes)) - 0.4
	p.Legend.Top = true
	p.Legend.Add("target", marks)
	if bar := keys[false]; bar != nil {
		p.Legend.Add("a target missed", bar)
	}
	canvas := vgimg.NewWith(vgimg.UseWH(8*vg.Inch, vg.Length(70+24*len(outcomes))), vgimg.UseDPI(130))
	p.Draw(draw.Crop(draw.New(canvas), 8, -8, 8, -8))
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return fileout.Write(path, func(w io.Writer) error {
		_, err := vgimg.PngCanvas{Canvas: canvas}.WriteTo(w)
		return err
	})
}
