package nearest

import "github.com/topolearn/topolearn/engine/backend"

// pending is a query in the course of its search.
type pending struct {
	*backend.Query
	// bar is the power that a point needs to join Found.
	bar  float64
	scan scan
}

func (q *pending) offer(x *Index, i int32) {
	point := x.points.At(int(i))
	from := q.From[:len(point)]
	offset := q.Offset[:len(point)]
	power := x.lifts[i]
	for j, value := range point {
		y := value - from[j]
		power += float64(y * (y - (offset[j] + offset[j])))
	}
	if power > q.bar || i == q.Skip {
		return
	}
	q.Found = insert(q.Found, ranked{Point: i, Power: power}, q.Most)
	if len(q.Found) == q.Most {
		q.bar = q.Found[q.Most-1].Power
	}
}

// Searcher answers queries on one goroutine, and allocates nothing once warm.
type Searcher struct {
	index             *Index
	panels            *panels
	queries           []*pending
	locations, scores []float32
	hits              []int32
	// gaps holds each query's squared distance to each sheet's box, or NaN for its
	// nearest sheet. A query skips the sheets whose gap is past its entry in reaches.
	gaps, reaches []float64
	// homes pairs each query with its nearest sheet.
	homes []scored
	// visitors are the queries that the sheet in hand might serve.
	visitors []int32
}

// NewSearcher returns a Searcher with its own scratch space.
func (x *Index) NewSearcher() *Searcher { return &Searcher{index: x} }

// Search answers some queries.
func (s *Searcher) Search(asked []*backend.Query) {
	queries := s.begin(asked)
	x := s.index
	switch {
	case x.scansLeft.Load() > 0 && x.scansLeft.Add(-int64(len(queries))) >= 0:
		for _, q := range queries {
			for i := range int32(x.points.Len()) {
				q.offer(x, i)
			}
		}
	case x.SearchesTree():
		t := x.tree()
		for _, q := range queries {
			t.search(x, q, 0, t.order)
		}
	default:
		s.panels = x.panels()
		s.scanPanels(queries)
	}
}

func (s *Searcher) begin(asked []*backend.Query) []*pending {
	for len(s.queries) < len(asked) {
		s.queries = append(s.queries, new(pending))
	}
	for k, q := range asked {
		q.Found = q.Found[:0]
		s.queries[k].Query = q
		s.queries[k].bar = q.Level
	}
	return s.queries[:len(asked)]
}
