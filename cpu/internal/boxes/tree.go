// Package boxes sorts rows of a few columns into the leaves of a k-d tree, and
// lists for each leaf the units that can win a row in its bounding box: the
// filtering of Kanungo and others (2002).
package boxes

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/topolearn/topolearn/internal/parallel"
)

const (
	// MostColumns is where boxes stop ruling units out.
	MostColumns = 6
	rowsPerLeaf = 64
	mostLevels  = 15
	// samplePerLeaf rows decide each split.
	samplePerLeaf = 4
)

type point [MostColumns]float64

// box is empty while its low corner is above its high one.
type box struct{ low, high point }

type split struct {
	column uint8
	at     float32
}

// Tree is a complete binary tree: the root is node 1, and node n has the
// children 2n and 2n+1.
type Tree struct {
	columns, levels int
	splits          []split
	boxes           []box
	// leafOf holds each row's node, and rowsIn the rows of each.
	leafOf []uint16
	rowsIn []int
	// candidates holds the ascending units of each leaf; none stands for all.
	candidates [][]int32
	all        []int32
	// sole holds each leaf's candidate if it has only one, and otherwise -1.
	sole []int32
	// paths holds each worker's lists on its way down to a leaf.
	paths [][mostLevels + 1][]int32
	units []point
}

func levelsFor(rows int) int { return min(mostLevels, bits.Len(uint(rows/rowsPerLeaf))) }

// SampleRows is the size of sample that suits a number of rows.
func SampleRows(rows int) int { return samplePerLeaf << levelsFor(rows) }

// New chooses the splits of a tree for so many rows by a sample of them.
func New(sample []float32, columns, rows int) *Tree {
	levels := levelsFor(rows)
	t := &Tree{
		columns: columns, levels: levels, splits: make([]split, 1<<levels), leafOf: make([]uint16, 0, rows),
		boxes: slices.Repeat([]box{emptyBox()}, 2<<levels), rowsIn: make([]int, 2<<levels), candidates: make([][]int32, 2<<levels),
	}
	t.sole = make([]int32, len(t.candidates))
	t.divide(1, slices.AppendSeq(make([][]float32, 0, len(sample)/columns), slices.Chunk(sample, columns)))
	return t
}

func emptyBox() (b box) {
	for j := range b.low {
		b.low[j], b.high[j] = math.Inf(1), math.Inf(-1)
	}
	return b
}

func (b *box) include(row []float32) {
	for j, narrow := range row {
		value := float64(narrow)
		if value < b.low[j] {
			b.low[j] = value
		}
		if value > b.high[j] {
			b.high[j] = value
		}
	}
}

// divide splits a node's sample at the mean of its widest column.
func (t *Tree) divide(node int, sample [][]float32) {
	if node >= len(t.splits) || len(sample) == 0 {
		return
	}
	bounds := emptyBox()
	widest := 0
	total := 0.0
	for _, row := range sample {
		bounds.include(row)
	}
	for j := range t.columns {
		if bounds.high[j]-bounds.low[j] > bounds.high[widest]-bounds.low[widest] {
			widest = j
		}
	}
	for _, row := range sample {
		total += float64(row[widest])
	}
	t.splits[node] = split{uint8(widest), float32(total / float64(len(sample)))}
	left := 0
	for i, row := range sample {
		if row[widest] <= t.splits[node].at {
			sample[left], sample[i] = row, sample[left]
			left++
		}
	}
	t.divide(2*node, sample[:left])
	t.divide(2*node+1, sample[left:])
}

// Add takes the next rows.
func (t *Tree) Add(ctx context.Context, threads int, rows []float32) error {
	const rowsPerTask = 512
	count := len(rows) / t.columns
	t.leafOf = t.leafOf[:len(t.leafOf)+count]
	leaves := t.leafOf[len(t.leafOf)-count:]
	err := parallel.Blocks(ctx, threads, count, rowsPerTask, func(_, first, end int) {
		t.descend(leaves[first:end], rows[first*t.columns:end*t.columns])
	})
	if err != nil {
		return err
	}
	for i, leaf := range leaves {
		t.boxes[leaf].include(rows[i*t.columns:][:t.columns])
		t.rowsIn[leaf]++
	}
	if len(t.leafOf) == cap(t.leafOf) {
		t.encloseChildren()
	}
	return nil
}

// descend takes all the rows down a level at a time, so that their steps overlap.
func (t *Tree) descend(nodes []uint16, rows []float32) {
	for i := range nodes {
		nodes[i] = 1
	}
	for range t.levels {
		for i, node := range nodes {
			var right uint16
			if s := t.splits[node]; rows[i*t.columns+int(s.column)] > s.at {
				right = 1
			}
			nodes[i] = 2*node + right
		}
	}
}

func (t *Tree) encloseChildren() {
	for node := len(t.splits) - 1; node > 0; node-- {
		left, right := &t.boxes[2*node], &t.boxes[2*node+1]
		for j := range t.columns {
			t.boxes[node].low[j], t.boxes[node].high[j] = min(left.low[j], right.low[j]), max(left.high[j], right.high[j])
		}
		t.rowsIn[node] = t.rowsIn[2*node] + t.rowsIn[2*node+1]
	}
}
