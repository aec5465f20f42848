package main

import (
	"context"
	"iter"
	"slices"
	"strconv"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/smnn"
)

// smnnModel is an SMNN as the commands use it.
type smnnModel struct{ *smnn.Model }

func demoSMNN(ctx context.Context, data *dataset.Dataset, device backend.Backend) (model, error) {
	m, err := smnn.Fit(ctx, data, smnn.Config{Backend: device})
	return smnnModel{m}, err
}

func (m smnnModel) summary() summary {
	settings := struct {
		smnn.Config
		Vertices int `json:"vertices"`
	}{m.Settings(), m.Vertices()}
	return summary{Kind: "smnn", Epochs: len(m.History().Errors), HoldsRows: m.HoldsTrainingRows(), Settings: settings}
}

func (m smnnModel) classFields(prefix string) []string {
	fields := m.Classes()
	for class, name := range fields {
		fields[class] = prefix + name
	}
	return fields
}

func (m smnnModel) answerFields() []string {
	return slices.Concat([]string{"label"}, m.classFields("p_"), []string{"residual", "percentile"})
}

func (m smnnModel) predict(ctx context.Context, data *dataset.Dataset, device backend.Backend) (answers, error) {
	predictions, err := m.Predict(ctx, data, device)
	return smnnAnswers(predictions), err
}

type smnnAnswers []smnn.Prediction

func (a smnnAnswers) percentile(i int) (float64, bool) { return a[i].Percentile, !a[i].Skipped }

func (a smnnAnswers) write(w rowWriter, i int) {
	w.Text(a[i].Label)
	for _, probability := range a[i].Probabilities {
		w.Float(probability)
	}
	w.Float(a[i].Residual)
	w.Float(a[i].Percentile)
}

func (m smnnModel) evaluate(ctx context.Context, parts iter.Seq2[*dataset.Dataset, error], ranks dataset.Ranks, device backend.Backend) (any, error) {
	return m.EvaluateParts(ctx, parts, ranks, device)
}

func (m smnnModel) trainingScores(context.Context, *dataset.Large, backend.Backend) (any, error) {
	return m.TrainingScores(), nil
}

func (m smnnModel) export(ctx context.Context, part string, scaled bool) (table, error) {
	switch part {
	case "support":
		return m.supportTable(scaled), nil
	case "simplices":
		return m.simplicesTable(ctx)
	}
	return table{}, errNoSuchPart("smnn", part, "support or simplices")
}

func (m smnnModel) supportTable(scaled bool) table {
	columns := m.Schema().Columns
	if scaled {
		columns = numberColumns(m.Features()...)
	}
	header := append(withColumns([]string{"row", "label"}, columns), m.classFields("w_")...)
	return table{header: header, keys: 2, write: func(w rowWriter) {
		for index := range m.Vertices() {
			vertex := m.Vertex(index)
			if scaled {
				vertex.Values = vertex.Scaled
			}
			w.Int(vertex.Row)
			w.Text(vertex.Label)
			writeValues(w, columns, vertex.Values)
			for _, weight := range vertex.Weights {
				w.Float(weight)
			}
			w.EndRow()
		}
	}}
}

func (m smnnModel) simplicesTable(ctx context.Context) (t table, err error) {
	simplices, err := m.Simplices(ctx)
	if err != nil {
		return t, err
	}
	for first := range simplices {
		for corner := range first {
			t.header = append(t.header, "v"+strconv.Itoa(corner))
		}
		break
	}
	rows := make([]int, m.Vertices())
	for index := range rows {
		rows[index] = m.Vertex(index).Row
	}
	t.write = func(w rowWriter) {
		for simplex := range simplices {
			for _, index := range simplex {
				w.Int(rows[index])
			}
			w.EndRow()
		}
	}
	return t, nil
}
