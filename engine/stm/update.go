package stm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/engine/internal/rows"
	"github.com/topolearn/topolearn/engine/internal/scoring"
	"github.com/topolearn/topolearn/engine/internal/spelling"
	"github.com/topolearn/topolearn/internal/option"
)

// updateEpochs is a cap: an update ends once no prototype moves.
const updateEpochs = 30

// UpdateOptions says how a map learns from further rows. The zero value counts
// them as much as those that it has seen.
type UpdateOptions struct {
	// Forget, from 0 to 1, is how much less each earlier row counts from now on.
	Forget float64
	// These are as in a [Config].
	Backend            backend.Backend
	Checkpoint, Resume string
	Progress           func(Progress)
	StepProgress       func(step string, done, total int)
	Notice             func(string)
}

// Validate reports options that are wrong whatever the map. Update calls it.
func (o UpdateOptions) Validate() error {
	if !(o.Forget >= 0 && o.Forget <= 1) {
		return fmt.Errorf(option.Forget+" is %g: give a share from 0, which forgets nothing, to 1", o.Forget)
	}
	return nil
}

// CheckUpdatable says why [Model.Update] would refuse the map, whatever the rows.
func (m *Model) CheckUpdatable() error {
	const mend = "train again, with this model as " + option.Init
	switch {
	case m.description.Settings.Kind == LVQ:
		return errors.New("an LVQ cannot be updated, since its prototypes are not means of rows: " + mend)
	case m.description.OwnOperator:
		return errors.New("a map with an operator of your own cannot be updated, since the operator is not saved: " + mend)
	}
	return nil
}

// Update returns a copy of the map that has also learnt from some further rows. It keeps
// its preparation, its units' numbers and their segments. Each prototype becomes the mean
// of the new rows and the earlier ones, which are taken to keep their winners.
func (m *Model) Update(ctx context.Context, data *dataset.Dataset, options UpdateOptions) (*Model, error) {
	return m.UpdateLarge(ctx, data.Large(), options)
}

// UpdateLarge is Update for rows that are in a file or on several ranks.
func (m *Model) UpdateLarge(ctx context.Context, data *dataset.Large, options UpdateOptions) (*Model, error) {
	if err := cmp.Or(options.Validate(), m.CheckUpdatable()); err != nil {
		return nil, err
	}
	f := &fitting{Config: m.continuing(options), earlier: &earlier{Model: m, forget: options.Forget}}
	return f.fit(ctx, data, func(*fitting, *Model) error { return nil })
}

// continuing returns the settings of batch steps that go on where training ended.
func (m *Model) continuing(o UpdateOptions) Config {
	c := m.Settings()
	if c.onGrid() {
		c.Sigma = &Schedule{c.lastSigma(), c.lastSigma()}
	}
	return Config{
		Kind: c.Kind, Grid: c.Grid, Units: c.Units, Pipeline: m.Pipeline(), Metric: c.Metric, Kernel: c.Kernel, Sigma: c.Sigma,
		Epochs: updateEpochs, Mode: Batch, Restarts: 1, Seed: c.Seed,
		Anchors: c.Anchors, AnchorSigma: c.AnchorSigma, WinnerInClass: c.WinnerInClass, ClassWeights: c.ClassWeights, Balanced: c.Balanced,
		Backend: o.Backend, Checkpoint: o.Checkpoint, Resume: o.Resume, Progress: o.Progress, StepProgress: o.StepProgress, Notice: o.Notice,
	}
}

// loadFurther prepares the rows of an update, in the earlier map's space.
func (f *fitting) loadFurther(ctx context.Context, data *dataset.Large) (err error) {
	if err := scoring.CheckClasses(data.Outline()); err != nil {
		return err
	}
	if err := f.resumeTarget(data.Outline()); err != nil {
		return err
	}
	options := rows.Options{Pipeline: f.Pipeline, Space: f.earlier.space, Metric: metrics[f.Metric], Seed: f.Seed, Backend: f.Backend, Notice: f.Notice}
	options.Relabel = func(_ context.Context, usable *dataset.Large) (*dataset.Large, error) {
		if f.isBanded() {
			return f.target.Bands.label(usable), nil
		}
		return f.withAllClasses(usable)
	}
	if f.earlier.description.AnchorAxes != nil {
		options.NeedsMemory = "an anchor for each row"
	}
	f.rows, err = rows.Load(ctx, data, options)
	return err
}

