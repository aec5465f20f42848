package stm

import (
	"context"
	"slices"

	"github.com/topolearn/topolearn/internal/collective"
	"github.com/topolearn/topolearn/internal/exact"
)

// stretch is some rows of one rank that follow each other, from a row's Number on.
type stretch struct {
	Number int
	// Counts holds its rows of each class, and then its unlabelled ones.
	Counts []int
}

// randomClassStart starts each unit at a random row of its class.
func (f *fitting) randomClassStart(ctx context.Context, random exact.Random) ([]float32, error) {
	above, sizes, err := f.rows.countClasses(ctx)
	if err != nil {
		return nil, err
	}
	// A member is a row's class, and its place among all the rows of that class.
	type member struct{ class, place int }
	units, unitsAt := make([][]int, len(sizes)), map[member][]int{}
	for unit, class := range f.unitClasses {
		units[class] = append(units[class], unit)
	}
	places := make([][]int, len(sizes))
	for class := range units {
		places[class] = draw(sizes[class], len(units[class]), random.Fork(class))
		for at, place := range places[class] {
			unitsAt[member{class, place}] = append(unitsAt[member{class, place}], units[class][at])
		}
		slices.Sort(places[class])
	}
	numbers := make([]int, f.Units)
	var seen []int
	err = f.rows.eachClass(ctx, func(number, class int, startsStretch bool) {
		if startsStretch {
			seen = above[number]
		}
		for ; len(places[class]) > 0 && places[class][0] <= seen[class]; places[class] = places[class][1:] {
			for _, unit := range unitsAt[member{class, seen[class]}] {
				numbers[unit] = number
			}
		}
		seen[class]++
	})
	if err == nil {
		// One rank found each row, and the others left 0.
		err = collective.Add(ctx, f.rows.ranks, numbers)
	}
	if err != nil {
		return nil, err
	}
	return f.rows.fetchValues(ctx, numbers)
}

// countClasses returns the rows of each class above each stretch, by its number, and in all.
func (r *trainingRows) countClasses(ctx context.Context) (above map[int][]int, sizes []int, err error) {
	var own []stretch
	above, sizes = map[int][]int{}, make([]int, len(r.data.Classes())+1)
	err = r.eachClass(ctx, func(number, class int, startsStretch bool) {
		if startsStretch {
			own = append(own, stretch{number, make([]int, len(sizes))})
		}
		own[len(own)-1].Counts[class]++
	})
	if err != nil {
		return nil, nil, err
	}
	all, err := collective.Concat(ctx, r.ranks, own)
	slices.SortFunc(all, func(a, b stretch) int { return a.Number - b.Number })
	for _, s := range all {
		above[s.Number] = slices.Clone(sizes)
		for class, count := range s.Counts {
			sizes[class] += count
		}
	}
	return above, sizes, err
}

func (r *trainingRows) eachClass(ctx context.Context, visit func(number, class int, startsStretch bool)) error {
	next := -1
	return r.eachBlock(func(first, _ int, classes []int32) error {
		for at, class := range classes {
			number := r.all.Number(first + at)
			visit(number, int(class), number != next)
			next = number + 1
		}
		return ctx.Err()
	})
}
