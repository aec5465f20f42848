package figure

import (
	"context"
	"errors"
	"fmt"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/scoring"
	"github.com/topolearn/topolearn/engine/smnn"
	"github.com/topolearn/topolearn/internal/option"
)

// The kinds that score an SMNN on [Options.Data].
const (
	// ROC shows the rows of a class that are found against the false alarms, as the threshold
	// falls. The class is [smnn.Model.Positive] or, if there is none, each in turn.
	ROC Kind = "roc"
	// Calibration shows how often those classes' probabilities come true.
	Calibration Kind = "calibration"
	// Residuals shows the errors of a predicted number.
	Residuals Kind = "residuals"
)

func (k Kind) scoresRows() bool { return k == ROC || k == Calibration || k == Residuals }

func errScoresMap(kind Kind) error {
	return fmt.Errorf("only an SMNN has a %s picture: for a map with labels, draw confusion", kind)
}

// scoredRows is some rows, matched to a model, and its answers for them.
type scoredRows struct {
	model       *smnn.Model
	data        *dataset.Dataset
	predictions []smnn.Prediction
}

func scoreRows(ctx context.Context, model *smnn.Model, data *dataset.Dataset, device backend.Backend) (scoredRows, error) {
	data, err := data.Match(model.Schema())
	if err != nil {
		return scoredRows{}, err
	}
	predictions, err := model.Predict(ctx, data, device)
	return scoredRows{model, data, predictions}, err
}

func scoresPicture(ctx context.Context, model *smnn.Model, options Options) (*Picture, error) {
	switch {
	case options.Kind == Residuals && !model.Regresses():
		return nil, errors.New("the residuals picture is for a predicted number, and this model predicts classes: draw confusion, roc or calibration")
	case options.Kind != Residuals && model.Regresses():
		return nil, fmt.Errorf("the %s picture is for classes, and this model predicts a number: draw residuals", options.Kind)
	case options.Data == nil:
		return nil, fmt.Errorf("the %s picture needs rows to score: give the data too, best rows that did not train the model", options.Kind)
	}
	rows, err := scoreRows(ctx, model, options.Data, options.Backend)
	if err != nil {
		return nil, err
	}
	switch options.Kind {
	case ROC:
		return rows.rocPicture()
	case Calibration:
		return rows.calibrationPicture()
	default:
		return rows.residualsPicture()
	}
}

// detected is how one class is told from the rest.
type detected struct {
	name string
	*scoring.Detection
}

// entry is the legend's line for the kth curve.
func (d detected) entry(k int, score float64) entry {
	const roomForScore = 50
	return swatch(plainText.fit(d.name, keyWidth-roomForScore)+" ("+threePlaces(score)+")", categoryColour(k))
}

// detections returns the positive class, or else every class that has rows.
func (r scoredRows) detections() (all []detected, err error) {
	if r.data.Classes() == nil {
		return nil, errors.New("the rows have no labels to compare with: give them with " + option.Label + " or " + option.LabelsFile)
	}
	positive := r.model.Positive()
	for class, name := range r.model.Classes() {
		if positive != "" && name != positive {
			continue
		}
		if d := r.detection(class, name); d.Ranking.Total.Positive > 0 {
			all = append(all, detected{name, d})
		}
		if len(all) > len(petroff) {
			return nil, fmt.Errorf("more than %d classes cannot be told apart in one picture: choose one with "+option.Positive, len(petroff))
		}
	}
	switch {
	case all != nil:
		return all, nil
	case positive != "":
		return nil, fmt.Errorf("no row has the label %q: give rows that do, or choose another class with "+option.Positive, positive)
	}
	return nil, errors.New("no row has a label that the model knows: spell them alike, or name the right column with " + option.Label)
}

func (r scoredRows) detection(class int, name string) *scoring.Detection {
	d := new(scoring.Detection)
	for i, p := range r.predictions {
		if !p.Skipped && r.data.Class(i) >= 0 {
			d.Add(p.Probabilities[class], r.data.Label(i) == name)
		}
	}
	return d
}

func (r scoredRows) named(rows int) string { return counted(rows, "row") + " of " + sourceName(r.data) }
