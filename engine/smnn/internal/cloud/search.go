package cloud

// Query asks for the points nearest the location From + Offset. They are ordered
// by their power, which is the lifted squared distance less |Offset|²:
//
//	power(u) = y·(y - 2·Offset) + lift(u), with y = u - From.
//
// That form stays accurate round From however long Offset is.
type Query struct {
	From, Offset []float64
	// Level is the power that a point must not exceed.
	Level float64
	// Most caps the points found; it is at least 1.
	Most int
	// Skip is a point to leave out, or -1.
	Skip int32

	// best is sorted, and bar is the power that a point needs to join it.
	best []ranked
	bar  float64
	scan scan
}

// Found returns the number of points that the last search found.
func (q *Query) Found() int { return len(q.best) }

// Point returns the k-th nearest of them, counted from 0, and its power.
func (q *Query) Point(k int) (point int32, power float64) { return q.best[k].point, q.best[k].key }

func (q *Query) offer(c *Cloud, i int32) {
	point := c.Points.At(int(i))
	from := q.From[:len(point)]
	offset := q.Offset[:len(point)]
	power := c.Lifts[i]
	for j, value := range point {
		y := value - from[j]
		power += float64(y * (y - (offset[j] + offset[j])))
	}
	if power > q.bar || i == q.Skip {
		return
	}
	q.best = insert(q.best, ranked{power, i}, q.Most)
	if len(q.best) == q.Most {
		q.bar = q.best[q.Most-1].key
	}
}

// Searcher answers queries on one goroutine. The answers are those of the
// float64 power, whatever the kernels and whichever queries come together.
type Searcher struct {
	cloud             *Cloud
	panels            *panels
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
func (c *Cloud) NewSearcher() *Searcher { return &Searcher{cloud: c} }

// Batch is how many queries at a time make Search fastest.
func (s *Searcher) Batch() int {
	if s.cloud.searchesTree() {
		return 1
	}
	return 128
}

// Search answers one or more queries.
func (s *Searcher) Search(queries []*Query) {
	for _, q := range queries {
		q.best, q.bar = q.best[:0], q.Level
	}
	c := s.cloud
	switch {
	case c.scansLeft.Load() > 0 && c.scansLeft.Add(-int64(len(queries))) >= 0:
		for _, q := range queries {
			for i := range int32(c.Points.Len()) {
				q.offer(c, i)
			}
		}
	case c.searchesTree():
		t := c.tree()
		for _, q := range queries {
			t.search(c, q, 0, t.order)
		}
	default:
		s.panels = c.panels()
		s.scanPanels(queries)
	}
}

func (c *Cloud) searchesTree() bool { return treeIsFaster(len(c.Lifts), c.Points.Width) }
