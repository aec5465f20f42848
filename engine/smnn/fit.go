package smnn

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/prepare"
	"github.com/topolearn/topolearn/engine/internal/scoring"
	"github.com/topolearn/topolearn/engine/internal/weights"
	"github.com/topolearn/topolearn/engine/smnn/internal/walk"
	"github.com/topolearn/topolearn/internal/option"
	"github.com/topolearn/topolearn/internal/simd"
)

// mostWeights is the limit on vertices times classes: 2 GiB of them.
const mostWeights = 1 << 28

const problemNoLabels = "an SMNN needs labelled rows: name the column of classes with " + option.Label + ", or of numbers to predict with " + option.Target

// Fit trains a network on the rows that have a label or a target. The same rows and settings give
// the same model, byte for byte, on any CPU and any number of threads.
func Fit(ctx context.Context, data *dataset.Dataset, config Config) (*Model, error) {
	return FitLarge(ctx, data.Large(), config)
}

// newTraining makes every choice that rests on the rows: the pipeline, the
// support and the settings left at their defaults.
func newTraining(ctx context.Context, data *dataset.Dataset, c Config) (*training, error) {
	c.Method = cmp.Or(c.Method, Local)
	c.Backend = orCPU(c.Backend)
	data, err := labelledRows(ctx, data, c)
	if err != nil {
		return nil, err
	}
	if data, err = withoutStrayTargets(data, c); err != nil {
		return nil, err
	}
	trainingRows := data.Len()
	hadWeights := data.RowWeights() != nil || c.classWeights().AreSet()
	if data, err = weighed(ctx, data, c); err != nil {
		return nil, err
	}
	chanceCopies := weights.ChanceCopies(hadWeights && data.RowWeights() == nil)
	if err := checkAnswers(data, c); err != nil {
		return nil, err
	}
	given := c
	rows, space, err := trainingPoints(ctx, data, &c)
	if err != nil {
		return nil, err
	}
	support, err := supportChooser{&c, rows}.choose(ctx)
	if err != nil {
		return nil, err
	}
	if space != nil && c.Support.Rule == SupportAll && !given.asksForEpochs() {
		c.Epochs = NoEpochs
	} else {
		space = nil
	}
	noticeClashes(c, rows)
	if space == nil {
		c.resolveTraining(rows.data.Len())
	}
	m, err := newModel(&c, rows, support)
	if err != nil {
		return nil, err
	}
	m.description.Rows = trainingRows
	t := &training{Config: c, model: m, rows: rows, support: support, own: rows.indicesIn(support), leaving: newLeaving(m, chanceCopies), learnt: space}
	t.weighedColumns = given.Pipeline == nil && given.Preparation.Weights == nil && c.Preparation.Weights != nil
	if c.Method == Local && c.Locality == nil {
		return t, t.chooseLocality(ctx)
	}
	return t, nil
}

// checkAnswers refuses labels or targets that the settings cannot learn.
func checkAnswers(data *dataset.Dataset, c Config) error {
	if data.TargetValues() != nil {
		switch rule := c.Support.rule(); {
		case data.Classes() != nil:
			return data.Errorf(-1, "the rows have both labels and a target: give "+option.Label+" or "+option.Target)
		case c.Method != Local:
			return data.Errorf(-1, "the %s method only classifies: use the local method for a target", c.Method)
		case rule == SupportBoundary || rule == SupportMap:
			return data.Errorf(-1, "the support %q needs classes: for a target use another, such as medoids", rule)
		}
		return nil
	}
	if len(data.Classes()) < 2 {
		return data.Errorf(-1, "every row has the label %q: a classifier needs two classes or more", data.Classes()[0])
	}
	if c.Method == Fixed && slices.Contains(data.Classes(), Unknown) {
		return data.Errorf(-1, "the fixed method keeps the label %q for the space round the data: rename that class", Unknown)
	}
	return nil
}

// trainingPoints prepares the labelled rows, in a learnt space if that suits, and resolves c.Preparation.
func trainingPoints(ctx context.Context, data *dataset.Dataset, c *Config) (*pointSet, *learnt, error) {
	given := *c
	rows, err := preparePoints(ctx, data, c, c.Notice)
	if err != nil {
		return nil, nil, err
	}
	learns, err := learnsSpace(ctx, given, rows)
	switch {
	case err != nil:
		return nil, nil, err
	case learns:
		space, err := learnSpace(ctx, c, rows)
		if err != nil {
			return nil, nil, err
		}
		return space.reshaped, space, nil
	case !leavesSpaceOpen(given, rows) || len(data.Schema().Columns) == 1:
		return rows, nil, nil
	}
	if err := addColumnWeights(ctx, c, rows); err != nil {
		return nil, nil, err
	}
	rows, err = preparePoints(ctx, rows.data, c, nil)
	return rows, nil, err
}

