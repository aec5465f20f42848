package rows

import (
	"cmp"
	"context"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/internal/collective"
)

const (
	// stateBytes is about what training in memory keeps for a row, besides its values.
	stateBytes = 64
	// threadChunkBytes, for each thread, is a chunk that stays in the caches.
	threadChunkBytes = 4 << 20
	// searchedRows is how many rows of a file are assigned at a time.
	searchedRows = 1 << 17
)

// trainingBytes is about what training keeps in memory for a table's rows.
func (t *Table) trainingBytes() int64 { return int64(t.Len()) * int64(t.rowBytes()+stateBytes) }

// store prepares this rank's rows. It keeps them in memory if they take up to a
// third of it, or if training needs them there, and otherwise in a file.
func (s *Set) store(ctx context.Context, spread []float64) (err error) {
	s.file.close()
	s.file = nil
	s.classes = nil
	s.counts = nil
	s.Labelled = 0
	s.unprepared = false
	s.extremes = newExtremes(s.Width())
	share := s.emptyTable(s.Device, s.All.Outline())
	share.chunk.Rows = s.All.ShareLen()
	s.share = share
	switch limit := s.All.Options().MaxMemory; {
	case s.Sparse:
		if err := s.storeSparse(ctx); err != nil {
			return err
		}
		return s.poolFindings(ctx)
	case limit > 0 && share.trainingBytes() > limit/3 && s.options.NeedsMemory == "":
		chunkRows := max(1, int(min(limit/8, int64(s.Threads)*threadChunkBytes))/(share.rowBytes()+4))
		s.file, err = newFile(share, chunkRows, s.Weighted)
	case s.All.Whole() != nil && share.offsets != nil:
		share.chunk.Bytes = s.Data.Bytes()
	case s.All.Whole() != nil && s.Data.Floats() != nil && s.keepsFloats() && !s.All.MayLack():
		share.chunk.Floats = s.Data.Floats()
	case s.putsOff(spread):
		s.unprepared = true
		s.addClasses(s.Data)
		s.addCounts(s.Data)
		return nil
	default:
		share.resize(share.Len())
	}
	if err != nil {
		return err
	}
	first := 0
	scratch := share.blank(0)
	for part, err := range s.All.Parts() {
		if err == nil {
			err = s.storePart(ctx, part, first, scratch)
		}
		if err != nil {
			return err
		}
		first += part.Len()
	}
	return s.poolFindings(ctx)
}

// poolFindings takes in what the other ranks found as they stored their rows.
func (s *Set) poolFindings(ctx context.Context) error {
	type seen struct {
		Labelled int
		Extremes extremes
	}
	return collective.Merge(ctx, s.ranks, seen{s.Labelled, s.extremes}, func(other seen) {
		s.Labelled += other.Labelled
		s.extremes.widen(other.Extremes)
	})
}

func (s *Set) storePart(ctx context.Context, part *dataset.Dataset, first int, scratch *Table) error {
	t := scratch
	if s.file == nil {
		t = s.share.between(first, first+part.Len())
	} else {
		t.resize(part.Len())
		s.classes = s.classes[:0]
		s.counts = s.counts[:0]
	}
	switch {
	case len(t.chunk.Floats) > 0 && len(part.Floats()) > 0 && &t.chunk.Floats[0] == &part.Floats()[0]:
		if err := t.findExtremes(ctx, s.extremes); err != nil {
			return err
		}
	case t.offsets == nil:
		if _, _, err := s.fill(ctx, t, part, s.extremes); err != nil {
			return err
		}
	case s.file == nil && part.Len() == s.share.Len():
		// With a single part, its buffer is never reused, so it need not be copied.
		s.share.chunk.Bytes = part.Bytes()
	default:
		copy(t.chunk.Bytes, part.Bytes())
	}
	s.addClasses(part)
	s.addCounts(part)
	if s.file == nil {
		return nil
	}
	return s.file.append(t, s.classes, s.counts)
}

