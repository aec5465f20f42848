package rows

import (
	"context"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/prepare"
	"github.com/topolearn/topolearn/engine/internal/wild"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/option"
)

// fitSpace fits the pipeline, unless one is given, and settles whether sparse rows stay so.
func (s *Set) fitSpace(ctx context.Context, options prepare.Options) error {
	o := s.options
	mostlyZeros, err := prepare.AreMostlyZeros(ctx, s.All)
	if err != nil {
		return err
	}
	var pipeline *prepare.Pipeline
	switch {
	case o.Pipeline != nil:
		pipeline, err = prepare.FitOrReuse(ctx, s.All, o.Pipeline, o.Preparation, options)
	case mostlyZeros && prepare.CanKeepZeros(o.Preparation, s.All.Outline().Schema()):
		pipeline, err = prepare.FitSparse(ctx, s.All, o.Preparation, options)
	default:
		err = s.All.CheckExpansion("this preparation", "give "+option.Scale+" none, and no categories, layers or components")
		if err == nil {
			pipeline, err = prepare.Fit(ctx, s.All.Expanded(), o.Preparation, options)
		}
	}
	if err != nil {
		return err
	}
	s.Space = NewSpace(pipeline, o.Metric)
	staysSparse := mostlyZeros && o.NeedsMemory == ""
	if o.Space != nil {
		staysSparse = o.Space.Sparse
	}
	if staysSparse && s.KeepSparse() {
		return nil
	}
	s.All = s.All.Expanded()
	switch {
	case o.NeedsMemory != "":
		return s.All.CheckExpansion(o.NeedsMemory, "train a batch k-means, SOM or STM")
	case o.Metric.manhattan:
		return s.All.CheckExpansion("Manhattan distance", "use Euclidean or cosine distance")
	}
	return s.All.CheckExpansion("a map that was trained on dense rows", "train it again on sparse ones")
}

// sparseSpread is what centreOnSample finds, for a space that is never centred. A sample
// lacks most columns, so all get the size of its median value.
func (s *Set) sparseSpread(ctx context.Context) ([]float64, error) {
	sample, err := s.All.Fetch(ctx, s.sample)
	if err != nil {
		return nil, err
	}
	mapper := s.newSparseMapper()
	var sizes []float64
	for i := range sample.Len() {
		_, values, _ := mapper.values(sample, i)
		for _, value := range values {
			sizes = append(sizes, math.Abs(value))
		}
	}
	if sizes == nil {
		return make([]float64, s.Width()), nil
	}
	return slices.Repeat([]float64{lowerMedian(sizes)}, s.Width()), nil
}

// storeSparse is the part of store that depends on the rows' form.
func (s *Set) storeSparse(ctx context.Context) error {
	density, err := s.All.Density(ctx)
	if err != nil {
		return err
	}
	share := s.share
	// A value has an index, and a row has a start.
	rowBytes := 8 + int(8*density*float64(s.Width()))
	if limit := s.All.Options().MaxMemory; limit > 0 && int64(share.Len())*int64(rowBytes+stateBytes) > limit/3 {
		// Threads meet at the end of each chunk, and large maps pass through the caches once for each.
		const threadBytes = 4 * threadChunkBytes
		chunkRows := max(1, int(min(limit/8, int64(s.Threads)*threadBytes))/rowBytes)
		if s.file, err = newFile(share, chunkRows, s.Weighted); err != nil {
			return err
		}
	}
	if whole := s.All.Whole(); whole != nil && s.file == nil {
		return s.storeSparsePart(ctx, whole)
	}
	share.chunk.Sparse = backend.SparseRows{}.Emptied()
	for part, err := range s.All.Parts() {
		if err == nil {
			err = s.storeSparsePart(ctx, part)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Set) storeSparsePart(ctx context.Context, part *dataset.Dataset) error {
	t := s.share.blank(0)
	if _, _, err := s.fillSparse(ctx, t, part, s.extremes); err != nil {
		return err
	}
	if s.file != nil {
		s.classes = s.classes[:0]
		s.counts = s.counts[:0]
	}
	s.addClasses(part)
	s.addCounts(part)
	switch {
	case s.file != nil:
		return s.file.append(t, s.classes, s.counts)
	case t.Len() == s.share.Len():
		s.share.chunk = t.chunk
	default:
		for i := range t.Len() {
			s.share.chunk.Sparse.Append(t.chunk.Sparse.Row(i))
		}
	}
	return nil
}

// SparseSample is Sample for a sparse space. It is larger, since a row says little of most columns.
func (s *Set) SparseSample(ctx context.Context) (backend.SparseRows, error) {
	const size = 4 * sampleRows
	tame := backend.SparseRows{}.Emptied()
	numbers, err := s.drawSample(ctx, size)
	if err != nil {
		return tame, err
	}
	sample, err := s.Fetch(ctx, numbers)
	if err != nil {
		return tame, err
	}
	lengths := make([]float64, sample.Len())
	for i := range lengths {
		_, values := sample.chunk.Sparse.Row(i)
		lengths[i] = math.Sqrt(exact.SquaredLength(values))
	}
	for _, i := range wild.Tame(lengths) {
		tame.Append(sample.chunk.Sparse.Row(i))
	}
	return tame, nil
}

// addRow adds a multiple of row i to some sums.
func (t *Table) addRow(fixed backend.FixedPoint, sums []int64, scratch []float32, i int, count int64) {
	if !t.sparse {
		t.Kernels.AddRow(fixed, sums, t.Row(scratch, i), count)
		return
	}
	indices, values := t.chunk.Sparse.Row(i)
	exact.AddSparseRow(fixed, sums, indices, values, float64(count))
}

// hashRow is the same for equal rows of tables that have one form.
func (t *Table) hashRow(scratch []float32, i int) (hash exact.Random) {
	if !t.sparse {
		return Hash(t.Row(scratch, i))
	}
	indices, values := t.chunk.Sparse.Row(i)
	for k, value := range values {
		if value != 0 {
			hash = hash.Fork(int(indices[k])).Fork(int(math.Float32bits(value)))
		}
	}
	return hash
}
