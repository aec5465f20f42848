package dataset

import (
	"cmp"
	"context"
	"maps"
	"math"
	"math/bits"
	"slices"

	"github.com/topolearn/topolearn/internal/collective"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/option"
)

// targetStrata is the most bands that groups are sorted into by their targets.
const targetStrata = 10

// group is the rows that a split must not part. Its fields travel between ranks.
type group struct {
	Key float64
	// Strata counts the rows of each class, or band of targets. Unlabelled rows are stratum 0.
	Strata map[int]int
	// Low and High bound the targets. Unlike a mean, they do not depend on the order of the rows.
	Low, High float64
}

func (g *group) size() (rows int) {
	for _, count := range g.Strata {
		rows += count
	}
	return rows
}

// strata lists those that the group has rows in, in order, so that sums over them are repeatable.
func (g *group) strata() []int { return slices.Sorted(maps.Keys(g.Strata)) }

// grouping is all the groups of a Large, in the order that a seed gives them.
type grouping struct {
	groups []*group
	// totals counts the rows of each stratum.
	totals map[int]int
}

func (r Row) group() float64 { return r.Part.numbers.Groups[r.At] }

// tallyGroups counts the groups on all ranks. There are at least two.
func (l *Large) tallyGroups(ctx context.Context, random exact.Random, sides int) (grouping, error) {
	byKey := map[float64]*group{}
	find := func(key float64) *group {
		if byKey[key] == nil {
			byKey[key] = &group{Key: key, Strata: map[int]int{}, Low: math.Inf(1), High: math.Inf(-1)}
		}
		return byKey[key]
	}
	err := l.eachRow(ctx, func(row Row) bool {
		g := find(row.group())
		stratum := row.stratum()
		if targets := row.Part.numbers.Targets; targets != nil && !math.IsNaN(targets[row.At]) {
			stratum = 1
			g.Low = min(g.Low, targets[row.At])
			g.High = max(g.High, targets[row.At])
		}
		g.Strata[stratum]++
		return true
	})
	if err != nil {
		return grouping{}, err
	}
	err = collective.Merge(ctx, l.options.Ranks, slices.Collect(maps.Values(byKey)), func(others []*group) {
		for _, other := range others {
			g := find(other.Key)
			g.Low = min(g.Low, other.Low)
			g.High = max(g.High, other.High)
			for stratum, count := range other.Strata {
				g.Strata[stratum] += count
			}
		}
	})
	if err != nil {
		return grouping{}, err
	}
	if len(byKey) < 2 {
		return grouping{}, l.outline.Errorf(-1, "every row has the same value in %q, so there is only one group: give "+option.SplitBy+" a column that tells groups of rows apart", l.outline.schema.GroupColumn)
	}
	sorted := slices.SortedFunc(maps.Values(byKey), func(a, b *group) int { return cmp.Compare(a.Key, b.Key) })
	all := grouping{groups: gather(sorted, random.Sample(len(sorted), len(sorted)), 1), totals: map[int]int{}}
	all.bandTargets(sides)
	for _, g := range all.groups {
		for stratum, count := range g.Strata {
			all.totals[stratum] += count
		}
	}
	return all, nil
}

// bandTargets makes strata of groups with like targets, each with a group for every side of the split.
func (all grouping) bandTargets(sides int) {
	ranked := slices.DeleteFunc(slices.Clone(all.groups), func(g *group) bool { return g.Low > g.High })
	slices.SortStableFunc(ranked, func(a, b *group) int { return cmp.Compare(a.Low+a.High, b.Low+b.High) })
	bands := min(max(len(ranked)/sides, 1), targetStrata)
	for rank, g := range ranked {
		rows := g.Strata[1]
		delete(g.Strata, 1)
		g.Strata[1+rank*bands/len(ranked)] = rows
	}
}

// intoFolds gives each group to the fold that has least of its strata. Large groups
// go first, so that the small ones can even the folds out.
func (all grouping) intoFolds(count int) map[float64]int {
	groups := slices.Clone(all.groups)
	// Groups of about one size keep the seed's order.
	slices.SortStableFunc(groups, func(a, b *group) int { return bits.Len(uint(b.size())) - bits.Len(uint(a.size())) })
	type cell struct{ fold, stratum int }
	have := map[cell]int{}
	sizes := make([]int, count)
	folds := map[float64]int{}
	for _, g := range groups {
		strata := g.strata()
		best := 0
		least := math.Inf(1)
		for fold := range count {
			overlap := 0.0
			for _, stratum := range strata {
				total := float64(all.totals[stratum])
				overlap += float64(float64(g.Strata[stratum]) / total * (float64(have[cell{fold, stratum}]) / total))
			}
			if overlap < least || overlap == least && sizes[fold] < sizes[best] {
				best = fold
				least = overlap
			}
		}
		folds[g.Key] = best
		for stratum, rows := range g.Strata {
			have[cell{best, stratum}] += rows
			sizes[best] += rows
		}
	}
	return folds
}

// holdOut takes each group in turn if that brings the held rows nearer to the fraction
// of every stratum. It never takes the last rows of a stratum.
func (all grouping) holdOut(fraction float64) map[float64]bool {
	held := map[float64]bool{}
	have := map[int]int{}
	// If every group is too large, the one that overshoots least is taken.
	var nearest *group
	least := math.Inf(1)
	for _, g := range all.groups {
		change := 0.0
		for _, stratum := range g.strata() {
			rows, total := g.Strata[stratum], all.totals[stratum]
			if have[stratum]+rows == total && stratum > 0 {
				change = math.Inf(1)
			}
			// This is the change in the squared excess, over the stratum's size.
			excess := float64(have[stratum]) - float64(fraction*float64(total))
			change += float64(float64(rows) / float64(total) * (excess + excess + float64(rows)))
		}
		if change < 0 && len(held) < len(all.groups)-1 {
			held[g.Key] = true
			for stratum, rows := range g.Strata {
				have[stratum] += rows
			}
		} else if change < least {
			nearest = g
			least = change
		}
	}
	if len(held) == 0 && nearest != nil {
		held[nearest.Key] = true
	}
	return held
}

// splitGroups is Split for rows that have groups.
func (l *Large) splitGroups(ctx context.Context, fraction float64, seed uint64) (train, holdout *Large, err error) {
	if err := checkFraction(fraction); err != nil {
		return nil, nil, err
	}
	all, err := l.tallyGroups(ctx, holdoutRandom(seed), int(min(math.Ceil(1/min(fraction, 1-fraction)), math.MaxInt32)))
	if err != nil {
		return nil, nil, err
	}
	held := all.holdOut(fraction)
	if len(held) == 0 {
		return nil, nil, l.outline.Errorf(-1, "each group of %q has all the rows of some class, so none can be held out: give "+option.SplitBy+" a column with several groups to a class", l.outline.schema.GroupColumn)
	}
	return l.part(ctx, func(row Row) bool { return held[row.group()] })
}