func (s *Set) addClasses(part *dataset.Dataset) {
	unlabelled := len(s.Data.Classes())
	if unlabelled == 0 && s.file == nil {
		return
	}
	s.classes = slices.Grow(s.classes, part.Len())
	for i := range part.Len() {
		class := part.Class(i)
		if class < 0 {
			class = unlabelled
		} else {
			s.Labelled++
		}
		s.classes = append(s.classes, int32(class))
	}
}

// source gives this rank's rows, with each one's class as its group.
func (s *Set) source(ctx context.Context) backend.Source {
	switch {
	case s.file != nil:
		return s.file
	case s.unprepared:
		return wholeWhenAsked{ctx, s}
	}
	return s.resident()
}

// sourceForOnePass is source, but prepares no more rows at a time than it must.
func (s *Set) sourceForOnePass(ctx context.Context) backend.Source {
	if s.unprepared {
		return &chunkByChunk{ctx: ctx, set: s, buffer: s.share.blank(0)}
	}
	return s.source(ctx)
}

func (s *Set) resident() backend.Source {
	all := s.share.chunk
	all.Groups = s.classes
	all.Weights = s.counts
	return backend.Resident{All: all}
}

// eachChunk goes through this rank's rows, until visit returns false or ctx ends.
func (s *Set) eachChunk(ctx context.Context, visit func(t *Table, classes []int32) bool) (err error) {
	t := s.share.blank(0)
	source := s.sourceForOnePass(ctx)
	for first := 0; first < s.share.Len() && ctx.Err() == nil; first += t.Len() {
		if t.chunk, err = source.Chunk(first); err != nil {
			return err
		}
		if !visit(t, t.chunk.Groups) {
			break
		}
	}
	return ctx.Err()
}

// rowRange is some consecutive rows of a rank, without their values.
type rowRange struct {
	first, rows int
	// Each of these is empty if the rows have none.
	classes, counts []int32
}

// eachRange goes through this rank's rows, in ranges that memory can keep something for.
func (s *Set) eachRange(visit func(rowRange) error) (err error) {
	if s.file == nil {
		return visit(rowRange{0, s.share.Len(), s.classes, s.counts})
	}
	var r rowRange
	for ; r.first < s.share.Len() && err == nil; r.first += searchedRows {
		r.rows = min(searchedRows, s.share.Len()-r.first)
		if s.Data.Classes() != nil {
			if r.classes, err = readNumbers(s.file.classes, r.classes, r.first, r.rows); err != nil {
				return err
			}
		}
		if r.counts, err = readNumbers(s.file.counts, r.counts, r.first, r.rows); err != nil {
			return err
		}
		err = visit(r)
	}
	return err
}

// Fetch returns a copy of the rows of some numbers, in that order.
func (s *Set) Fetch(ctx context.Context, numbers []int) (*Table, error) {
	type sent struct {
		Positions []int
		Values    []byte
	}
	if s.unprepared || s.Sparse {
		return s.fetchUnprepared(ctx, numbers)
	}
	var own sent
	fetched := s.share.blank(len(numbers))
	size := fetched.rowBytes()
	for at, number := range numbers {
		index, here := s.All.Index(number)
		if !here {
			continue
		}
		row := fetched.memoryOf(at)
		if s.file == nil {
			copy(row, s.share.memoryOf(index))
		} else if err := cmp.Or(s.file.values.Read(row, int64(index)*int64(size)), ctx.Err()); err != nil {
			return nil, err
		}
		if s.ranks != nil {
			own.Positions = append(own.Positions, at)
			own.Values = append(own.Values, row...)
		}
	}
	return fetched, collective.Merge(ctx, s.ranks, own, func(other sent) {
		for k, at := range other.Positions {
			copy(fetched.memoryOf(at), other.Values[k*size:])
		}
	})
}

// FetchValues is Fetch for rows that are wanted one after another.
func (s *Set) FetchValues(ctx context.Context, numbers []int) ([]float32, error) {
	fetched, err := s.Fetch(ctx, numbers)
	if err != nil {
		return nil, err
	}
	return fetched.Values(), nil
}
