package cpu

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/topolearn/topolearn/cpu/internal/sketch"
	"github.com/topolearn/topolearn/internal/buffer"
	"github.com/topolearn/topolearn/internal/parallel"
	"github.com/topolearn/topolearn/internal/simd"
)

// groupSearch is a sketchSearch that carries bounds between passes, as in Yinyang k-means
// (Ding and others, 2015). A row keeps its reach, which its winner is within, and for each
// group of units a bound that none of them but the winner is within. Only a group whose
// bound has drifted down to the reach is scored again. All are in the sketches' scale.
type groupSearch struct {
	*sketchSearch
	groups  *simd.SketchGroups
	workers []*groupWorker

	drift
	// unitDrifts and groupDrifts are those of the last pass, in the sketches' scale.
	unitDrifts, groupDrifts []float32
	// winners holds -1 for a row that has not been searched.
	winners         []int32
	reaches, bounds []float32
	// unknown is the bounds of such a row.
	unknown []float32
}

func newGroupSearch(k *sketchSearch) *groupSearch {
	s := k.session
	groups := s.kernels.NewSketchGroups(s.Units, k.width)
	g := &groupSearch{
		sketchSearch: k, groups: groups, workers: make([]*groupWorker, s.threads),
		unitDrifts: make([]float32, s.Units), groupDrifts: make([]float32, groups.Stride),
		winners: unsetForEach(s.Rows), reaches: make([]float32, s.Rows), bounds: buffer.Large[float32](s.Rows * groups.Stride),
		unknown: slices.Repeat([]float32{excluded}, groups.Stride),
	}
	clear(g.unknown[:groups.Count])
	return g
}

// groupBytes is about what a groupSearch keeps for each row.
func groupBytes(units int) int { return 4 * (units/simd.GroupUnits + 16) }

// prepare follows that of the sketchSearch, and comes before each pass.
func (g *groupSearch) prepare(ctx context.Context) error {
	s := g.session
	isFirst := g.seen == nil
	if err := g.measure(ctx, s); err != nil {
		return err
	}
	clear(g.groupDrifts)
	groupsPerTask := 1 + leastSharedValues/(simd.GroupUnits*g.width)
	return parallel.Blocks(ctx, s.threads, s.Units, groupsPerTask*simd.GroupUnits, func(_, first, end int) {
		for unit := first; unit < end; unit++ {
			if isFirst || g.moved[unit] != 0 {
				g.groups.Pack(unit, g.units.values[unit*g.width:], g.units.norms[unit])
			}
			g.unitDrifts[unit] = g.maker.AtLeast(g.moved[unit])
			g.groupDrifts[unit/simd.GroupUnits] = max(g.groupDrifts[unit/simd.GroupUnits], g.unitDrifts[unit])
		}
	})
}

// blockRows is enough for each group's list to fill its tiles.
func (g *groupSearch) blockRows() int { return 256 }

func (g *groupSearch) find(b *block) {
	if g.workers[b.worker] == nil {
		g.workers[b.worker] = newGroupWorker(g)
	}
	w := g.workers[b.worker]
	w.begin(b)
	w.listOpenGroups()
	w.scoreOpenGroups()
	w.findChallenged()
	for at, i := range w.rows {
		const rowsAhead = 2
		w.holdContest(int(i), int(w.rows[min(at+rowsAhead, len(w.rows)-1)]))
	}
	copy(b.winners, w.winners)
}

// entered is the score of a unit that its group's bound no longer stands for.
const entered = math.MaxInt32

// groupWorker searches one block at a time. A group is open for a row while its bound is within the reach.
type groupWorker struct {
	search *groupSearch
	groups *simd.SketchGroups
	maker  *sketch.Maker
	block  *block
	// These are the block's.
	sketches        sketches
	winners         []int32
	reaches, bounds []float32

	// rows holds those that are not settled yet.
	rows []int32
	// lists holds the rows that each group is open for, and scores their scores. Both have room for so many rows a group.
	lists, scores []int32
	room          int
	listed        []int32
	open          []int32
	losers        []loser
}

// loser is a unit that has been measured, with no more than its distance.
type loser struct {
	unit  int32
	bound float32
}

func newGroupWorker(g *groupSearch) *groupWorker {
	// With a power of two, all the lists would share a few cache lines.
	room := g.blockRows() + 2*simd.TileRows
	count := g.groups.Count
	return &groupWorker{
		search: g, groups: g.groups, maker: g.maker, room: room, listed: make([]int32, count), open: make([]int32, g.groups.Stride),
		lists: make([]int32, count*room), scores: make([]int32, count*room*simd.GroupUnits),
	}
}

func (w *groupWorker) begin(b *block) {
	g := w.search
	w.block = b
	w.sketches = g.sketchesOf(b)
	w.winners = g.winners[b.at:][:len(b.winners)]
	w.reaches = g.reaches[b.at:]
	w.bounds = g.bounds[b.at*g.groups.Stride:]
}

func (w *groupWorker) boundsOf(i int) []float32 {
	return w.bounds[i*w.groups.Stride:][:w.groups.Stride]
}

func (w *groupWorker) scoresOf(i int, group int32) *[simd.GroupUnits]int32 {
	return (*[simd.GroupUnits]int32)(w.scores[(int(group)*w.room+i)*simd.GroupUnits:])
}

// isFaithful reports whether row i's scores bound its distances from above too.
func (w *groupWorker) isFaithful(i int) bool {
	return w.search.faithful && w.maker.Faithful(w.sketches.norms[i])
}

