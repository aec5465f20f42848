package nearest

import (
	"math"
	"slices"
)

const leafSize = 12

// Narrow reports whether, in so few dimensions, a search of many points can
// pass over most of them.
func Narrow(width int) bool { return width < 12 }

// treeIsFaster compares the tree with a scan of every point on vector kernels.
// Both find the same points.
func treeIsFaster(points, width int) bool { return Narrow(width) && points > 600<<width }

// tree is a k-d tree with no pointers: node n has the children 2n+1 and 2n+2,
// which take the first and second half of its range of order.
type tree struct {
	order  []int32
	splits []split
	// boxes holds each node's lowest corner and then its highest.
	boxes rows
}

type split struct {
	axis  int
	value float64
}

func newTree(points rows) *tree {
	nodes := 1
	for size := points.Len(); size > leafSize; size = (size + 1) / 2 {
		nodes = 2*nodes + 1
	}
	t := &tree{order: make([]int32, points.Len()), splits: make([]split, nodes/2), boxes: newRows(nodes, 2*points.Width)}
	for i := range t.order {
		t.order[i] = int32(i)
	}
	t.build(points, 0, t.order, make([]ranked, points.Len()))
	return t
}

func (t *tree) box(node int) (low, high []float64) {
	box := t.boxes.At(node)
	return box[:len(box)/2], box[len(box)/2:]
}

func (t *tree) build(points rows, node int, members []int32, scratch []ranked) {
	low, high := t.box(node)
	enclose(low, high, points, members)
	if len(members) <= leafSize {
		slices.Sort(members)
		return
	}
	axis, half := 0, len(members)/2
	for j := range low {
		if high[j]-low[j] > high[axis]-low[axis] {
			axis = j
		}
	}
	for at, i := range members {
		scratch[at] = ranked{Point: i, Power: points.At(int(i))[axis]}
	}
	partition(scratch[:len(members)], half)
	for at := range members {
		members[at] = scratch[at].Point
	}
	t.splits[node] = split{axis, scratch[half].Power}
	t.build(points, 2*node+1, members[:half], scratch)
	t.build(points, 2*node+2, members[half:], scratch)
}

// enclose finds the box round some points. It reads four at a time and takes no
// branch, so that their fetches from memory overlap.
func enclose(low, high []float64, points rows, members []int32) {
	copy(low, points.At(int(members[0])))
	copy(high, low)
	high = high[:len(low)]
	last := len(members) - 1
	member := func(at int) []float64 { return points.At(int(members[min(at, last)]))[:len(low)] }
	for at := 1; at <= last; at += 4 {
		a, b, c, d := member(at), member(at+1), member(at+2), member(at+3)
		for j := range low {
			low[j] = min(low[j], a[j], b[j], c[j], d[j])
			high[j] = -min(-high[j], -a[j], -b[j], -c[j], -d[j])
		}
	}
}

// eachNode visits, in order, the largest nodes of at most so many points.
func (t *tree) eachNode(most int, visit func(node int, members []int32)) {
	var descend func(node int, members []int32)
	descend = func(node int, members []int32) {
		if len(members) <= most {
			visit(node, members)
			return
		}
		descend(2*node+1, members[:len(members)/2])
		descend(2*node+2, members[len(members)/2:])
	}
	descend(0, t.order)
}

// halves returns a node's children, with the one on a location's side first.
func (t *tree) halves(node int, members []int32, value float64) (near, far int, nearMembers, farMembers []int32) {
	half := len(members) / 2
	if value < t.splits[node].value {
		return 2*node + 1, 2*node + 2, members[:half], members[half:]
	}
	return 2*node + 2, 2*node + 1, members[half:], members[:half]
}

func (t *tree) leaf(location []float64) (node int, members []int32) {
	for members = t.order; len(members) > leafSize; {
		node, _, members, _ = t.halves(node, members, location[t.splits[node].axis])
	}
	return node, members
}

// search offers the query every point of a node that could be among its best.
func (t *tree) search(x *Index, q *pending, node int, members []int32) {
	if t.leastPower(q, node) > q.bar {
		return
	}
	if len(members) <= leafSize {
		for _, i := range members {
			q.offer(x, i)
		}
		return
	}
	axis := t.splits[node].axis
	near, far, nearMembers, farMembers := t.halves(node, members, q.From[axis]+q.Offset[axis])
	t.search(x, q, near, nearMembers)
	t.search(x, q, far, farMembers)
}

// leastPower is no more than the power of any point in a node, rounding included.
func (t *tree) leastPower(q *pending, node int) float64 {
	low, high := t.box(node)
	total, size := 0.0, 0.0
	for j, offset := range q.Offset {
		y := offset
		if edge := low[j] - q.From[j]; y < edge {
			y = edge
		} else if edge := high[j] - q.From[j]; y > edge {
			y = edge
		}
		term := y * (y - 2*offset)
		total, size = total+term, size+math.Abs(term)
	}
	return total - size*0x1p-44
}