// resumeTarget takes up the earlier map's target, if it has one.
func (f *fitting) resumeTarget(data *dataset.Dataset) error {
	f.target = f.earlier.description.Target
	switch {
	case f.target == nil && data.TargetValues() != nil:
		return data.Errorf(-1, "the map was trained without a target: leave out "+option.Target+", or train again")
	case f.target != nil && data.Classes() != nil:
		return data.Errorf(-1, "the map predicts a number, not a class: give "+option.Target+" in place of labels")
	case f.target != nil:
		f.middleTarget = f.target.Mean
	}
	return nil
}

// withAllClasses gives the rows the earlier map's classes as well as their own.
func (f *fitting) withAllClasses(data *dataset.Large) (*dataset.Large, error) {
	known := f.earlier.description.Classes
	exactly := f.earlier.Schema().ExactLabels || data.Outline().Schema().ExactLabels
	index := spelling.NewIndex(known)
	var spelt, added []string
	for _, label := range data.Outline().Classes() {
		at, found := index.Find(label)
		if found && (!exactly || known[at] == label) {
			label = known[at]
		} else {
			added = append(added, label)
		}
		spelt = append(spelt, label)
	}
	switch {
	case added != nil && f.Anchors != nil:
		return nil, data.Outline().Errorf(-1, "an STM has no place on its grid for the new label %s: correct or empty it, or train again on rows of every class", quote.List(added...))
	case added != nil && known != nil:
		f.noticef("new labels: %s", quote.List(added...))
	case added == nil && known == nil:
		return data, nil
	}
	all := spelling.Sorted(slices.Values(slices.Concat(known, added)))
	f.earlier.classes = positions(known, all)
	classes := positions(spelt, all)
	return data.Relabelled(all, func(part *dataset.Dataset, i int) int {
		if part.Class(i) < 0 {
			return -1
		}
		return int(classes[part.Class(i)])
	}), nil
}

// positions returns the index of each name in a sorted list.
func positions(names, sorted []string) []int32 {
	found := make([]int32, len(names))
	for k, name := range names {
		at, _ := slices.BinarySearchFunc(sorted, name, spelling.Compare)
		found[k] = int32(at)
	}
	return found
}

// setUpUpdate makes the operator that the earlier map was trained with, and starts from its prototypes.
func (f *fitting) setUpUpdate(ctx context.Context) error {
	e := f.earlier
	seen, err := e.recall()
	if err != nil {
		return err
	}
	e.kept = seen.discounted(1-e.forget, e.classes)
	f.operator = f.plainOperator()
	// The regions stand on the earlier rows, so new ones count in full even if none has a label.
	before := int(total(e.hits))
	switch {
	case f.isBanded():
		f.setUpBands(f.operator, before+f.rows.Labelled, before+f.rows.Len())
	case f.Anchors != nil:
		anchors, regions, err := anchorPlaces(f.Grid, f.Anchors, f.rows.Data.Classes())
		if err != nil {
			return err
		}
		f.unitClasses = regions
		f.operator = f.stmOperator(f.operator, anchors, before+f.rows.Labelled, before+f.rows.Len())
	case e.description.AnchorAxes != nil:
		f.rowAnchors = newRowAnchors(f.Grid, e.description.AnchorAxes, f.rows.Data)
		if len(f.rowAnchors.knownRows()) == 0 {
			return f.rows.Data.Errorf(-1, "no row has a value in %s, which the map is laid out by: add them", quote.List(e.Schema().AnchorColumns...))
		}
		f.operator = f.operator.byRow(f.Grid, f.rowAnchors, f.AnchorSigma)
	}
	if e.refined != nil {
		f.noticef("warning: the refined prototypes, which give the labels, do not learn from an update: train again for that")
	}
	f.Current.prototypes = slices.Clone(e.prototypes)
	return f.openCheckpoint(ctx)
}

func total[T int64 | float64](values []T) (sum T) {
	for _, value := range values {
		sum += value
	}
	return sum
}
