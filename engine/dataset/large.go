package dataset

import (
	"context"
	"iter"
	"slices"
	"sort"

	"github.com/topolearn/topolearn/engine/internal/spelling"
)

// Ranks is the processes that train one model together. All make the same
// calls in the same order. Package mpi provides them.
type Ranks interface {
	// Rank is this process's number, from 0 up to Size.
	Rank() int
	Size() int
	// Gather returns every rank's message, in order of rank. The next call may
	// overwrite them.
	Gather(ctx context.Context, own []byte) ([][]byte, error)
	// Sum takes len(own) values for each rank in turn, and writes in own the
	// totals of those that all the ranks had for this one.
	Sum(ctx context.Context, own, values []int64) error
}

// Large is a data set that one process's memory need not hold. Each rank has a
// share of the rows, in memory or in a temporary file, and what is computed from
// them depends on neither. A row's index counts within the share, and its number
// within the whole, in the same order.
//
// To train, give it to a FitLarge. To use the model, go through [Large.Parts]:
// [Large.Number] says which row of the whole each answer belongs to.
//
// With Ranks, every rank must call each method that takes a context.
type Large struct {
	options LargeOptions
	outline *Dataset
	rows    int
	share   store
	spans   []span
	// borrowed says that another Large owns the share.
	borrowed bool
	watcher  func(done, rows int)
	// view, if set, gives the parts.
	view *view
	// expands says that parts of sparse rows are sized as if they were dense.
	expands bool
}

// span is some rows of the share that follow each other in the whole.
type span struct{ Index, Number, Rows int }

// Large returns the dataset as a Large in memory, which needs no closing.
func (d *Dataset) Large() *Large {
	return &Large{
		outline: d.withoutRows(d.Bytes() != nil), rows: d.rows,
		share: store{rows: d.rows, held: []*Dataset{d}}, spans: []span{{Rows: d.rows}},
	}
}

func (d *Dataset) withoutRows(bytes bool) *Dataset {
	outline := &Dataset{schema: d.schema, file: d.file, ignored: d.ignored, gaps: d.gaps, values: cells[float64](nil)}
	outline.numbers = d.numbers.each(func([]float64) []float64 { return []float64{} })
	if bytes {
		outline.values = cells[uint8]{}
	} else if d.IsSparse() {
		outline.values = noSparseValues(len(d.schema.Columns))
	}
	for _, column := range d.anchorValues {
		outline.anchorValues = append(outline.anchorValues, NumberColumn{Name: column.Name})
	}
	return outline
}

// Len returns the number of rows on all ranks together.
func (l *Large) Len() int { return l.rows }

// ShareLen returns the number of rows that this rank has.
func (l *Large) ShareLen() int { return l.share.rows }

// Options returns the limit and the ranks that the rows were loaded with.
func (l *Large) Options() LargeOptions { return l.options }

// Outline returns a dataset with no rows, which has the schema and the classes of
// them all. Its Bytes is not nil if every part, on every rank, holds bytes, and
// IsSparse is true if every part is sparse.
func (l *Large) Outline() *Dataset { return l.outline }

// Whole returns all the rows if this process has them in memory, and otherwise nil.
func (l *Large) Whole() *Dataset {
	if l.options.Ranks != nil || l.share.file != nil {
		return nil
	}
	return l.share.held[0]
}

// Parts gives this rank's rows in order, under the Outline's schema, so that a
// part's Classes are those of all the rows. A part is valid until the next. An
// error ends the sequence.
func (l *Large) Parts() iter.Seq2[*Dataset, error] {
	if l.view != nil {
		return l.view.parts()
	}
	return func(yield func(*Dataset, error) bool) {
		done := 0
		for part, err := range l.share.parts() {
			if err == nil && l.Whole() == nil {
				part, err = part.conform(l.outline.schema)
			}
			if err != nil {
				yield(nil, err)
				return
			}
			for rows := range l.cut(part) {
				if !yield(rows, nil) {
					return
				}
				done += rows.rows
				if l.watcher != nil {
					l.watcher(done, l.share.rows)
				}
			}
		}
	}
}

// cut makes a part into those that are handed out.
func (l *Large) cut(part *Dataset) iter.Seq[*Dataset] {
	// Preparing a row gives each category a value of its own.
	width := part.schema.Width()
	if l.expands && l.share.partBytes > 0 {
		return part.Blocks(denseRowsWithin(l.share.partBytes, width))
	}
	return part.parts(l.share.partBytes, width)
}

// Watch has progress told, after each of Parts, how many of this rank's rows have gone by.
// Preparing and scoring are such passes. Rows that are then selected from these are watched too.
func (l *Large) Watch(progress func(done, rows int)) { l.watcher = progress }

// SetMaxMemory sets the limit on training, as if the rows had been loaded under it. They stay where they are.
func (l *Large) SetMaxMemory(bytes int64) {
	l.options.MaxMemory = bytes
	l.share.partBytes = min(l.partBytes(), largestPart)
}

// conform gives a part the categories and the classes of the whole.
func (d *Dataset) conform(schema Schema) (*Dataset, error) {
	part, err := d.Match(schema)
	if err != nil {
		return nil, err
	}
	classes := make([]int32, len(part.schema.Classes))
	for class, name := range part.schema.Classes {
		inWhole, _ := slices.BinarySearchFunc(schema.Classes, name, spelling.Compare)
		classes[class] = int32(inWhole)
	}
	part.schema, part.labels = schema, append([]int32(nil), part.labels...)
	for i, class := range part.labels {
		if class >= 0 {
			part.labels[i] = classes[class]
		}
	}
	return part, nil
}

// Number returns the number of the row at an index of this rank's share.
func (l *Large) Number(index int) int {
	s := l.spanAt(index)
	return s.Number + index - s.Index
}

// spanAt finds the span that holds an index. Most shares have only one.
func (l *Large) spanAt(index int) span {
	if index < l.spans[0].Rows {
		return l.spans[0]
	}
	return l.spans[sort.Search(len(l.spans), func(k int) bool { return l.spans[k].Index+l.spans[k].Rows > index })]
}

// Index returns where this rank has the row of some number, if it has it.
func (l *Large) Index(number int) (index int, here bool) {
	k := sort.Search(len(l.spans), func(k int) bool { return l.spans[k].Number+l.spans[k].Rows > number })
	if k == len(l.spans) || number < l.spans[k].Number {
		return 0, false
	}
	return l.spans[k].Index + number - l.spans[k].Number, true
}

// Close removes the temporary file, if there is one.
func (l *Large) Close() {
	if l != nil && !l.borrowed {
		l.share.file.Close()
	}
}
