package rows

import (
	"context"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/collective"
	"github.com/topolearn/topolearn/internal/exact"
)

// Session is a backend's session on a Set. Its Update takes in the rows of all the
// ranks; its Assign sees this rank's alone.
type Session struct {
	backend.MapSession
	set   *Set
	units int
	// watched is a search of the watched rows. watchedIsCurrent says that it was by the present prototypes.
	watched          *backend.Search
	watchedIsCurrent bool
	// rangeRoom is the memory that searchRange puts its results in.
	rangeRoom backend.Search
}

// Open takes a spec's Units, UnitGroups, Passes, HostSteps and Spreads, and fills in
// the rest. If the units have groups, those are classes, and rows are summed by class.
func (s *Set) Open(ctx context.Context, spec backend.MapSpec) (*Session, error) {
	spec.Source = s.source(ctx)
	spec.OnePass = s.sourceForOnePass(ctx)
	spec.Groups = len(s.Data.Classes()) + 1
	if spec.UnitGroups == nil {
		spec.Source = ungrouped{spec.Source}
		spec.OnePass = ungrouped{spec.OnePass}
		spec.Groups = 1
	}
	spec.Rows = s.share.Len()
	spec.Columns = s.Width()
	spec.ByteOffsets = s.share.offsets
	spec.FixedPoint = s.fixed
	spec.Measure = s.share.measure
	spec.Weighted = s.Weighted
	spec.Sparse = s.Sparse
	spec.LastingChunks = s.file == nil
	switch limit := s.All.Options().MaxMemory; {
	case s.file != nil:
		spec.HostMemory = (limit + 2) / 3
	case limit > 0:
		// The rows as they were read may take a third, and the rest is left for parts and sums.
		spec.CacheMemory = max(1, limit/2-s.share.trainingBytes())
	}
	if !s.supports(spec) && s.options.Notice != nil {
		s.options.Notice(spec.NoticeOfCPU(s.Backend.Name()))
	}
	open := s.openMap
	if s.ranks != nil {
		open = s.openPooled
	}
	session, err := open(ctx, spec)
	if err != nil {
		return nil, err
	}
	return &Session{MapSession: session, set: s, units: spec.Units}, nil
}

// ungrouped puts all of a source's rows in group 0.
type ungrouped struct{ backend.Source }

func (u ungrouped) Chunk(first int) (backend.Chunk, error) {
	chunk, err := u.Source.Chunk(first)
	chunk.Groups = nil
	return chunk, err
}

// Current returns a copy of the prototypes.
func (s *Session) Current() ([]float32, error) {
	prototypes := make([]float32, s.units*s.set.Width())
	return prototypes, s.Prototypes(prototypes)
}

// Update is the backend's batch step, with the prototypes kept where the metric
// needs them. One that cannot be kept there does not move.
func (s *Session) Update(ctx context.Context, operator backend.Operator) (step backend.Step, err error) {
	s.watchedIsCurrent = false
	if !s.set.Metric.constrains() {
		return s.update(ctx, operator)
	}
	before, err := s.Current()
	if err != nil {
		return step, err
	}
	if step, err = s.update(ctx, operator); err != nil {
		return step, err
	}
	after, err := s.Current()
	if err != nil {
		return step, err
	}
	width := s.set.Width()
	for first := 0; first < len(after); first += width {
		if prototype := after[first:][:width]; !Constrain(s.set.Metric, prototype) {
			copy(prototype, before[first:])
		}
	}
	step.Shifts = s.Shifts(before, after)
	return step, s.SetPrototypes(after)
}

// update reports the rows' own weights, not their counts.
func (s *Session) update(ctx context.Context, operator backend.Operator) (backend.Step, error) {
	step, err := s.MapSession.Update(ctx, operator)
	for unit, count := range step.Weights {
		step.Weights[unit] = s.set.Weight(count)
	}
	return step, err
}

// Shifts returns the squared distance that each prototype has moved.
func (s *Session) Shifts(before, after []float32) []float64 {
	width := s.set.Width()
	shifts := make([]float64, s.units)
	for unit := range shifts {
		shifts[unit] = s.set.Kernels.Distance(before[unit*width:][:width], after[unit*width:])
	}
	return shifts
}

// SampleError returns the quantization error on a fixed sample of the rows.
func (s *Session) SampleError(ctx context.Context) (float64, error) {
	search := s.watchedSearch()
	if !s.watchedIsCurrent && search.Rows != nil {
		if err := s.Assign(ctx, *search); err != nil {
			return 0, err
		}
	}
	total := make([]exact.Sum, 1)
	for _, squared := range search.Distances {
		total[0].Add(s.set.Distance(squared))
	}
	err := collective.AddSums(ctx, s.set.ranks, total)
	return total[0].Mean(), err
}
