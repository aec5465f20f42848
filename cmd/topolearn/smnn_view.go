package main

import (
	"context"
	"slices"
	"strconv"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/model"
	"github.com/topolearn/topolearn/engine/smnn"
)

// smnnView is an SMNN as the commands use it.
type smnnView struct{ model.Network }

func newSMNNView(m *smnn.Model) smnnView { return smnnView{model.Network{Model: m}} }

func demoSMNN(ctx context.Context, data *dataset.Dataset, device backend.Backend) (view, error) {
	m, err := smnn.Fit(ctx, data, smnn.Config{Backend: device})
	return newSMNNView(m), err
}

func (m smnnView) summary() summary {
	settings := struct {
		smnn.Config
		Vertices int `json:"vertices"`
	}{m.Settings(), m.Vertices()}
	return summary{Kind: m.Kind(), Epochs: len(m.History().Errors), HoldsRows: m.HoldsTrainingRows(), Settings: settings, trainingRows: m.TrainingRows()}
}

func (m smnnView) valuesPerRow() int { return max(len(m.Features()), len(m.Classes())) }

func (m smnnView) classFields(prefix string) []string {
	fields := m.Classes()
	for class, name := range fields {
		fields[class] = prefix + name
	}
	return fields
}

func (m smnnView) answers() ([]string, func(rowWriter, model.Prediction)) {
	if m.Regresses() {
		return []string{"prediction", "low", "high", "residual", "percentile"}, writeNumberAnswer
	}
	fields := slices.Concat([]string{"label"}, m.classFields("p_"), []string{"residual", "percentile"})
	return fields, func(w rowWriter, answer model.Prediction) {
		w.Text(answer.Label)
		for _, probability := range answer.Network.Probabilities {
			w.Float(probability)
		}
		w.Float(answer.Network.Residual)
		w.Float(answer.Percentile)
	}
}

func writeNumberAnswer(w rowWriter, answer model.Prediction) {
	w.Float(answer.Value)
	w.Float(answer.Network.Low)
	w.Float(answer.Network.High)
	w.Float(answer.Network.Residual)
	w.Float(answer.Percentile)
}

func (m smnnView) export(ctx context.Context, part string, scaled bool) (table, error) {
	switch part {
	case "support":
		return m.supportTable(scaled), nil
	case "simplices":
		return m.simplicesTable(ctx)
	}
	return table{}, errNoSuchPart("smnn", part, "support or simplices")
}

func (m smnnView) supportTable(scaled bool) table {
	columns := m.Schema().Columns
	if scaled {
		columns = numberColumns(m.Features()...)
	}
	header := append(withColumns([]string{"row", "label"}, columns), m.classFields("w_")...)
	if m.Regresses() {
		header = append(withColumns([]string{"row", "target"}, columns), "w_target")
	}
	return table{header: header, keys: 2, write: func(w rowWriter) {
		for index := range m.Vertices() {
			vertex := m.Vertex(index)
			if scaled {
				vertex.Values = vertex.Scaled
			}
			w.Int(vertex.Row)
			if m.Regresses() {
				w.Float(vertex.Target)
			} else {
				w.Text(vertex.Label)
			}
			writeValues(w, columns, vertex.Values)
			for _, weight := range vertex.Weights {
				w.Float(weight)
			}
			w.EndRow()
		}
	}}
}

func (m smnnView) simplicesTable(ctx context.Context) (t table, err error) {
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
