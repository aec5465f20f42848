package nearest

import (
	"math"
	"slices"

	"github.com/topolearn/topolearn/internal/buffer"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/simd"
)

const (
	// The points of a sheet trade its box's tightness against the cost of a visit.
	// Boxes rule out less in more dimensions, so there sheets are larger.
	leastSheetPoints   = 192
	mostSheetPoints    = 512
	sheetPointsPerAxis = 12
	// spareRoundings widen the bound for the lifts, and for narrowing points
	// and locations to float32.
	spareRoundings = 6
)

// panels holds the points in float32, in sheets that are nodes of the tree. A
// sheet's box, and then its scores, only rule points out.
type panels struct {
	sheets      []sheet
	boxes       *simd.Boxes
	bound       exact.Bound
	largestNorm float64
}

type sheet struct {
	*simd.Panels
	node   int
	points []int32
}

func newPanels(points rows, t *tree, kernels *simd.Kernels) *panels {
	p := &panels{bound: exact.NewBound(points.Width + spareRoundings)}
	var narrow []float32
	t.eachNode(min(max(leastSheetPoints, sheetPointsPerAxis*points.Width), mostSheetPoints), func(node int, members []int32) {
		narrow = narrow[:0]
		for _, i := range members {
			for _, value := range points.At(int(i)) {
				narrow = append(narrow, float32(value))
			}
		}
		s := sheet{kernels.NewPanels(len(members), points.Width), node, members}
		s.Bound = p.bound
		s.Pack(narrow)
		p.sheets, p.largestNorm = append(p.sheets, s), max(p.largestNorm, s.LargestNorm)
	})
	p.boxes = kernels.NewBoxes(len(p.sheets), points.Width)
	for index, s := range p.sheets {
		low, high := t.box(s.node)
		p.boxes.Set(index, low, high)
	}
	return p
}

// scan is a query's state while the sheets go by.
type scan struct {
	location []float64
	narrow   []float32
	// norm is the location's squared norm, and noise what rounding can do to a power.
	norm, noise float64
	// kept holds the points, with their scores, that are not yet ruled out:
	// none scoring over threshold can be an answer.
	kept      []scored
	threshold float32
	// room is the length of kept at which to lower the threshold.
	room int
}

// reach is the squared distance from the location beyond which no answer lies.
func (s *scan) reach() float64 {
	return float64(s.threshold) + s.norm + (math.Abs(float64(s.threshold))+s.norm)*0x1p-40
}

// scanPanels takes each sheet to the queries that it might serve, a tile of them
// at a time. First each query sees its nearest sheet, to get a low threshold.
func (s *Searcher) scanPanels(queries []*pending) {
	p := s.panels
	stride := p.boxes.Stride()
	s.gaps, s.reaches = buffer.Resized(s.gaps, len(queries)*stride), buffer.Resized(s.reaches, len(queries))
	s.homes = s.homes[:0]
	for k, q := range queries {
		p.begin(q)
		gaps := s.gaps[k*stride:]
		p.boxes.Gaps(gaps, q.scan.location)
		home := leastAt(gaps[:len(p.sheets)])
		s.homes = append(s.homes, scored(home)<<32|scored(k))
		gaps[home] = math.NaN()
	}
	slices.Sort(s.homes)
	for at, visit := range s.homes {
		home := int(visit >> 32)
		s.visitors = append(s.visitors, visit.point())
		if at+1 == len(s.homes) || int(s.homes[at+1]>>32) != home {
			s.visit(p.sheets[home], queries)
		}
	}
	for index, sheet := range p.sheets {
		visitors, count := buffer.Resized(s.visitors, len(queries)), 0
		for k, reach := range s.reaches {
			visitors[count] = int32(k)
			if s.gaps[k*stride+index] <= reach {
				count++
			}
		}
		s.visitors = visitors[:count]
		s.visit(sheet, queries)
	}
	for _, q := range queries {
		p.prune(q)
		for _, candidate := range q.scan.kept {
			simd.Prefetch(s.index.kernels, s.index.points.At(int(candidate.point())))
		}
		for _, candidate := range q.scan.kept {
			q.offer(s.index, candidate.point())
		}
	}
}

