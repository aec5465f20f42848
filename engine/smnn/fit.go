package smnn

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/checkpoint"
	"github.com/topolearn/topolearn/engine/internal/prepare"
	"github.com/topolearn/topolearn/engine/internal/quantile"
	"github.com/topolearn/topolearn/engine/internal/scoring"
	"github.com/topolearn/topolearn/engine/smnn/internal/walk"
	"github.com/topolearn/topolearn/internal/option"
	"github.com/topolearn/topolearn/internal/parallel"
	"github.com/topolearn/topolearn/internal/simd"
)

// mostWeights is the limit on vertices times classes: 2 GiB of them.
const mostWeights = 1 << 28

const problemNoLabels = "an SMNN needs labelled rows: name the column of classes with " + option.Label

// Fit trains a network on the labelled rows. The same rows and settings give
// the same model, byte for byte, on any CPU and any number of threads.
func Fit(ctx context.Context, data *dataset.Dataset, config Config) (*Model, error) {
	return FitLarge(ctx, data.Large(), config)
}

// fit chooses the support and the settings from f.rows, and trains on data.
func (f *fitting) fit(ctx context.Context, data *dataset.Large) (*Model, error) {
	m, err := f.newModel(ctx)
	if err != nil {
		return nil, err
	}
	own := f.rows.placesIn(f.support)
	f.leaving = newLeaving(m)
	if f.Method == Local && f.Locality == nil {
		if err := f.chooseLocality(ctx, m, own); err != nil {
			return nil, err
		}
	}
	f.resolveTraining(f.rows.data.Len())
	m.description.Settings = f.saved()
	if err := f.openCheckpoint(ctx, m, data); err != nil {
		return nil, err
	}
	train := f.trainOnPoints
	if f.streams {
		train = f.trainOnStream
	}
	if err := f.keeper.Close(train(ctx, m, data, own)); err != nil {
		return nil, err
	}
	return m, nil
}

// trainOnPoints trains and scores on f.rows, which are all the rows.
func (f *fitting) trainOnPoints(ctx context.Context, m *Model, data *dataset.Large, own []int32) error {
	without, err := f.locateShared(ctx, m, data.Options().Ranks, own)
	if err != nil {
		return err
	}
	f.leaving.count(f.rows, own)
	if err := f.train(ctx, m, without, own); err != nil {
		return err
	}
	return f.measure(ctx, m, without, own)
}

// fitting is a Config on its way to being resolved, with its rows.
type fitting struct {
	Config
	threads  int
	kernels  *simd.Kernels
	pipeline *prepare.Pipeline
	// rows is the training rows, and support the points that become vertices.
	rows, support *pointSet
	leaving       leaving
	// streams says that rows is only a sample of them.
	streams bool
	// keeper is nil without checkpoints, and resumed holds the weights of one.
	keeper  *checkpoint.Keeper
	resumed []float64
}

func newFitting(ctx context.Context, data *dataset.Dataset, c Config) (*fitting, error) {
	if err := c.Validate(); err != nil {
		return nil, err
	}
	f := &fitting{Config: c, kernels: simd.For(c.Backend)}
	f.Method, f.Backend = cmp.Or(c.Method, Local), orCPU(c.Backend)
	f.threads = parallel.Threads(f.Backend)
	data, err := f.labelledRows(ctx, data)
	if err != nil {
		return nil, err
	}
	if len(data.Classes()) < 2 {
		return nil, data.Errorf(-1, "every row has the label %q: a classifier needs two classes or more", data.Classes()[0])
	}
	if f.Method == Fixed && slices.Contains(data.Classes(), Unknown) {
		return nil, data.Errorf(-1, "the fixed method keeps the label %q for the space round the data: rename that class", Unknown)
	}
	if err := f.prepare(ctx, data, f.Notice); err != nil {
		return nil, err
	}
	if c.Pipeline == nil && f.learnsColumnWeights(c.Preparation) {
		return f, f.weighColumns(ctx)
	}
	return f, nil
}

func (f *fitting) prepare(ctx context.Context, data *dataset.Dataset, notice func(string)) error {
	options := prepare.Options{Seed: f.Seed, Threads: f.threads, Notice: notice}
	pipeline, matched, err := prepare.FitOrReuse(ctx, data.Large(), f.Pipeline, f.Preparation, options)
	if err != nil {
		return err
	}
	f.pipeline = pipeline
	f.Preparation = pipeline.Settings()
	f.rows, err = newPointSet(ctx, pipeline, matched.Whole(), f.threads)
	return err
}

