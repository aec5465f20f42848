//go:build linux

package main

import (
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"

	"github.com/topolearn/topolearn/internal/fileout"
)

const speedPicture = "images/speed.png"

// recordedLine is a line of the table in benchmarks.md.
type recordedLine struct {
	workload, peer string
	ratio          float64
}

var (
	// linePattern matches what outcome.row writes, and sweepPattern what sweepSummary does.
	linePattern       = regexp.MustCompile(`(?m)^\| ([^|]+) \| ([^|]+) \| \*\*([\d.]+)x\*\*`)
	conditionsPattern = regexp.MustCompile(`(?m)^Measured on (.*), against`)
	sweepPattern      = regexp.MustCompile(`(?m)^Over a sweep .* The least is [\d.]+x`)
)

func recordedLines(page string) (lines []recordedLine, err error) {
	for _, found := range linePattern.FindAllStringSubmatch(page, -1) {
		ratio, err := strconv.ParseFloat(found[3], 64)
		if err != nil || ratio <= 0 {
			return nil, fmt.Errorf("the line for %q has no ratio: run make bench", found[1])
		}
		lines = append(lines, recordedLine{found[1], found[2], ratio})
	}
	return lines, nil
}

// drawSpeed draws a bar for each line of the table in benchmarks.md, so that the picture and the page always agree.
func drawSpeed(docs string) error {
	page, err := os.ReadFile(filepath.Join(docs, "benchmarks.md"))
	if err != nil {
		return err
	}
	lines, err := recordedLines(string(page))
	if err != nil || len(lines) == 0 {
		return err
	}
	chart, err := speedChart(lines)
	if err != nil {
		return err
	}
	if found := conditionsPattern.FindSubmatch(page); found != nil {
		chart.X.Label.Text = "On " + string(found[1]) + "."
	}
	if found := sweepPattern.Find(page); found != nil {
		chart.X.Label.Text += "\n" + string(found) + "."
	}
	canvas := vgimg.NewWith(vgimg.UseWH(9*vg.Inch, vg.Length(90+15*len(lines))), vgimg.UseDPI(140))
	chart.Draw(draw.Crop(draw.New(canvas), 8, -8, 8, -8))
	path := filepath.Join(docs, speedPicture)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return fileout.Write(path, func(w io.Writer) error {
		_, err := vgimg.PngCanvas{Canvas: canvas}.WriteTo(w)
		return err
	})
}

// speedChart has bars that start at 1x, on a scale of doublings.
func speedChart(lines []recordedLine) (*plot.Plot, error) {
	sans := func(size vg.Length) font.Font { return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size} }
	chart := plot.New()
	chart.Title.Text = "Training: how many times as fast as the fastest peer"
	chart.Title.TextStyle.Font = sans(13)
	chart.Title.Padding = 8
	var names []string
	for _, line := range slices.Backward(lines) {
		doublings := math.Log2(line.ratio)
		bar, err := plotter.NewBarChart(plotter.Values{doublings}, 10)
		if err != nil {
			return nil, err
		}
		bar.Horizontal = true
		bar.XMin = float64(len(names))
		bar.Color = ratioColour(16)
		if line.ratio < 1 {
			bar.Color = ratioColour(line.ratio)
		}
		bar.LineStyle.Width = 0
		label, err := plotter.NewLabels(plotter.XYLabels{
			XYs: plotter.XYs{{X: max(0, doublings) + 0.06, Y: bar.XMin}}, Labels: []string{figure(line.ratio, 2) + "x   " + line.peer},
		})
		if err != nil {
			return nil, err
		}
		label.TextStyle[0].Font = sans(9)
		label.TextStyle[0].YAlign = text.YCenter
		chart.Add(bar, label)
		names = append(names, line.workload)
	}
	chart.NominalY(names...)
	var ticks plot.ConstantTicks
	for doublings := math.Ceil(chart.X.Min); doublings <= chart.X.Max; doublings++ {
		ticks = append(ticks, plot.Tick{Value: doublings, Label: fmt.Sprintf("%gx", math.Exp2(doublings))})
	}
	chart.X.Tick.Marker = ticks
	chart.X.Tick.Label.Font = sans(9)
	chart.Y.Tick.Label.Font = sans(9)
	chart.X.Label.TextStyle.Font = sans(9)
	chart.X.Label.Padding = 6
	return chart, nil
}
