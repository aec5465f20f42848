package main

import (
	"github.com/topolearn/topolearn/engine/model"
	"github.com/topolearn/topolearn/engine/stm"
)

// mapView is a map as the commands use it.
type mapView struct{ model.Map }

func newMapView(m *stm.Model) mapView { return mapView{model.Map{Model: m}} }

func (m mapView) summary() summary {
	settings := m.Settings()
	history := m.History()
	// On the command line, no epochs and no tolerance are 0. A Config has negative constants for them.
	settings.Epochs, settings.Tolerance = max(0, settings.Epochs), max(0, settings.Tolerance)
	return summary{Kind: m.Kind(), Epochs: len(history.Errors), Converged: history.Converged, HoldsRows: m.HoldsTrainingRows(), Settings: settings, Updates: m.Updates()}
}

// gridFields names a point's coordinates; none without a grid.
func gridFields(g stm.Grid) []string {
	if g.Units() == 0 {
		return nil
	}
	return []string{"grid_row", "grid_col", "grid_layer"}[:len(g.Point(0))]
}

func (m mapView) answers() ([]string, func(rowWriter, model.Prediction)) {
	fields := append(append([]string{"unit"}, gridFields(m.Settings().Grid)...), "distance", "percentile")
	if m.Classes() != nil {
		fields = append(fields, "label")
	}
	if m.Regresses() {
		fields = append(fields, "prediction")
	}
	if m.Segments() != nil {
		fields = append(fields, "segment")
	}
	units := m.Units()
	return fields, func(w rowWriter, answer model.Prediction) {
		p := answer.Map
		w.Int(p.Unit)
		for _, coordinate := range units[p.Unit].Point {
			w.Int(int(coordinate))
		}
		w.Float(p.Distance)
		w.Float(p.Percentile)
		if p.Label != "" {
			w.Text(p.Label)
		}
		if m.Regresses() {
			w.Float(p.Value)
		}
		if p.Segment != "" {
			w.Text(p.Segment)
		}
	}
}

func (m mapView) valuesPerRow() int {
	if m.IsSparse() {
		return 1
	}
	return len(m.Features())
}