func (c Config) noticef(format string, args ...any) {
	if c.Notice != nil {
		c.Notice(fmt.Sprintf(format, args...))
	}
}

func (f *fitting) reportLocated(done int) {
	if f.Progress != nil {
		f.Progress(Progress{Located: done, Rows: f.rows.size()})
	}
}

// labelledRows returns the usable rows that have a label; there is at least one.
func (f *fitting) labelledRows(ctx context.Context, all *dataset.Dataset) (*dataset.Dataset, error) {
	usable, err := prepare.Usable(ctx, all.Large())
	if err != nil {
		return nil, err
	}
	data := usable.Whole()
	labelled := slices.DeleteFunc(upTo(data.Len()), func(i int) bool { return data.Class(i) < 0 })
	if len(labelled) == 0 {
		return nil, data.Errorf(-1, problemNoLabels)
	}
	if err := scoring.CheckClasses(data); err != nil || len(labelled) == data.Len() {
		return data, err
	}
	f.noticef("left out %d rows that have no label", data.Len()-len(labelled))
	return data.Subset(labelled)
}

// newModel chooses the support, and returns its network with one-hot weights.
func (f *fitting) newModel(ctx context.Context) (m *Model, err error) {
	if f.support, err = f.chooseSupport(ctx); err != nil {
		return nil, err
	}
	f.noticeClashes()
	d := description{Pipeline: f.pipeline, Classes: f.rows.data.Classes(), Training: Scores{Rows: f.rows.data.Len()}}
	d.QuantilesOf = ofDistances
	d.Anonymous = f.Support.Map != nil && !f.Support.Map.HoldsTrainingRows()
	if f.Method == Fixed {
		d.Classes, f.Epochs = append(slices.Clone(d.Classes), Unknown), NoEpochs
	}
	if size := f.support.size(); size*len(d.Classes) > mostWeights {
		return nil, f.rows.data.Errorf(-1, "%d vertices with %d classes are past the limit of %d weights: use a smaller support, such as medoids:%d",
			size, len(d.Classes), mostWeights, mostWeights/len(d.Classes))
	}
	if f.Method != Local {
		if d.Centre, err = f.chooseSphere(); err != nil {
			return nil, err
		}
	}
	d.Settings = f.saved()
	m = &Model{description: d}
	m.vertices, m.weights = newVertices(f.support, d.Classes)
	if f.Method == Fixed {
		m.addPolytope()
	}
	m.start(f.kernels)
	return m, nil
}

func (f *fitting) noticeClashes() {
	clashes, first := 0, f.rows.data.Len()
	for p, members := range f.rows.members {
		if f.rows.mixed(p) {
			clashes, first = clashes+1, min(first, slices.Min(members))
		}
	}
	if clashes > 0 {
		f.noticef("warning: equal rows have different labels at %d points, first at row %d: such a vertex starts at the mean of its labels",
			clashes, f.rows.data.Position(first))
	}
}

// chooseSphere resolves the radius, and returns the centre.
func (f *fitting) chooseSphere() ([]float64, error) {
	centre := f.rows.centroid()
	if f.Method == Paper && !walk.New(f.support.points, f.support.keys, f.kernels).Surrounds(centre) {
		centre = f.support.points.Mean()
	}
	reach := max(f.rows.reach(centre), f.support.reach(centre))
	if f.Radius == 0 {
		f.Radius = min(cmp.Or(1.5*reach, 1), largestFeature)
	} else if f.Radius <= reach {
		return nil, f.rows.data.Errorf(-1, "a sphere of radius %g does not surround the rows, which reach %.4g from their centre in scaled space: give a larger one", f.Radius, reach)
	}
	return centre, nil
}

// measure scores each training row as if it were left out, and keeps the spread
// of their distances.
func (f *fitting) measure(ctx context.Context, m *Model, without *located, own []int32) error {
	pointOf := make([]int, f.rows.data.Len())
	distances := make([]float64, f.rows.data.Len())
	for p, members := range f.rows.members {
		for place, i := range members {
			pointOf[i] = p
			distances[i] = f.leaving.distance(own[p], place, without.remoteness[p].Distance)
		}
	}
	m.quantiles = quantile.ForFresh(distances)
	predictions, err := m.predictLocated(ctx, f.Backend, f.leaving.leftOut(without, own))
	if err != nil {
		return err
	}
	m.description.Training, err = m.score(f.rows.data, func(i int) *Prediction { return &predictions[pointOf[i]] })
	return err
}
