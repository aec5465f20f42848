package stm

import (
	"github.com/topolearn/topolearn/engine/internal/weights"
	"github.com/topolearn/topolearn/internal/exact"
)

// batches returns the rows of each step of an epoch.
func (l *lessons) batches(steps int, random exact.Random) [][]int {
	// Both of these pairs hold the anchored rows first, and then the free ones.
	inBatch := [2]int{l.anchoredInBatch, l.BatchSize - l.anchoredInBatch}
	batches := make([][]int, steps)
	for kind, members := range [2][]int{l.anchored, l.free} {
		for at, i := range l.draw(members, steps*inBatch[kind], random.Fork(kind)) {
			step := at / inBatch[kind]
			batches[step] = append(batches[step], i)
		}
	}
	return batches
}

// draw returns count rows from among the members, in random order. It samples systematically,
// so the number of times that a row comes is within 1 of its share of the weights.
func (l *lessons) draw(members []int, count int, random exact.Random) []int {
	total := 0.0
	for _, i := range members {
		total += weights.Of(l.rows.Data, i)
	}
	drawn := make([]int, 0, count)
	due := random.Uniform(0)
	for at, member := range random.Fork(1).Sample(len(members), len(members)) {
		due += float64(count) * weights.Of(l.rows.Data, members[member]) / total
		// The last row makes up for any rounding.
		for len(drawn) < count && (len(drawn) < int(due) || at == len(members)-1) {
			drawn = append(drawn, members[member])
		}
	}
	shuffled := random.Fork(2).Sample(count, count)
	for at, from := range shuffled {
		shuffled[at] = drawn[from]
	}
	return shuffled
}
