package main

import (
	"context"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/engine/figure"
	"github.com/topolearn/topolearn/engine/model"
	"github.com/topolearn/topolearn/engine/stm"
	"github.com/topolearn/topolearn/internal/demodata"
)

// demoModel is one model that the demo trains.
type demoModel struct {
	name string
	fit  func(ctx context.Context, data *dataset.Dataset, device backend.Backend) (view, error)
	// pictures are the kinds that show the model best.
	pictures []figure.Kind
}

func demoTables() []demoTable {
	return []demoTable{
		{"digits.csv.gz", demodata.DigitsCSV, read.Options{Label: "class", ImageShape: []int{8, 8}}, []demoModel{
			{"digits-stm", demoMap(stm.Rect(10, 10)), []figure.Kind{figure.Prototypes, figure.Classes}},
			{"digits-smnn", demoSMNN, []figure.Kind{figure.Confusion}},
		}},
		{"iris.csv", demodata.IrisCSV, read.Options{Label: "class"}, []demoModel{
			{"iris-stm", demoMap(stm.Rect(6, 6)), []figure.Kind{figure.Components, figure.UMatrix}},
			{"iris-smnn", demoSMNN, []figure.Kind{figure.Decision}},
		}},
		{"customers.csv", demodata.CustomersCSV(), read.Options{Label: "status", Categorical: []string{read.Auto}}, []demoModel{
			{"customers-smnn", demoSMNN, []figure.Kind{figure.ROC}},
		}},
	}
}

func demoMap(grid stm.Grid) func(context.Context, *dataset.Dataset, backend.Backend) (view, error) {
	return func(ctx context.Context, data *dataset.Dataset, device backend.Backend) (view, error) {
		m, err := stm.Fit(ctx, data, stm.Config{Grid: grid, Backend: device})
		return newMapView(m), err
	}
}

// demo writes files into one folder.
type demo struct {
	*app
	files  demoFiles
	Scores map[string]model.Scores `json:"holdout"`
	Files  []string                `json:"files"`
}

func (a *app) demoCommand() *cobra.Command {
	d := &demo{app: a, files: demoFiles{unwritten: map[string][]byte{}}, Scores: map[string]model.Scores{}}
	command := &cobra.Command{
		Use: "demo", Short: "Train and score both kinds of model on built-in data", Args: arguments(),
		RunE: func(command *cobra.Command, _ []string) error { return d.run(command.Context()) },
	}
	command.Flags().StringVarP(&d.files.folder, "output", "o", "topolearn-demo", "the `folder` for the data, models, pictures and reports")
	return command
}

func (d *demo) run(ctx context.Context) error {
	if err := os.MkdirAll(d.files.folder, 0o777); err != nil {
		return err
	}
	var names []string
	var scores []model.Scores
	for _, table := range demoTables() {
		training, held, err := d.split(table)
		if err != nil {
			return err
		}
		for _, m := range table.models {
			if err := d.train(ctx, m, training, held); err != nil {
				return err
			}
			names = append(names, m.name)
			scores = append(scores, d.Scores[m.name])
		}
	}
	if err := d.files.save(); err != nil {
		return err
	}
	d.Files = d.files.paths
	return d.print(d, func(p *page) {
		p.line("Scores on the quarter of the rows that was held out:")
		p.line()
		describeScores(p, names, scores...)
		p.line()
		p.line("Wrote:")
		for _, file := range d.Files {
			p.line("", file)
		}
		p.line()
		p.linef("Open %s in a browser, and drag the marker across the map.", filepath.Join(d.files.folder, "digits-stm.html"))
		p.linef("Open %s to move a threshold, and to see why a customer gets an answer.", filepath.Join(d.files.folder, "customers-smnn.html"))
		p.line(demodata.Credit)
	})
}

func (d *demo) train(ctx context.Context, plan demoModel, data, held *dataset.Dataset) error {
	device, err := d.device()
	if err != nil {
		return err
	}
	m, err := plan.fit(ctx, data, device)
	if err != nil {
		return err
	}
	if d.Scores[plan.name], err = m.Evaluate(ctx, held, device); err != nil {
		return err
	}
	if err := d.files.add(plan.name+modelEnding, copying(m)); err != nil {
		return err
	}
	return d.draw(ctx, plan, m.Unwrap(), held)
}
