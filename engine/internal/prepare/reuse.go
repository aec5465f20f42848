package prepare

import (
	"context"
	"errors"
	"reflect"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/internal/option"
)

// FitOrReuse returns a pipeline, and the training rows as it reads them, which
// need no closing. It fits one to the settings unless one is given.
func FitOrReuse(ctx context.Context, data *dataset.Large, given *Pipeline, settings dataset.Preparation, options Options) (*Pipeline, *dataset.Large, error) {
	if given == nil {
		fitted, err := Fit(ctx, data, settings, options)
		return fitted, data, err
	}
	if !reflect.ValueOf(settings).IsZero() {
		return nil, nil, errors.New("give either a fitted pipeline or a preparation to fit, not both")
	}
	own := data.Outline().Schema()
	if own.Missing == dataset.MissingMean && given.schema.Missing != dataset.MissingMean {
		return nil, nil, data.Outline().Errorf(-1, "the pipeline has no means to fill gaps with: skip such rows with "+option.Missing+" drop")
	}
	// The steps read the same columns as ever, but the labels are those of these rows.
	reused := *given
	reused.schema.LabelColumn = own.LabelColumn
	reused.schema.AnchorColumns = own.AnchorColumns
	reused.schema.Classes = own.Classes
	reused.schema.ExactLabels = own.ExactLabels
	matched, err := data.Match(given.schema)
	return &reused, matched, err
}
