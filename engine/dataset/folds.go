package dataset

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/topolearn/topolearn/internal/collective"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/option"
)

// Folds puts each row of a Large in one of several folds, for cross-validation.
type Folds struct {
	data   *Large
	count  int
	foldOf func(Row) int
}

// Folds deals the rows out by the seed, so that each fold has its share of every class,
// or of low and high targets. The rows of a group stay in one fold. The result is the
// same wherever the rows are, and is valid until l is closed.
// Dealing takes about 40 bytes a row in every process, or a few hundred for each group.
func (l *Large) Folds(ctx context.Context, count int, seed uint64) (*Folds, error) {
	if count < 2 {
		return nil, fmt.Errorf("cannot cross-validate in %d folds: give 2 or more, such as 5", count)
	}
	random := exact.NewRandom(seed, "folds")
	deal := l.dealRows
	if l.hasGroups() {
		deal = l.dealGroups
	}
	foldOf, err := deal(ctx, count, random)
	if err != nil {
		return nil, err
	}
	return &Folds{l, count, foldOf}, nil
}

// Len returns the number of folds.
func (f *Folds) Len() int { return f.count }

// Split returns the rows outside a fold, counted from 0, and those in it. Close both.
func (f *Folds) Split(ctx context.Context, fold int) (train, held *Large, err error) {
	if fold < 0 || fold >= f.count {
		return nil, nil, fmt.Errorf("there is no fold %d: folds count from 0 to %d", fold, f.count-1)
	}
	return f.data.part(ctx, func(row Row) bool { return f.foldOf(row) == fold })
}

func (l *Large) hasGroups() bool { return l.outline.Groups() != nil }

func (l *Large) dealGroups(ctx context.Context, count int, random exact.Random) (func(Row) int, error) {
	all, err := l.tallyGroups(ctx, random, count)
	if err != nil {
		return nil, err
	}
	if groups := len(all.groups); count > groups {
		return nil, l.outline.Errorf(-1, "there are %d folds but only %d groups in %q: ask for %[2]d folds or fewer, or give "+option.SplitBy+" another column", count, groups, l.outline.schema.GroupColumn)
	}
	folds := all.intoFolds(count)
	return func(row Row) int { return folds[row.group()] }, nil
}

// dealRows sorts the rows by class or target, and deals them round the folds like cards.
func (l *Large) dealRows(ctx context.Context, count int, random exact.Random) (func(Row) int, error) {
	type card struct {
		Number int
		// Answer is the class or the target. It is infinite for an unlabelled row, which comes last.
		Answer float64
	}
	own := make([]card, 0, l.ShareLen())
	err := l.eachRow(ctx, func(row Row) bool {
		own = append(own, card{row.Number, row.answer()})
		return true
	})
	if err != nil {
		return nil, err
	}
	cards, err := collective.Concat(ctx, l.options.Ranks, own)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(cards, func(a, b card) int {
		return cmp.Or(cmp.Compare(a.Answer, b.Answer), cmp.Compare(random.Hash(a.Number), random.Hash(b.Number)))
	})
	if labelled := slices.IndexFunc(cards, func(c card) bool { return math.IsInf(c.Answer, 1) }); labelled > 0 && count > labelled {
		return nil, l.outline.Errorf(-1, "there are %d folds but only %d rows with a label or a target: ask for fewer folds", count, labelled)
	}
	if count > len(cards) {
		return nil, l.outline.Errorf(-1, "there are %d folds but only %d rows: ask for fewer folds", count, len(cards))
	}
	folds := make([]int32, len(cards))
	var order []int
	for at, c := range cards {
		// Targets seldom tie, so without a new order for each round the seed would change
		// nothing, and the last fold would always have the highest.
		if at == 0 || at%count == 0 && l.outline.TargetValues() != nil {
			order = random.Fork(at).Sample(count, count)
		}
		folds[c.Number] = int32(order[at%count])
	}
	return func(row Row) int { return int(folds[row.Number]) }, nil
}

func (r Row) answer() float64 {
	if targets := r.Part.numbers.Targets; targets != nil && !math.IsNaN(targets[r.At]) {
		return targets[r.At]
	}
	if class := r.Part.Class(r.At); class >= 0 {
		return float64(class)
	}
	return math.Inf(1)
}
