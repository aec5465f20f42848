package main

import (
	"context"
	"io"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/figure"
	"github.com/topolearn/topolearn/engine/smnn"
	"github.com/topolearn/topolearn/engine/stm"
)

// draw adds a model's pictures and its report, on the held-out rows.
func (d *demo) draw(ctx context.Context, plan demoModel, m figure.Model, held *dataset.Dataset) (err error) {
	for _, kind := range plan.pictures {
		picture, err := figure.Plot(ctx, m, figure.Options{Kind: kind, Data: held, Backend: d.opened})
		if err != nil {
			return err
		}
		if err := d.files.addPicture(plan.name+"-"+string(kind), picture); err != nil {
			return err
		}
	}
	switch m := m.(type) {
	case *stm.Model:
		err = d.animate(plan.name, m)
	case *smnn.Model:
		err = d.explainClosestCall(ctx, plan.name, m, held)
	}
	if err != nil {
		return err
	}
	return d.files.add(plan.name+".html", func(w io.Writer) error {
		return figure.Report(ctx, w, m, figure.ReportOptions{Data: held, HeldOut: true, ModelFile: plan.name + modelEnding, Backend: d.opened})
	})
}

// animate walks across a map of images, from corner to corner.
func (d *demo) animate(name string, m *stm.Model) error {
	if m.Schema().ImageShape == nil {
		return nil
	}
	grid := m.Settings().Grid
	path, err := grid.Path(grid.Point(0), grid.Point(grid.Units()-1), 40)
	if err != nil {
		return err
	}
	return d.files.add(name+"-generated.gif", func(w io.Writer) error { return figure.Animate(w, m, path, stm.DefaultSmoothing) })
}

// explainClosestCall draws the right answer of which the network was least sure.
func (d *demo) explainClosestCall(ctx context.Context, name string, m *smnn.Model, held *dataset.Dataset) error {
	predictions, err := m.Predict(ctx, held, d.opened)
	if err != nil {
		return err
	}
	closest, least := 0, 1.0
	for i, p := range predictions {
		if sureness := slices.Max(p.Probabilities); p.Label == held.Label(i) && sureness < least {
			closest, least = i, sureness
		}
	}
	picture, err := figure.Explanation(ctx, m, held, closest)
	if err != nil {
		return err
	}
	return d.files.addPicture(name+"-explanation", picture)
}
