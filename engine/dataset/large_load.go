package dataset

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/topolearn/topolearn/engine/internal/spelling"
	"github.com/topolearn/topolearn/internal/collective"
)

// Source reads a data set in parts. Package read provides it, and defines the methods.
type Source interface {
	Parts(bytes int) iter.Seq2[*Dataset, error]
	Len() (rows int, ok bool)
	Range(first, end, bytes int) iter.Seq2[*Dataset, error]
	Schema() Schema
}

// LargeOptions says where a data set's rows may be. The zero value holds them
// all in this process's memory.
type LargeOptions struct {
	// MaxMemory is the bytes that this process may use to hold the rows and train
	// on them; 0 is no limit. Rows that take over a third of it go to a file in
	// the system's temporary folder.
	MaxMemory int64
	// NoFile makes such rows an error, ErrTooLarge.
	NoFile bool
	// Ranks, if set, share the rows.
	Ranks Ranks
}

// ErrTooLarge says that rows which must be in memory do not fit it.
var ErrTooLarge = errors.New("the rows take over a third of the memory allowed")

// largestPart caps the parts that training works through, and those that every
// rank reads before it keeps its share of them.
const largestPart = 32 << 20

// LoadLarge reads a source once. Each rank reads only its own rows if the source
// knows its length, and otherwise keeps a slice of every part. Close the result.
func LoadLarge(ctx context.Context, source Source, options LargeOptions) (*Large, error) {
	if options.Ranks != nil && options.Ranks.Size() == 1 {
		options.Ranks = nil
	}
	if rows, ranged := rangedRows(source, options.Ranks); ranged {
		l := newLoader(options)
		agreed, err := l.readRange(ctx, source, rows)
		if err != nil || agreed {
			return l.finish(ctx, err)
		}
		l.Close()
	}
	l := newLoader(options)
	return l.finish(ctx, l.readAll(ctx, source))
}

func rangedRows(source Source, ranks Ranks) (int, bool) {
	if ranks == nil {
		return 0, false
	}
	rows, known := source.Len()
	return rows, known && rows >= ranks.Size()
}

// loader is a Large that is still taking in its parts.
type loader struct {
	*Large
	schema Schema
	// bytes says that every part so far has held bytes.
	bytes bool
}

func newLoader(options LargeOptions) *loader {
	l := &loader{Large: &Large{options: options}, bytes: true}
	l.share = store{room: (options.MaxMemory + 2) / 3, partBytes: min(l.partBytes(), largestPart)}
	return l
}

func (l *Large) partBytes() int { return int((l.options.MaxMemory + 7) / 8) }

// note takes in what a part says of the whole, whether or not it is kept.
func (l *loader) note(part *Dataset) {
	if l.outline == nil {
		l.outline = part.withoutRows(false)
	} else if part.file != l.outline.file {
		l.outline.file = ""
	}
	l.outline.gaps = l.outline.gaps || part.gaps
	l.bytes = l.bytes && part.Bytes() != nil
	if !part.IsSparse() {
		l.outline.values = cells[float64](nil)
	}
}

// keep adds rows to the share, the first of which has the given number.
func (l *loader) keep(part *Dataset, number int) error {
	if l.options.NoFile && l.share.room > 0 && l.share.used+part.size() > l.share.room {
		return ErrTooLarge
	}
	if last := len(l.spans) - 1; last >= 0 && l.spans[last].Number+l.spans[last].Rows == number {
		l.spans[last].Rows += part.rows
	} else {
		l.spans = append(l.spans, span{l.share.rows, number, part.rows})
	}
	return l.share.add(part)
}

func (l *loader) readAll(ctx context.Context, source Source) error {
	partBytes := l.partBytes()
	rank := 0
	size := 1
	if ranks := l.options.Ranks; ranks != nil {
		// The ranks must cut the same parts.
		if partBytes == 0 || partBytes > largestPart {
			partBytes = largestPart
		}
		wishes, err := collective.Gather(ctx, ranks, partBytes)
		if err != nil {
			return err
		}
		partBytes = slices.Min(wishes)
		rank = ranks.Rank()
		size = ranks.Size()
	}
	for part, err := range source.Parts(partBytes) {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		l.note(part)
		// The ranks take turns at the remainder, or parts of one row would all go to one rank.
		turn := (rank + l.rows) % size
		if first, end := part.rows*turn/size, part.rows*(turn+1)/size; first < end {
			own, err := part.copyBetween(first, end)
			if err != nil {
				return err
			}
			if err := l.keep(own, l.rows+first); err != nil {
				return err
			}
		}
		l.rows += part.rows
	}
	l.schema = source.Schema()
	return nil
}

