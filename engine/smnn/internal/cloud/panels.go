package cloud

import (
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/simd"
)

const (
	// sheetPoints keeps a tile's scores in the first-level cache.
	sheetPoints = 768
	// spareRoundings widen the bound for the lifts, and for narrowing points
	// and places to float32.
	spareRoundings = 6
)

// panels holds the points in float32. Their scores only rule points out.
type panels struct {
	sheets      []*simd.Panels
	bound       exact.Bound
	largestNorm float64
}

func newPanels(points vector.Rows, kernels *simd.Kernels) *panels {
	p := &panels{bound: exact.NewBound(points.Width + spareRoundings)}
	var narrow []float32
	for values := range slices.Chunk(points.Values, sheetPoints*points.Width) {
		narrow = narrow[:0]
		for _, value := range values {
			narrow = append(narrow, float32(value))
		}
		sheet := kernels.NewPanels(len(values)/points.Width, points.Width)
		sheet.Bound = p.bound
		sheet.Pack(narrow)
		p.sheets, p.largestNorm = append(p.sheets, sheet), max(p.largestNorm, sheet.LargestNorm)
	}
	return p
}

// scan is a query's state while the sheets go by.
type scan struct {
	// norm is the place's squared norm, and noise what rounding can do to a power.
	norm, noise float64
	// kept holds the points, with their scores, that are not yet ruled out:
	// none scoring over threshold can be an answer.
	kept      []ranked
	threshold float32
	// room is the length of kept at which to lower the threshold.
	room int
}

func (s *Searcher) scanPanels(queries []*Query) {
	p, width := s.cloud.panels, s.cloud.Points.Width
	padded := (len(queries) + simd.TileRows - 1) / simd.TileRows * simd.TileRows
	s.places = slices.Grow(s.places[:0], padded*width)[:padded*width]
	s.scores = slices.Grow(s.scores[:0], simd.TileRows*p.sheets[0].Stride)[:simd.TileRows*p.sheets[0].Stride]
	for k, q := range queries {
		p.begin(q, s.places[k*width:][:width])
	}
	for index, sheet := range p.sheets {
		for k, q := range queries {
			if k%simd.TileRows == 0 {
				sheet.Score(s.scores, s.places[k*width:][:simd.TileRows*width])
			}
			scores := s.scores[k%simd.TileRows*sheet.Stride:]
			s.hits = sheet.Below(s.hits, scores, q.scan.threshold)
			for _, hit := range s.hits {
				point := int32(index*sheetPoints) + hit
				if scores[hit] > q.scan.threshold || point == q.Skip {
					continue
				}
				if q.scan.kept = append(q.scan.kept, ranked{float64(scores[hit]), point}); len(q.scan.kept) == q.scan.room {
					p.prune(q)
				}
			}
		}
	}
	for _, q := range queries {
		p.prune(q)
		for _, candidate := range q.scan.kept {
			q.offer(s.cloud, candidate.point)
		}
	}
}

// begin narrows a query's place, and turns its level into a threshold.
func (p *panels) begin(q *Query, place []float32) {
	s := &q.scan
	s.kept, s.room, s.norm = s.kept[:0], 2*q.Most, 0
	// A score stands for |u|² - 2·place·u, which is the power less shift.
	shift, size := 0.0, 0.0
	for j, from := range q.From {
		offset := q.Offset[j]
		place[j] = float32(from + offset)
		s.norm += (from + offset) * (from + offset)
		shift += from * (from + 2*offset)
		size += math.Abs(from) * (math.Abs(from) + 2*math.Abs(offset))
	}
	s.noise = size * p.bound.Slack * 0x1p-24
	// The padding scores +Inf, and must stay out.
	s.threshold = math.MaxFloat32
	if !p.bound.Holds(s.norm, p.largestNorm) {
		clear(place)
		s.room = -1
		return
	}
	if !math.IsInf(q.Level, 1) {
		p.lower(s, q.Level-shift)
	}
}

// lower rules out the points that cannot beat a point with the given score.
func (p *panels) lower(s *scan, score float64) {
	score += math.Abs(score)*0x1p-22 + s.noise
	// The general bound grows with the place's squared norm. For a far place
	// the plain one, which grows with its norm, is tighter.
	plain := score + 8*p.bound.Slack*(p.largestNorm+math.Sqrt(s.norm*p.largestNorm)) + 2*p.bound.Floor
	general := p.bound.Threshold(float32(score), s.norm, p.largestNorm)
	if threshold := min(float32(plain), general); threshold < s.threshold {
		s.threshold = threshold
	}
}

func (p *panels) prune(q *Query) {
	s := &q.scan
	if len(s.kept) <= q.Most || s.room < 0 {
		return
	}
	partition(s.kept, q.Most-1)
	p.lower(s, s.kept[q.Most-1].key)
	count := q.Most
	for _, candidate := range s.kept[q.Most:] {
		if candidate.key <= float64(s.threshold) {
			s.kept[count] = candidate
			count++
		}
	}
	s.kept, s.room = s.kept[:count], 2*count
}