// listOpenGroups applies the drifts, and settles the rows that then have no open group.
func (w *groupWorker) listOpenGroups() {
	g := w.search
	w.rows = w.rows[:0]
	clear(w.listed)
	for i, winner := range w.winners {
		bounds := w.boundsOf(i)
		if winner < 0 {
			copy(bounds, g.unknown)
			w.reaches[i] = sketch.Beyond
		} else {
			w.reaches[i] += g.unitDrifts[winner]
			if w.groups.Loosen(bounds, g.groupDrifts) > w.reaches[i] {
				continue
			}
			if w.isFaithful(i) {
				// The winner's score will shorten the reach.
				bounds[winner/simd.GroupUnits] = 0
			}
		}
		w.rows = append(w.rows, int32(i))
		simd.Prefetch(g.session.kernels, w.sketches.values[i*g.width:][:g.width])
		lists, listed, room := w.lists, w.listed, w.room
		for _, group := range w.groups.Below(w.open, bounds, w.reaches[i]) {
			lists[int(group)*room+int(listed[group])] = int32(i)
			listed[group]++
		}
	}
}

// scoreOpenGroups gives them new bounds, which take in the winner.
func (w *groupWorker) scoreOpenGroups() {
	for group, count := range w.listed {
		if count == 0 {
			continue
		}
		list := w.lists[group*w.room:][:count]
		for len(list)%simd.TileRows != 0 {
			list = append(list, list[count-1])
		}
		w.groups.Score(group, w.scores[group*w.room*simd.GroupUnits:], w.bounds, w.sketches.values, w.sketches.norms, list, w.maker.Allowance())
	}
}

// findChallenged settles the rows that have no open group once their winner is left out of its own.
func (w *groupWorker) findChallenged() {
	challenged := w.rows[:0]
	for _, row := range w.rows {
		i := int(row)
		bounds := w.boundsOf(i)
		if w.winners[i] < 0 {
			w.winners[i] = w.likeliest(i)
		}
		winner := w.winners[i]
		if group := winner / simd.GroupUnits; bounds[group] <= w.reaches[i] {
			scores := w.scoresOf(i, group)
			if w.isFaithful(i) {
				w.reaches[i] = min(w.reaches[i], w.maker.Reach(scores[winner%simd.GroupUnits], w.sketches.norms[i]))
			}
			scores[winner%simd.GroupUnits] = entered
			bounds[group] = w.boundOf(i, scores)
		}
		if w.groups.Lowest(bounds) <= w.reaches[i] {
			challenged = append(challenged, row)
		}
	}
	w.rows = challenged
}

func (w *groupWorker) boundOf(i int, s *[simd.GroupUnits]int32) float32 {
	return simd.SketchDistance(min(s[0], s[1], s[2], s[3], s[4], s[5], s[6], s[7]), w.sketches.norms[i]) - w.maker.Allowance()
}

// likeliest returns the unit of least score in row i's group of least bound, which is open.
func (w *groupWorker) likeliest(i int) int32 {
	bounds := w.boundsOf(i)
	group := w.groups.Below(w.open, bounds, w.groups.Lowest(bounds))[0]
	scores := w.scoresOf(i, group)[:]
	return group*simd.GroupUnits + int32(slices.Index(scores, slices.Min(scores)))
}

// holdContest measures row i against its last winner, and against each unit that its score leaves a chance.
// Meanwhile it asks for a later row, a third at a time: fetching then overlaps the distances.
func (w *groupWorker) holdContest(i, later int) {
	s := w.search.session
	wanted := s.memoryOf(w.block.chunk, w.block.first+later)
	third := len(wanted) / 3
	simd.Prefetch(s.kernels, wanted[:third])
	bounds, norm := w.boundsOf(i), w.sketches.norms[i]
	contest := w.search.begin(w.block, i)
	contest.Enter(int(w.winners[i]))
	simd.Prefetch(s.kernels, wanted[third:2*third])
	w.losers = append(w.losers[:0], loser{w.winners[i], w.maker.AtMost(contest.LastFloor())})
	reach := min(w.reaches[i], w.maker.AtLeast(math.Sqrt(contest.Reach())))
	for _, group := range w.groups.Below(w.open, bounds, reach) {
		if bounds[group] > reach {
			continue
		}
		scores, threshold := w.scoresOf(i, group), w.maker.ScoreWithin(reach, norm)
		for lanes := atMost(scores, threshold); lanes != 0; lanes &= lanes - 1 {
			lane := bits.TrailingZeros(lanes)
			unit := group*simd.GroupUnits + int32(lane)
			scores[lane] = entered
			if contest.Enter(int(unit)) {
				reach = min(reach, w.maker.AtLeast(math.Sqrt(contest.Reach())))
			}
			w.losers = append(w.losers, loser{unit, w.maker.AtMost(contest.LastFloor())})
		}
		bounds[group] = w.boundOf(i, scores)
	}
	simd.Prefetch(s.kernels, wanted[2*third:])
	w.winners[i] = int32(contest.Winner)
	w.reaches[i] = reach
	for _, l := range w.losers {
		if l.unit != w.winners[i] {
			bounds[l.unit/simd.GroupUnits] = min(bounds[l.unit/simd.GroupUnits], l.bound)
		}
	}
}

// atMost returns a bit for each score that does not exceed the threshold.
func atMost(scores *[simd.GroupUnits]int32, threshold int32) (lanes uint) {
	for lane, score := range scores {
		lanes |= uint(uint64(int64(score)-int64(threshold)-1)>>63) << lane
	}
	return lanes
}
