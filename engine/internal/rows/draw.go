package rows

import (
	"context"
	"slices"

	"github.com/topolearn/topolearn/internal/collective"
	"github.com/topolearn/topolearn/internal/exact"
)

// Draw returns so many random rows, one after another.
func (s *Set) Draw(ctx context.Context, count int, random exact.Random) ([]float32, error) {
	return s.FetchValues(ctx, draw(s.Len(), count, random))
}

// draw returns count of the numbers below n, repeating them only once all are taken.
func draw(n, count int, random exact.Random) []int {
	drawn := random.Sample(n, count)
	for at := len(drawn); at < count; at++ {
		drawn = append(drawn, drawn[at-n])
	}
	return drawn
}

// DrawByClass is Draw for a row of each of the classes listed.
func (s *Set) DrawByClass(ctx context.Context, classes []int32, random exact.Random) ([]float32, error) {
	above, sizes, err := s.countClasses(ctx)
	if err != nil {
		return nil, err
	}
	// A pick puts the nth row of a class at a position of the result.
	type pick struct{ nth, position int }
	picks := make([][]pick, len(sizes))
	for position, class := range classes {
		picks[class] = append(picks[class], pick{position: position})
	}
	for class, own := range picks {
		for k, nth := range draw(sizes[class], len(own), random.Fork(class)) {
			own[k].nth = nth
		}
		slices.SortFunc(own, func(a, b pick) int { return a.nth - b.nth })
	}
	numbers := make([]int, len(classes))
	var seen []int
	err = s.eachClass(ctx, func(number, class int, startsPart bool) {
		if startsPart {
			seen = above[number]
		}
		for ; len(picks[class]) > 0 && picks[class][0].nth <= seen[class]; picks[class] = picks[class][1:] {
			if next := picks[class][0]; next.nth == seen[class] {
				numbers[next.position] = number
			}
		}
		seen[class]++
	})
	if err != nil {
		return nil, err
	}
	// One rank found each row, and the others left 0.
	if err := collective.Add(ctx, s.ranks, numbers); err != nil {
		return nil, err
	}
	return s.FetchValues(ctx, numbers)
}

// countClasses counts the rows of each class, and then the unlabelled ones: in all,
// and above each part of consecutive rows that a rank has, by its first row's number.
func (s *Set) countClasses(ctx context.Context) (above map[int][]int, sizes []int, err error) {
	type part struct {
		Number int
		Counts []int
	}
	var own []part
	sizes = make([]int, len(s.Data.Classes())+1)
	err = s.eachClass(ctx, func(number, class int, startsPart bool) {
		if startsPart {
			own = append(own, part{number, make([]int, len(sizes))})
		}
		own[len(own)-1].Counts[class]++
	})
	if err != nil {
		return nil, nil, err
	}
	all, err := collective.Concat(ctx, s.ranks, own)
	slices.SortFunc(all, func(a, b part) int { return a.Number - b.Number })
	above = map[int][]int{}
	for _, p := range all {
		above[p.Number] = slices.Clone(sizes)
		for class, count := range p.Counts {
			sizes[class] += count
		}
	}
	return above, sizes, err
}

func (s *Set) eachClass(ctx context.Context, visit func(number, class int, startsPart bool)) error {
	next := -1
	return s.eachRange(func(r rowRange) error {
		for at, class := range r.classes {
			number := s.All.Number(r.first + at)
			visit(number, int(class), number != next)
			next = number + 1
		}
		return ctx.Err()
	})
}