func preparePoints(ctx context.Context, data *dataset.Dataset, c *Config, notice func(string)) (*pointSet, error) {
	options := prepare.Options{Seed: c.Seed, Threads: c.threads(), MarkGaps: true, Kernels: simd.For(c.Backend), Backend: c.Backend, Notice: notice}
	pipeline, err := prepare.FitOrReuse(ctx, data.Large(), c.Pipeline, c.Preparation, options)
	if err != nil {
		return nil, err
	}
	c.Preparation = pipeline.Settings()
	return newPointSet(ctx, pipeline, data, c.threads())
}

// labelledRows returns the usable rows that have a label or a target; there is at least one.
func labelledRows(ctx context.Context, all *dataset.Dataset, c Config) (*dataset.Dataset, error) {
	matched, err := prepare.Matched(all.Large(), c.Pipeline)
	if err != nil {
		return nil, err
	}
	usable, err := prepare.Usable(ctx, matched)
	if err != nil {
		return nil, err
	}
	data := usable.Whole()
	labelled := slices.DeleteFunc(upTo(data.Len()), func(i int) bool {
		if data.TargetValues() != nil {
			return math.IsNaN(data.TargetValues()[i])
		}
		return data.Class(i) < 0
	})
	if len(labelled) == 0 {
		return nil, data.Errorf(-1, problemNoLabels)
	}
	if err := scoring.CheckClasses(data); err != nil || len(labelled) == data.Len() {
		return data, err
	}
	c.noticef("left out %d rows that have no label or target", data.Len()-len(labelled))
	return data.Subset(labelled)
}

func noticeClashes(c Config, rows *pointSet) {
	clashes := 0
	first := rows.data.Len()
	for p, members := range rows.members {
		if rows.mixed(p) {
			clashes++
			first = min(first, slices.Min(members))
		}
	}
	if clashes > 0 && rows.data.Classes() != nil {
		c.noticef("warning: equal rows have different labels at %d points, first at row %d: such a vertex starts at the mean of its labels",
			clashes, rows.data.Position(first))
	}
}

// newModel returns a support's network with one-hot weights, and resolves c.Radius.
func newModel(c *Config, rows, support *pointSet) (m *Model, err error) {
	d := description{Pipeline: rows.pipeline, Classes: rows.data.Classes(), QuantilesOf: ofDistances}
	d.Anonymous = c.Support.Map != nil && !c.Support.Map.HoldsTrainingRows()
	if c.Method == Fixed {
		d.Classes = append(slices.Clone(d.Classes), Unknown)
	}
	if size := support.size(); size*len(d.Classes) > mostWeights {
		return nil, rows.data.Errorf(-1, "%d vertices with %d classes are past the limit of %d weights: use a smaller support, such as medoids:%d",
			size, len(d.Classes), mostWeights, mostWeights/len(d.Classes))
	}
	if c.Method != Local {
		if d.Centre, err = chooseSphere(c, rows, support); err != nil {
			return nil, err
		}
	}
	d.Prior = newPrior(rows.data, c)
	d.Settings = c.saved()
	m = &Model{description: d}
	m.vertices, m.weights = newVertices(support, d.Classes)
	if c.Method == Fixed {
		m.addPolytope()
	}
	m.start(c.Backend)
	return m, nil
}

// chooseSphere resolves c.Radius, and returns the centre.
func chooseSphere(c *Config, rows, support *pointSet) ([]float64, error) {
	centre := rows.centroid()
	if c.Method == Paper && !walk.New(support.points, support.keys, simd.For(c.Backend)).Surrounds(centre) {
		centre = support.points.Mean()
	}
	reach := max(rows.reach(centre), support.reach(centre))
	if c.Radius == 0 {
		c.Radius = min(cmp.Or(1.5*reach, 1), largestFeature)
	} else if c.Radius <= reach {
		return nil, rows.data.Errorf(-1, "a sphere of radius %g does not surround the rows, which reach %.4g from their centre in scaled space: give a larger one", c.Radius, reach)
	}
	return centre, nil
}
