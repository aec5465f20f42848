package figure

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/model"
	"github.com/topolearn/topolearn/engine/smnn"
	"github.com/topolearn/topolearn/engine/stm"
	"github.com/topolearn/topolearn/internal/option"
)

// Model is a *stm.Model, a *smnn.Model, or what [model.Load] returns.
type Model = model.Fitted

// unwrapped returns the *stm.Model or *smnn.Model.
func unwrapped(m Model) Model {
	if general, ok := m.(model.Model); ok {
		return general.Unwrap()
	}
	return m
}

// Kind is a kind of picture.
type Kind string

// The kinds. Training and Confusion suit any model, Decision and Importance an SMNN, and the rest a map.
const (
	// Prototypes shows each unit as an image or a small profile.
	Prototypes Kind = "prototypes"
	// UMatrix shows each unit's distance to its neighbours.
	UMatrix Kind = "umatrix"
	// Components has a small map for each column.
	Components Kind = "components"
	// Hits counts each unit's rows.
	Hits Kind = "hits"
	// Classes shows the classes' regions and anchors, and each unit's purity.
	Classes Kind = "classes"
	// Segments shows the groups of units.
	Segments Kind = "segments"
	// Profile is a heat map of the segments, or the units of k-means, by the columns.
	Profile Kind = "profile"
	// Training shows the error by epoch.
	Training Kind = "training"
	// Confusion counts rows by true and predicted class.
	Confusion Kind = "confusion"
	// Decision shows the classes' regions, the triangulation and the support in
	// two dimensions, and a projection of the support in more. A target is shown by shade.
	Decision Kind = "decision"
	// Importance shows the mean size of each column's reasons: see [smnn.Model.Importance].
	Importance Kind = "importance"
)

// Options says what [Plot] draws. The zero value gives the most telling picture of the model.
type Options struct {
	Kind Kind
	// Data, if set, takes the place of the training rows in counts and scores.
	Data *dataset.Dataset
	// Color names a column to paint on a map, alone or under Prototypes or Hits:
	// one of the model's or, with Data, its label or a kept column.
	Color string
	// Backend is the CPU if nil.
	Backend backend.Backend
}

// Validate reports options that are wrong whatever the model. Plot calls it.
func (o Options) Validate() error {
	switch {
	case !slices.Contains([]Kind{"", Prototypes, UMatrix, Components, Hits, Classes, Segments, Profile, Training, Confusion, Decision, Importance}, o.Kind) && !o.Kind.scoresRows():
		return fmt.Errorf("unknown kind %q: use prototypes, umatrix, components, hits, classes, segments, profile, training, confusion, roc, calibration, residuals, importance or decision", o.Kind)
	case o.Color != "" && !slices.Contains([]Kind{"", Prototypes, Components, Hits}, o.Kind):
		return fmt.Errorf("the %s picture has colours of its own: give "+option.Color+" alone, or with prototypes, components or hits", o.Kind)
	}
	return nil
}

// Plot draws a model.
func Plot(ctx context.Context, model Model, options Options) (*Picture, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	switch model := unwrapped(model).(type) {
	case *stm.Model:
		return plotMap(ctx, model, options)
	case *smnn.Model:
		return plotNetwork(ctx, model, options)
	}
	return nil, errUnknownModel(model)
}

func errUnknownModel(model Model) error {
	return fmt.Errorf("cannot draw a %T: give a *stm.Model or a *smnn.Model", model)
}

func plotMap(ctx context.Context, model *stm.Model, options Options) (*Picture, error) {
	switch options.Kind {
	case Decision:
		return nil, errors.New("only an SMNN has a decision picture: for a map, draw its classes")
	case Importance:
		return nil, errors.New("only an SMNN has an importance picture: for a map, draw its components")
	case ROC, Calibration, Residuals:
		return nil, errScoresMap(options.Kind)
	case Training:
		return mapTraining(model)
	case Confusion:
		return mapConfusion(ctx, model, options)
	}
	s, err := newSurvey(ctx, model, options.Data, options.Backend)
	if err != nil {
		return nil, err
	}
	var painted *layer
	if options.Color != "" {
		if painted, err = s.column(ctx, options.Color); err != nil {
			return nil, err
		}
		options.Kind = cmp.Or(options.Kind, Components)
	}
	switch cmp.Or(options.Kind, s.mostTelling()) {
	case Prototypes:
		return s.prototypesPicture(painted)
	case Hits:
		return s.hitsPicture(painted), nil
	case Classes:
		return s.classesPicture()
	case Segments:
		return s.segmentsPicture()
	case Profile:
		return s.profilePicture(ctx)
	case UMatrix:
		distances, err := s.distances()
		if err != nil {
			return nil, err
		}
		return s.layerPicture("U-matrix of", distances), nil
	}
	if painted != nil {
		return s.layerPicture(painted.Name+" on", painted), nil
	}
	return s.componentsPicture(), nil
}

func (s *survey) mostTelling() Kind {
	switch {
	case s.suitsProfile():
		return Profile
	case len(s.units) <= mostTiles && (s.model.Schema().ImageShape != nil || !s.board.onGrid()):
		return Prototypes
	case s.model.Segments() != nil:
		return Segments
	case s.classes != nil:
		return Classes
	case s.board.onGrid():
		return UMatrix
	}
	return Hits
}

func plotNetwork(ctx context.Context, model *smnn.Model, options Options) (*Picture, error) {
	switch {
	case options.Color != "":
		return nil, errors.New(option.Color + " paints a map, and this model is an SMNN: leave it out")
	case options.Kind.scoresRows():
		return scoresPicture(ctx, model, options)
	case options.Kind == Training:
		return networkTraining(model)
	case options.Kind == Confusion:
		return networkConfusion(ctx, model, options)
	case options.Kind == Importance:
		return importancePicture(ctx, model, options)
	case options.Kind == Decision || options.Kind == "":
		return decisionPicture(ctx, model, options)
	}
	suited := "decision, importance, confusion, roc or calibration"
	if model.Regresses() {
		suited = "decision, importance or residuals"
	}
	return nil, fmt.Errorf("only a map has a %s picture: for this SMNN, draw %s", options.Kind, suited)
}

// sourceName names some data without giving away its folder.
func sourceName(data *dataset.Dataset) string {
	first := data.File(0)
	switch {
	case first == "":
		return "the data"
	case first != data.File(data.Len()-1):
		return filepath.Base(first) + " and other files"
	}
	return filepath.Base(first)
}
