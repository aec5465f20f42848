package stm

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/prepare"
	"github.com/topolearn/topolearn/engine/internal/wild"
	"github.com/topolearn/topolearn/internal/collective"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/parallel"
)

// sampleRows is enough for medians, principal axes and an epoch's error.
const sampleRows = 1024

// trainingRows is the training data, prepared and framed: all of it, or one
// rank's share. A row's index counts within the share, and its number within all.
type trainingRows struct {
	// table is the share. It holds no values if they are in the file.
	*table
	file *rowFile
	// classes holds the class of each row in memory, the unlabelled rows' being
	// one past the last. grouped says that sessions sum by them.
	classes []int32
	grouped bool

	// all is the caller's rows, or else directed: those that have a cosine distance.
	all, directed *dataset.Large
	ranks         dataset.Ranks
	// data has the schema, and the rows too if they are all in memory.
	data     *dataset.Dataset
	labelled int
	threads  int

	frame *frame
	// sample holds the numbers of the rows of smallest hash.
	sample []int
	// watched holds the indices of those that an epoch's error is measured on.
	watched []int
	fixed   backend.FixedPoint
}

// newTrainingRows returns rows to be closed, even with an error.
func newTrainingRows(ctx context.Context, data *dataset.Large, c Config) (*trainingRows, error) {
	r := &trainingRows{ranks: data.Options().Ranks, threads: parallel.Threads(c.Backend)}
	pipeline, err := prepare.Fit(ctx, data, c.Preparation, prepare.Options{Seed: c.Seed, Threads: r.threads, Notice: c.Notice})
	if err != nil {
		return r, err
	}
	r.frame = newFrame(pipeline, c.Metric)
	r.all = data
	if r.frame.cosine {
		r.directed, err = r.withoutZeroRows(ctx, data, c)
		r.all = r.directed
		if err != nil {
			return r, err
		}
	}
	if err := c.checkPlacing(ctx, r.all); err != nil {
		return r, err
	}
	r.data, r.sample = cmp.Or(r.all.Whole(), r.all.Outline()), exact.NewRandom(c.Seed, "sample").Sample(r.all.Len(), sampleRows)
	spread, err := r.centreOnSample(ctx)
	if err != nil {
		return r, err
	}
	r.frame.dropSmallCentre(spread)
	if err := r.store(ctx, c); err != nil {
		return r, err
	}
	if err := r.fitRange(ctx, c, spread); err != nil {
		return r, err
	}
	return r, r.watchSample()
}

func (r *trainingRows) close() {
	r.file.close()
	r.directed.Close()
}

// watchSample takes half of the sample, which keeps the error under 1% of an epoch on large data.
func (r *trainingRows) watchSample() error {
	for _, number := range r.sample[:min(len(r.sample), sampleRows/2)] {
		if index, here := r.all.Index(number); here {
			r.watched = append(r.watched, index)
		}
	}
	if r.file == nil {
		return nil
	}
	return r.file.watch(r.watched)
}

func (r *trainingRows) withoutZeroRows(ctx context.Context, data *dataset.Large, c Config) (*dataset.Large, error) {
	var refusal error
	framer := r.frame.newFramer()
	kept, err := data.Select(ctx, func(row dataset.Row) bool {
		_, ok := framer.row(row.Part, row.At)
		if ok || !refusesMissing(row.Part.Schema()) {
			return ok
		}
		if refusal == nil {
			refusal = row.Part.Errorf(row.At, problemZeroRow)
		}
		return true
	})
	if err == nil && kept.Len() < data.Len() {
		c.noticef("left out %d rows of zeros, which have no cosine distance", data.Len()-kept.Len())
	}
	return kept, cmp.Or(refusal, err)
}

// groupByClass makes each class a group, and the unlabelled rows one more.
func (r *trainingRows) groupByClass() {
	r.grouped = true
	if r.file == nil {
		r.Groups = r.classes
	}
}

// members returns the rows of each class, which must all be in memory.
func (r *trainingRows) members() [][]int {
	members := make([][]int, len(r.data.Classes()))
	for i := range r.Rows {
		if class := r.data.Class(i); class >= 0 {
			members[class] = append(members[class], i)
		}
	}
	return members
}

// spec describes a session that trains.
func (r *trainingRows) spec(units int, unitClasses []int32) backend.MapSpec {
	spec := r.searchSpec(units)
	spec.Source = r.source()
	spec.FixedPoint = r.fixed
	spec.UnitGroups = unitClasses
	if r.grouped {
		spec.Groups = len(r.data.Classes()) + 1
	}
	if r.file != nil {
		spec.HostMemory = (r.all.Options().MaxMemory + 2) / 3
	}
	return spec
}

// classMeans returns the mean row of each class, from the backend's exact sums.
func (r *trainingRows) classMeans(ctx context.Context, device backend.Backend) (means [][]float64, err error) {
	var own backend.Sums
	err = withSession(ctx, device, r.spec(1, nil), func(session backend.MapSession) (err error) {
		if err := session.SetPrototypes(make([]float32, r.columns)); err != nil {
			return err
		}
		if _, err := session.Accumulate(ctx, backend.AllUnits); err != nil {
			return err
		}
		own, err = session.Sums()
		return err
	})
	if err != nil {
		return nil, err
	}
	all, err := collective.Gather(ctx, r.ranks, own)
	width := r.fixed.Limbs * r.columns
	for class := range r.data.Classes() {
		mean := make([]float64, r.columns)
		totals := make([]int64, width)
		count := int64(0)
		for _, sums := range all {
			// With one unit, a cell is a class.
			if at, found := slices.BinarySearch(sums.Cells, class); found {
				count += sums.Counts[at]
				for j, total := range sums.Totals[at*width:][:width] {
					totals[j] += total
				}
			}
		}
		exact.ReadSums(r.fixed, mean, totals, 0)
		for j := range mean {
			mean[j] /= float64(count)
		}
		means = append(means, mean)
	}
	return means, err
}

// sampled returns the sample's rows, but for wild ones, which would pass for
// the spread and the axes of them all.
func (r *trainingRows) sampled(ctx context.Context) ([][]float64, error) {
	values, err := r.fetchValues(ctx, r.sample)
	if err != nil {
		return nil, err
	}
	rows := slices.Collect(slices.Chunk(widened(values), r.columns))
	distances := make([]float64, len(rows))
	for i, row := range rows {
		// The frame has put the rows' middle at the origin, or near it.
		distances[i] = math.Sqrt(dot(row, row))
	}
	var tame [][]float64
	for _, i := range wild.Tame(distances) {
		tame = append(tame, rows[i])
	}
	return tame, nil
}

// distinct counts the different rows, up to a limit.
func (r *trainingRows) distinct(ctx context.Context, limit int) (count int, err error) {
	seen := map[exact.Random]bool{}
	scratch := make([]float32, r.columns)
	rows := r.blank(0)
	source := r.source()
	for first := 0; first < r.Rows && len(seen) < limit; first += rows.Rows {
		if rows.Chunk, err = source.Chunk(first); err != nil {
			return 0, err
		}
		for i := 0; i < rows.Rows && len(seen) < limit; i++ {
			seen[hashRow(rows.row(scratch, i))] = true
		}
	}
	err = collective.Merge(ctx, r.ranks, seen, func(other map[exact.Random]bool) { maps.Copy(seen, other) })
	return min(limit, len(seen)), err
}

func hashRow(row []float32) (hash exact.Random) {
	for _, value := range row {
		hash = hash.Fork(int(math.Float32bits(value + 0)))
	}
	return hash
}