func leastAt(gaps []float64) (nearest int) {
	least := math.Inf(1)
	for index, gap := range gaps {
		if gap < least {
			nearest, least = index, gap
		}
	}
	return nearest
}

// visit scores a sheet for the queries in s.visitors, and empties that list.
func (s *Searcher) visit(sheet sheet, queries []*pending) {
	width := s.index.points.Width
	s.locations, s.scores = buffer.Resized(s.locations, simd.TileRows*width), buffer.Resized(s.scores, simd.TileRows*sheet.Stride)
	for tile := range slices.Chunk(s.visitors, simd.TileRows) {
		for row, k := range tile {
			copy(s.locations[row*width:], queries[k].scan.narrow)
		}
		sheet.Score(s.scores, s.locations)
		for row, k := range tile {
			q, scores := queries[k], s.scores[row*sheet.Stride:]
			s.hits = sheet.Below(s.hits, scores, q.scan.threshold)
			for _, hit := range s.hits {
				if point := sheet.points[hit]; point != q.Skip {
					q.scan.kept = append(q.scan.kept, newScored(scores[hit], point))
				}
			}
			if len(q.scan.kept) >= q.scan.room {
				s.panels.prune(q)
			}
			s.reaches[k] = q.scan.reach()
		}
	}
	s.visitors = s.visitors[:0]
}

// begin converts a query's location to float32, and turns its level into a threshold.
func (p *panels) begin(q *pending) {
	s := &q.scan
	s.location, s.narrow = buffer.Resized(s.location, len(q.From)), buffer.Resized(s.narrow, len(q.From))
	s.kept = s.kept[:0]
	s.room = q.Most + q.Most/2 + 1
	s.norm = 0
	// A score stands for |u|² - 2·location·u, which is the power less shift.
	shift, size := 0.0, 0.0
	for j, from := range q.From {
		offset := q.Offset[j]
		s.location[j], s.narrow[j] = from+offset, float32(from+offset)
		s.norm += (from + offset) * (from + offset)
		shift += from * (from + 2*offset)
		size += math.Abs(from) * (math.Abs(from) + 2*math.Abs(offset))
	}
	s.noise = size * p.bound.Slack * 0x1p-24
	// The padding scores +Inf, and must stay out.
	s.threshold = math.MaxFloat32
	if !p.bound.Holds(s.norm, p.largestNorm) {
		// At the origin, with no pruning, every point is kept.
		clear(s.location)
		clear(s.narrow)
		s.norm, s.room = 0, math.MaxInt
		return
	}
	if !math.IsInf(q.Level, 1) {
		p.lower(s, q.Level-shift)
	}
}

// lower rules out the points that cannot beat a point with the given score.
func (p *panels) lower(s *scan, score float64) {
	score += math.Abs(score)*0x1p-22 + s.noise
	// The general bound grows with the location's squared norm. For a far location
	// the plain one, which grows with its norm, is tighter.
	plain := score + 8*p.bound.Slack*(p.largestNorm+math.Sqrt(s.norm*p.largestNorm)) + 2*p.bound.Floor
	general := p.bound.Threshold(float32(score), s.norm, p.largestNorm)
	if threshold := min(float32(plain), general); threshold < s.threshold {
		s.threshold = threshold
	}
}

func (p *panels) prune(q *pending) {
	s := &q.scan
	if len(s.kept) <= q.Most || s.room == math.MaxInt {
		return
	}
	selectRank(s.kept, q.Most-1)
	p.lower(s, float64(s.kept[q.Most-1].score()))
	count, last := q.Most, newScored(s.threshold, math.MaxInt32)
	for _, candidate := range s.kept[q.Most:] {
		if candidate <= last {
			s.kept[count] = candidate
			count++
		}
	}
	s.kept, s.room = s.kept[:count], 2*count
}
