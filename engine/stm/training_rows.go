package stm

import (
	"context"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/parallel"
	"github.com/topolearn/topolearn/internal/prepare"
)

// sampleRows is enough for medians, principal axes and an epoch's error.
const sampleRows = 1024

// trainingRows is the training data, prepared and framed.
type trainingRows struct {
	*table
	data  *dataset.Dataset
	frame *frame
	// sample holds the rows of smallest hash.
	sample []int
	fixed  backend.FixedPoint
}

func newTrainingRows(ctx context.Context, data *dataset.Dataset, c Config) (*trainingRows, error) {
	threads := parallel.Threads(c.Backend)
	pipeline, err := prepare.Fit(ctx, data, c.Preparation, prepare.Options{Seed: c.Seed, Threads: threads, Notice: c.Notice})
	if err != nil {
		return nil, err
	}
	r := &trainingRows{data: data, frame: newFrame(pipeline, c.Metric)}
	if r.frame.cosine {
		if err := r.dropZeroRows(c); err != nil {
			return nil, err
		}
	}
	r.sample = exact.NewRandom(c.Seed, "sample").Sample(r.data.Len(), sampleRows)
	spread, err := r.centreOnSample(ctx, threads)
	if err != nil {
		return nil, err
	}
	if r.table, err = r.frame.newTable(ctx, r.data, threads); err != nil {
		return nil, err
	}
	if r.offsets != nil {
		// Whole numbers sum exactly at any scale, so this is the floats' result too.
		r.fixed = backend.FixedPoint{Scales: slices.Repeat([]float64{1}, r.columns), Limbs: 1, Bits: 8}
		return r, nil
	}
	if largest := slices.Max(r.largest); largest > 0x1p120 || largest > 0 && largest < 0x1p-100 {
		_, exponent := math.Frexp(largest)
		r.frame.gain, r.table = math.Ldexp(1, min(50-exponent, 1000)), nil
		if r.table, err = r.frame.newTable(ctx, r.data, threads); err != nil {
			return nil, err
		}
	}
	r.chooseFixedPoint(spread)
	return r, nil
}

func (r *trainingRows) dropZeroRows(c Config) (err error) {
	framer := r.frame.newFramer()
	var kept []int
	for i := range r.data.Len() {
		if _, ok := framer.row(r.data, i); ok {
			kept = append(kept, i)
		} else if refusesMissing(r.data.Schema()) {
			return r.data.Errorf(i, problemZeroRow)
		}
	}
	if dropped := r.data.Len() - len(kept); dropped > 0 {
		c.noticef("left out %d rows of zeros, which have no cosine distance", dropped)
		r.data, err = r.data.Subset(kept)
	}
	return err
}

// centreOnSample sets the frame's centre, and returns each column's typical
// distance from it: the median of those that are not 0.
func (r *trainingRows) centreOnSample(ctx context.Context, threads int) ([]float64, error) {
	framer, size := r.frame.newFramer(), len(r.sample)
	byColumn, spread := make([]float64, r.frame.width()*size), make([]float64, r.frame.width())
	for at, i := range r.sample {
		values, _ := framer.row(r.data, i)
		for j, value := range values {
			byColumn[j*size+at] = value
		}
	}
	return spread, parallel.Blocks(ctx, threads, len(spread), 1, func(_, j, _ int) {
		column := byColumn[j*size:][:size]
		if !r.frame.cosine {
			// Adding 0 turns -0 into 0, so that neither depends on how the sort left them.
			r.frame.centre[j] = lowerMedian(column) + 0
		}
		for at, value := range column {
			column[at] = math.Abs(value - r.frame.centre[j])
		}
		if sizes := slices.DeleteFunc(column, func(size float64) bool { return size == 0 }); len(sizes) > 0 {
			spread[j] = lowerMedian(sizes)
		}
	})
}

func lowerMedian(values []float64) float64 {
	slices.Sort(values)
	return values[(len(values)-1)/2]
}

func (r *trainingRows) chooseFixedPoint(spread []float64) {
	stored := func(size float64) float64 { return float64(float32(size * r.frame.gain)) }
	largest := make([]float64, r.columns)
	for j := range largest {
		if spread[j] == 0 && r.largest[j] > 0 {
			// The column is too sparse for the sample to have seen it vary.
			spread[j] = r.smallest[j]
		}
		largest[j], spread[j] = stored(r.largest[j]), stored(spread[j])
	}
	r.fixed = exact.NewFixedPoint(r.Rows, largest, spread)
}

// groupByClass makes each class a group, and the unlabelled rows one more.
func (r *trainingRows) groupByClass() {
	r.Groups = make([]int32, r.Rows)
	for i := range r.Groups {
		class := r.data.Class(i)
		if class < 0 {
			class = len(r.data.Classes())
		}
		r.Groups[i] = int32(class)
	}
}

// members returns the rows of each class.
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
func (r *trainingRows) spec(units int, unitClasses []int32, chunkRows int) backend.MapSpec {
	spec := r.searchSpec(units)
	spec.Source, spec.FixedPoint, spec.UnitGroups = backend.Resident{All: r.Chunk, ChunkRows: chunkRows}, r.fixed, unitClasses
	if r.Groups != nil {
		spec.Groups = len(r.data.Classes()) + 1
	}
	return spec
}

// classMeans returns the mean row of each class, from the backend's exact sums.
func (r *trainingRows) classMeans(ctx context.Context, device backend.Backend) (means [][]float64, err error) {
	err = withSession(ctx, device, r.spec(1, nil, 0), func(session backend.MapSession) error {
		if err := session.SetPrototypes(make([]float32, r.columns)); err != nil {
			return err
		}
		if _, err := session.Accumulate(ctx, backend.AllUnits); err != nil {
			return err
		}
		sums, err := session.Sums()
		if err != nil {
			return err
		}
		// Every class has rows, so with one unit the first cells are the classes.
		for class := range r.data.Classes() {
			mean := make([]float64, r.columns)
			exact.ReadSums(r.fixed, mean, sums.Totals[class*r.fixed.Limbs*r.columns:], 0)
			for j := range mean {
				mean[j] /= float64(sums.Counts[class])
			}
			means = append(means, mean)
		}
		return nil
	})
	return means, err
}

// sampled returns the sample's rows.
func (r *trainingRows) sampled() [][]float64 {
	return slices.Collect(slices.Chunk(widened(r.gather(r.sample)), r.columns))
}

// distinct counts the different rows, up to a limit.
func (r *trainingRows) distinct(limit int) int {
	seen, scratch := map[exact.Random]bool{}, make([]float32, r.columns)
	for i := 0; i < r.Rows && len(seen) < limit; i++ {
		seen[hashRow(r.row(scratch, i))] = true
	}
	return len(seen)
}

func hashRow(row []float32) (hash exact.Random) {
	for _, value := range row {
		hash = hash.Fork(int(math.Float32bits(value + 0)))
	}
	return hash
}