// copyBetween copies some rows, so that the memory of the others can be freed.
func (d *Dataset) copyBetween(first, end int) (*Dataset, error) {
	if end-first == d.rows {
		return d, nil
	}
	rows := make([]int, end-first)
	for at := range rows {
		rows[at] = first + at
	}
	return d.Subset(rows)
}

// readRange reads only this rank's share. It reports false if the whole must be read
// after all: to number the categories, to find a label's commonest spelling, or to
// see whether a column is empty throughout, and so is left out.
func (l *loader) readRange(ctx context.Context, source Source, rows int) (agreed bool, err error) {
	inDoubt, err := l.keepRange(ctx, source, rows)
	if err != nil {
		return false, err
	}
	inDoubt, err = collective.Any(ctx, l.options.Ranks, inDoubt)
	if err != nil || inDoubt {
		return false, err
	}
	schemas, err := collective.Gather(ctx, l.options.Ranks, source.Schema())
	if err != nil {
		return false, err
	}
	var classes []string
	for _, schema := range schemas {
		classes = append(classes, schema.Classes...)
	}
	l.rows, l.schema = rows, schemas[0]
	l.schema.Classes = slices.Compact(spelling.Sorted(slices.Values(classes)))
	spelt := spelling.NewVocabulary()
	oneSpelling := l.schema.ExactLabels || slices.Equal(spelt.Unify(slices.Clone(l.schema.Classes), func([]string) {}), l.schema.Classes)
	return oneSpelling && !l.schema.hasCategories(), nil
}

// keepRange stops in doubt at a column that is empty, or at a fault in a column, which may be such a one.
func (l *loader) keepRange(ctx context.Context, source Source, rows int) (inDoubt bool, err error) {
	ranks := l.options.Ranks
	first, end := rows*ranks.Rank()/ranks.Size(), rows*(ranks.Rank()+1)/ranks.Size()
	for part, err := range source.Range(first, end, l.partBytes()) {
		if fault, isFault := errors.AsType[*Error](err); isFault && fault.Column > 0 {
			return true, nil
		}
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return false, err
		}
		if part.hasEmptyColumn() {
			return true, nil
		}
		l.note(part)
		if err := l.keep(part, first+l.share.rows); err != nil {
			return false, err
		}
	}
	return false, nil
}

// finish makes a share in memory one dataset, and checks that the ranks read alike.
func (l *loader) finish(ctx context.Context, err error) (*Large, error) {
	if err == nil && l.outline == nil {
		err = errors.New(problemNoRows)
	}
	if err == nil && len(l.share.held) > 1 {
		var joined *Dataset
		joined, err = Join(l.schema, l.share.held...)
		l.share.held = []*Dataset{joined}
	}
	if err == nil && len(l.share.held) == 1 {
		// Categories are merged and pooled only once all the rows are counted.
		l.share.held[0], err = l.share.held[0].Match(l.schema)
	}
	if err == nil {
		err = l.agree(ctx)
	}
	if err != nil {
		l.Close()
		return nil, err
	}
	l.outline.schema = l.schema
	l.outline = cmp.Or(l.Whole(), l.outline).withoutRows(l.bytes)
	return l.Large, nil
}

func (l *loader) agree(ctx context.Context) error {
	type sight struct {
		Rows           int
		Names, Classes []string
		Bytes, Gaps    bool
		Sparse         bool
	}
	own := sight{l.rows, l.schema.Names(), l.schema.Classes, l.bytes && !l.schema.hasCategories(), l.outline.gaps, l.outline.IsSparse()}
	sights, err := collective.Gather(ctx, l.options.Ranks, own)
	for rank, other := range sights {
		if other.Rows != own.Rows || !slices.Equal(other.Names, own.Names) || !slices.Equal(other.Classes, own.Classes) {
			return l.outline.Errorf(-1, "rank %d found other rows, columns or classes than rank %d: give every machine the same files", rank, l.options.Ranks.Rank())
		}
		l.bytes = l.bytes && other.Bytes
		if !other.Sparse {
			l.outline.values = cells[float64](nil)
		}
		l.outline.gaps = l.outline.gaps || other.Gaps
	}
	return err
}
