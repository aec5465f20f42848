package dataset

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/topolearn/topolearn/engine/internal/spelling"
	"github.com/topolearn/topolearn/internal/collective"
)

// Row is one row of a Large: row At of Part, with its Number in the whole.
type Row struct {
	Part       *Dataset
	At, Number int
}

// eachRow calls visit for this rank's rows, in order, until it returns false.
func (l *Large) eachRow(ctx context.Context, visit func(Row) bool) error {
	index := 0
	for part, err := range l.Parts() {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		for at := range part.rows {
			if !visit(Row{part, at, l.Number(index + at)}) {
				return nil
			}
		}
		index += part.rows
	}
	return nil
}

// Select returns the rows that keep accepts, numbered afresh; keep may see a row
// twice. Close the result before l, which it may share its rows with.
func (l *Large) Select(ctx context.Context, keep func(Row) bool) (*Large, error) {
	return l.take(ctx, l, func(row Row) int {
		if keep(row) {
			return 1
		}
		return 0
	})
}

// Repeat is Select for so many copies of each row, side by side. They have no weights.
func (l *Large) Repeat(ctx context.Context, copies func(Row) int) (*Large, error) {
	return l.take(ctx, l.changed((*Dataset).withoutWeights), copies)
}

// take copies rows in the form of like, which is l with or without its weights.
func (l *Large) take(ctx context.Context, like *Large, copies func(Row) int) (*Large, error) {
	allOnce := true
	if err := l.eachRow(ctx, func(row Row) bool { allOnce = copies(row) == 1; return allOnce }); err != nil {
		return nil, err
	}
	if differs, err := collective.Any(ctx, l.options.Ranks, !allOnce); err != nil || !differs {
		return like.borrow(), err
	}
	selected := newLoader(l.options)
	selected.watcher = l.watcher
	selected.expands = l.expands
	selected.outline = like.outline.withoutRows(false)
	selected.schema = l.outline.schema
	selected.bytes = l.outline.Bytes() != nil
	// The rows stay where they were: in memory, or in a file.
	selected.share.room = 0
	if l.share.file != nil {
		selected.share.room = 1
	}
	return selected.finish(ctx, selected.copyFrom(ctx, l, copies))
}

func (l *Large) borrow() *Large {
	same := *l
	same.borrowed = true
	return &same
}

func (l *loader) copyFrom(ctx context.Context, from *Large, copies func(Row) int) error {
	classes, index := map[string]bool{}, 0
	for part, err := range from.Parts() {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		var rows []int
		for at := range part.rows {
			r := from.spanAt(index + at)
			for range copies(Row{part, at, r.Number + index + at - r.Index}) {
				if len(l.spans) == 0 || l.spans[len(l.spans)-1].Number != r.Number {
					l.spans = append(l.spans, span{Index: l.share.rows + len(rows), Number: r.Number})
				}
				l.spans[len(l.spans)-1].Rows++
				rows = append(rows, at)
			}
		}
		index += part.rows
		if rows == nil {
			continue
		}
		kept, err := part.Subset(rows)
		if err != nil {
			return err
		}
		if l.outline.RowWeights() == nil {
			kept = kept.withoutWeights()
		}
		for _, name := range kept.Classes() {
			classes[name] = true
		}
		if err := l.share.add(kept); err != nil {
			return err
		}
	}
	if err := collective.Merge(ctx, l.options.Ranks, classes, func(other map[string]bool) { maps.Copy(classes, other) }); err != nil {
		return err
	}
	l.schema.Classes = spelling.Sorted(maps.Keys(classes))
	return l.renumber(ctx)
}

// renumber closes the gaps between all the ranks' spans.
func (l *loader) renumber(ctx context.Context) error {
	all, err := collective.Concat(ctx, l.options.Ranks, l.spans)
	if err != nil {
		return err
	}
	slices.SortFunc(all, func(a, b span) int { return cmp.Compare(a.Number, b.Number) })
	next := 0
	for _, r := range all {
		if next < len(l.spans) && l.spans[next].Number == r.Number {
			l.spans[next].Number = l.rows
			next++
		}
		l.rows += r.Rows
	}
	if l.rows == 0 {
		return l.outline.Errorf(-1, problemNoRowsLeft)
	}
	return nil
}

// Fetch gives every rank a copy of the rows of some numbers, in that order.
func (l *Large) Fetch(ctx context.Context, numbers []int) (*Dataset, error) {
	if whole := l.Whole(); whole != nil {
		return whole.Subset(numbers)
	}
	own, err := l.pick(ctx, slices.Compact(slices.Sorted(slices.Values(numbers))))
	if err != nil {
		return nil, err
	}
	all, err := collective.Concat(ctx, l.options.Ranks, own)
	if err != nil {
		return nil, err
	}
	parts, indices := make([]*Dataset, len(all)), map[int]int{}
	for k, p := range all {
		parts[k] = p.rows
		if p.rows == nil {
			parts[k] = p.Packed.unpack(nil)
			copy(parts[k].valueBytes(), p.Values)
		}
		for _, number := range p.Numbers {
			indices[number] = len(indices)
		}
	}
	order := make([]int, len(numbers))
	for at, number := range numbers {
		var found bool
		order[at], found = indices[number]
		if !found {
			return nil, l.outline.Errorf(-1, "there is no row %d: rows count from 0 to %d", number, l.rows-1)
		}
	}
	joined, err := Join(l.outline.schema, parts...)
	if err != nil || len(order) == len(indices) && slices.IsSorted(order) {
		return joined, err
	}
	return joined.Subset(order)
}

// picked is some rows of one part, in a form that can travel.
type picked struct {
	Numbers []int
	Packed  packed
	Values  []byte
	rows    *Dataset
}

// pick copies those of some rows, in ascending order, that this rank has.
func (l *Large) pick(ctx context.Context, numbers []int) (own []picked, err error) {
	first := 0
	for part, err := range l.Parts() {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		var p picked
		var rows []int
		for last := l.Number(first + part.rows - 1); len(numbers) > 0 && numbers[0] <= last; numbers = numbers[1:] {
			if index, here := l.Index(numbers[0]); here {
				p.Numbers, rows = append(p.Numbers, numbers[0]), append(rows, index-first)
			}
		}
		first += part.rows
		if rows == nil {
			continue
		}
		if p.rows, err = part.Subset(rows); err != nil {
			return nil, err
		}
		p.Packed, p.Values = p.rows.pack(), p.rows.valueBytes()
		own = append(own, p)
	}
	return own, nil
}
