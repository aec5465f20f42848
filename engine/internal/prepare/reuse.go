package prepare

import (
	"cmp"
	"context"
	"errors"
	"reflect"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/internal/option"
)

// Matched returns the rows in the columns of a given pipeline, which may be nil. It
// comes before [Usable], so that a gap in any other column costs no row. The
// result needs no closing.
func Matched(data *dataset.Large, given *Pipeline) (*dataset.Large, error) {
	if given == nil {
		return data, nil
	}
	own := data.Outline().Schema().Missing
	fillsGaps := own == dataset.MissingMean || own == dataset.MissingKeep && data.MayLack()
	if fillsGaps && !given.schema.Missing.Fills() {
		return nil, data.Outline().Errorf(-1, "the pipeline has no means to fill gaps with: skip such rows with "+option.Missing+" drop")
	}
	if own == dataset.MissingDrop && given.schema.Missing == dataset.MissingMean {
		return nil, data.Outline().Errorf(-1, "the pipeline fills gaps, so it cannot skip their rows: give "+option.Missing+" mean")
	}
	return data.Match(given.schema)
}

// FitOrReuse fits a pipeline to the settings, unless one is given. The rows come from [Matched].
func FitOrReuse(ctx context.Context, data *dataset.Large, given *Pipeline, settings dataset.Preparation, options Options) (*Pipeline, error) {
	if given == nil {
		return Fit(ctx, data, settings, options)
	}
	if !reflect.ValueOf(settings).IsZero() {
		return nil, errors.New("give either a fitted pipeline or a preparation to fit, not both")
	}
	own := data.Outline().Schema()
	// The steps read the same columns as ever, but the labels are those of these rows.
	reused := *given
	reused.schema.LabelColumn = own.LabelColumn
	reused.schema.TargetColumn = own.TargetColumn
	reused.schema.WeightColumn = own.WeightColumn
	reused.schema.GroupColumn = own.GroupColumn
	reused.schema.AnchorColumns = own.AnchorColumns
	reused.schema.Classes = own.Classes
	reused.schema.ExactLabels = own.ExactLabels
	if own.Spillover == dataset.SpilloverRemoved {
		reused.schema.Spillover = own.Spillover
	}
	gaps, err := data.Gaps(ctx)
	reused.filled = given.schema.Missing == dataset.MissingKeep && gaps != nil
	return &reused, err
}

// WithClasses returns a copy that knows other classes. If it had no label column, it takes this one.
func (p *Pipeline) WithClasses(labelColumn string, classes []string) *Pipeline {
	labelled := *p
	labelled.schema.LabelColumn = cmp.Or(p.schema.LabelColumn, labelColumn)
	labelled.schema.Classes = classes
	return &labelled
}
