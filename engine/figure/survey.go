package figure

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/selector"
	"github.com/topolearn/topolearn/engine/internal/spelling"
	"github.com/topolearn/topolearn/engine/stm"
	"github.com/topolearn/topolearn/internal/option"
)

// survey is a map and what lies on it: the training rows, or else some data.
type survey struct {
	model      *stm.Model
	board      *board
	units      []stm.Unit
	prototypes [][]float64
	classes    []string

	data        *dataset.Dataset
	device      backend.Backend
	predictions []stm.Prediction
	// redaction is nil but for a redacted page.
	redaction *redaction
}

func newSurvey(ctx context.Context, model *stm.Model, data *dataset.Dataset, device backend.Backend) (s *survey, err error) {
	s = &survey{model: model, units: model.Units(), prototypes: model.Prototypes(), classes: model.Classes(), device: device}
	s.board = newBoard(model.Settings().Grid, s.units)
	if data == nil {
		return s, nil
	}
	if s.data, err = data.Match(model.Schema()); err != nil {
		return nil, err
	}
	if s.predictions, err = model.Predict(ctx, s.data, device); err != nil {
		return nil, err
	}
	s.recount()
	return s, nil
}

// recount describes the units by the data's rows. The model's labels stay.
// A model that has none takes those of the data's majority.
func (s *survey) recount() {
	votes := make([]map[string]int, len(s.units))
	for unit := range s.units {
		s.units[unit].Hits = 0
		votes[unit] = map[string]int{}
	}
	for i, p := range s.predictions {
		if p.Skipped {
			continue
		}
		s.units[p.Unit].Hits++
		if s.data.Class(i) >= 0 {
			votes[p.Unit][s.data.Label(i)]++
		}
	}
	if s.data.Classes() == nil {
		return
	}
	for index, vote := range votes {
		unit, total := &s.units[index], 0
		for label, rows := range vote {
			total += rows
			if most := vote[unit.Label]; s.classes == nil && (rows > most || rows == most && spelling.Compare(label, unit.Label) < 0) {
				unit.Label = label
			}
		}
		unit.Purity = float64(vote[unit.Label]) / float64(total)
	}
	if s.classes == nil {
		s.classes = s.data.Classes()
	}
}

// mapName is such as "10×10 STM" or "k-means model of 8 units".
func mapName(model *stm.Model) string {
	settings := model.Settings()
	kind, grid := strings.ToUpper(string(settings.Kind)), settings.Grid
	if settings.Kind == stm.KMeans {
		kind = "k-means"
	}
	if grid.Units() == 0 {
		return kind + " model of " + counted(settings.Units, "unit")
	}
	if grid.Torus {
		kind += " on a torus"
	}
	return strings.ReplaceAll(grid.String(), "x", "×") + " " + kind
}

func rowsWon(units []stm.Unit) (rows int) {
	for _, unit := range units {
		rows += unit.Hits
	}
	return rows
}

// rowsName says which rows the hits count.
func (s *survey) rowsName() string {
	if s.data == nil && s.model.WeighsRows() {
		return counted(rowsWon(s.units), "weighted training row")
	}
	if s.data == nil {
		return counted(rowsWon(s.units), "training row")
	}
	return counted(rowsWon(s.units), "row") + " of " + s.redaction.source(s.data)
}

func (s *survey) each(value func(unit int) float64) []float64 {
	values := make([]float64, len(s.units))
	for unit := range values {
		values[unit] = value(unit)
	}
	return values
}

func (s *survey) hits() *layer {
	l := newLayer(dataset.Column{Name: "Rows"}, "How many of the "+s.rowsName()+" each unit wins.",
		s.each(func(unit int) float64 { return float64(s.units[unit].Hits) }))
	l.whole, l.span = true, l.span.withZero()
	return l
}

func (s *survey) distances() (*layer, error) {
	heights, err := s.model.UMatrix()
	return newLayer(dataset.Column{Name: "Distance"}, "Each unit's mean distance to its neighbours' prototypes, in scaled space. "+
		"Dark valleys are clusters, and light ridges the gaps between them.", heights), err
}

// labels is nil without classes, as segments is without segments.
func (s *survey) labels() *layer {
	if s.classes == nil {
		return nil
	}
	return namedLayer(cmp.Or(s.model.Schema().LabelColumn, "label"), "Each unit's class.", s.classes, len(s.units),
		func(unit int) string { return s.units[unit].Label })
}

func (s *survey) segments() *layer {
	if s.model.Segments() == nil {
		return nil
	}
	return namedLayer("Segment", "The groups of units.", s.model.Segments(), len(s.units), func(unit int) string { return s.units[unit].Segment })
}

func (s *survey) component(j int, column dataset.Column) *layer {
	return columnLayer(column, "The value in each unit's prototype, in the data's own units.",
		s.each(func(unit int) float64 { return s.prototypes[unit][j] }))
}

// typical describes each unit's rows in one column of their profile.
func (s *survey) typical(profile stm.Profile, j int) *layer {
	values, how := slices.Repeat([]float64{math.NaN()}, len(s.units)), "mean"
	for _, group := range profile.Groups {
		values[group.Unit] = group.Values[j]
	}
	if profile.Columns[j].Categories != nil {
		how = "commonest value"
	}
	return columnLayer(profile.Columns[j], fmt.Sprintf("Each unit's %s among the %s.", how, s.rowsName()), values)
}

// column finds the layer of a column: in the data if there is any, and else in the prototypes.
func (s *survey) column(ctx context.Context, name string) (*layer, error) {
	schema := s.model.Schema()
	// A position counts the columns of the file, as in every other option.
	if j, err := selector.Names(schema.SourceColumns).One(name); err == nil {
		name = "name:" + schema.SourceColumns[j]
	}
	if s.data == nil {
		j, err := selector.Names(schema.Names()).One(name)
		if err == nil {
			return s.component(j, schema.Columns[j]), nil
		}
		if labels := s.labels(); labels != nil && strings.EqualFold(strings.TrimPrefix(name, "name:"), labels.Name) {
			return labels, nil
		}
		return nil, fmt.Errorf(option.Color+": %w; for a column that the map was not trained on, give the data too", err)
	}
	profile, err := s.model.Profile(ctx, s.data, stm.ProfileOptions{Backend: s.device})
	if err != nil {
		return nil, err
	}
	j, err := selector.Names(dataset.Schema{Columns: profile.Columns}.Names()).One(name)
	if err != nil {
		return nil, s.data.Errorf(-1, option.Color+": %v", err)
	}
	return s.typical(profile, j), nil
}

var (
	errNoClasses  = errors.New("the map has no classes: give labelled data too, with " + option.Label + " or " + option.LabelsFile)
	errNoSegments = errors.New("the map has no segments: make some with the segment command")
)
