package stm

import (
	"cmp"
	"context"
	"math"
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

// store frames this rank's rows, and keeps them in memory if they take up to a
// third of it or must, and otherwise in a file.
func (r *trainingRows) store(ctx context.Context, c Config) (err error) {
	r.file.close()
	r.table = r.frame.emptyTable(r.all.Outline().Bytes() != nil)
	r.file = nil
	r.classes = nil
	r.labelled = 0
	r.Rows = r.all.ShareLen()
	switch limit := r.all.Options().MaxMemory; {
	case limit > 0 && int64(r.Rows)*int64(r.rowBytes()+stateBytes) > limit/3 && c.needsMemory(r.data) == "":
		chunkRows := max(1, int(min(limit/8, int64(r.threads)*threadChunkBytes))/(r.rowBytes()+4))
		r.file, err = newRowFile(r.table, r.threads, chunkRows)
	case r.all.Whole() != nil && r.offsets != nil:
		r.Bytes = r.data.Bytes()
	case r.all.Whole() != nil && r.data.Floats() != nil && r.frame.keepsFloats():
		r.Floats = r.data.Floats()
	default:
		r.resize(r.Rows)
	}
	if err != nil {
		return err
	}
	first, scratch := 0, r.blank(0)
	for part, err := range r.all.Parts() {
		if err == nil {
			err = r.storePart(ctx, part, first, scratch)
		}
		if err != nil {
			return err
		}
		first += part.Len()
	}
	return r.agreeOnStored(ctx)
}

func (r *trainingRows) storePart(ctx context.Context, part *dataset.Dataset, first int, scratch *table) error {
	rows := scratch
	if r.file == nil {
		rows = r.between(first, first+part.Len())
	} else {
		rows.resize(part.Len())
		r.classes = r.classes[:0]
	}
	switch {
	case r.offsets == nil:
		if err := r.frame.fill(ctx, rows, part, r.threads); err != nil {
			return err
		}
		r.widen(rows.extremes)
	case r.file == nil && part.Len() == r.Rows:
		// No later part takes the place of an only one.
		r.Bytes = part.Bytes()
	default:
		copy(rows.Bytes, part.Bytes())
	}
	if classes := len(r.data.Classes()); classes > 0 || r.file != nil {
		r.classes = slices.Grow(r.classes, part.Len())
		for i := range part.Len() {
			// The unlabelled rows come after the last class.
			class := part.Class(i)
			r.labelled++
			if class < 0 {
				class, r.labelled = classes, r.labelled-1
			}
			r.classes = append(r.classes, int32(class))
		}
	}
	if r.file == nil {
		return nil
	}
	return r.file.append(rows, r.classes)
}

func (r *trainingRows) agreeOnStored(ctx context.Context) error {
	type stored struct {
		Labelled int
		Extremes extremes
	}
	return collective.Merge(ctx, r.ranks, stored{r.labelled, r.extremes}, func(other stored) {
		r.labelled += other.Labelled
		r.widen(other.Extremes)
	})
}

// source gives this rank's rows, in groups once groupByClass has been called.
func (r *trainingRows) source() backend.Source {
	switch {
	case r.file == nil:
		return backend.Resident{All: r.Chunk}
	case r.grouped:
		return r.file
	}
	return ungrouped{r.file}
}

// eachBlock goes through this rank's rows in blocks that memory can keep
// something for, with their classes; nil if there are none.
func (r *trainingRows) eachBlock(visit func(first, rows int, classes []int32) error) (err error) {
	if r.file == nil {
		return visit(0, r.Rows, r.classes)
	}
	var classes []int32
	for first := 0; first < r.Rows && err == nil; first += searchedRows {
		rows := min(searchedRows, r.Rows-first)
		if r.data.Classes() != nil {
			if classes, err = r.file.readClasses(classes, first, rows); err != nil {
				return err
			}
		}
		err = visit(first, rows, classes)
	}
	return err
}

// eachAssigned is eachBlock with the rows' winners and distances.
func (r *trainingRows) eachAssigned(ctx context.Context, session backend.MapSession, visit func(first int, found backend.Search, classes []int32)) error {
	return r.eachBlock(func(first, rows int, classes []int32) error {
		found := newSearch(rows)
		if rows < r.Rows {
			found.Rows = countTo(rows)
			for at := range found.Rows {
				found.Rows[at] += first
			}
		}
		err := session.Assign(ctx, found)
		if err == nil {
			visit(first, found, classes)
		}
		return err
	})
}

// fetch gives every rank the rows of some numbers, in that order.
func (r *trainingRows) fetch(ctx context.Context, numbers []int) (*table, error) {
	type sent struct {
		Places []int
		Values []byte
	}
	var own sent
	fetched, size := r.blank(len(numbers)), r.rowBytes()
	for at, number := range numbers {
		index, here := r.all.Index(number)
		if !here {
			continue
		}
		row := fetched.memory()[at*size:][:size]
		if r.file == nil {
			copy(row, r.memory()[index*size:])
		} else if err := cmp.Or(r.file.values.Read(row, int64(index)*int64(size)), ctx.Err()); err != nil {
			return nil, err
		}
		if r.ranks != nil {
			own.Places, own.Values = append(own.Places, at), append(own.Values, row...)
		}
	}
	return fetched, collective.Merge(ctx, r.ranks, own, func(other sent) {
		for k, at := range other.Places {
			copy(fetched.memory()[at*size:][:size], other.Values[k*size:])
		}
	})
}

// fetchValues is fetch for rows that are wanted one after another.
func (r *trainingRows) fetchValues(ctx context.Context, numbers []int) ([]float32, error) {
	rows, err := r.fetch(ctx, numbers)
	if err != nil {
		return nil, err
	}
	return rows.gather(countTo(rows.Rows)), nil
}

// extremes is each column's largest and smallest size other than 0, before the
// gain and the narrowing.
type extremes struct{ Largest, Smallest []float64 }

func newExtremes(columns int) extremes {
	return extremes{make([]float64, columns), slices.Repeat([]float64{math.Inf(1)}, columns)}
}

func (e extremes) widen(other extremes) {
	for j := range e.Largest {
		e.Largest[j], e.Smallest[j] = max(e.Largest[j], other.Largest[j]), min(e.Smallest[j], other.Smallest[j])
	}
}
