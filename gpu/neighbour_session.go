//go:build gpu && cgo

package gpu

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/gpu/internal/driver"
)

// These are the kernels' own: see kernels/neighbours.cuh.
const (
	groupPoints    = 8
	tilePoints     = groupPoints * unitLanes
	tileQueries    = 64
	mostNeighbours = 128
	// queryHead and queryTerms count the numbers before a query's From, and those of its bound.
	queryHead, queryTerms = 3, 3
)

const (
	// launchQueries outweighs the driver's calls for a search.
	launchQueries = 512
	// mostScores caps a launch's scores, and so its queries among very many points.
	mostScores = 1 << 25
)

type neighbourSession struct {
	points, columns, most int
	// stride is the bytes of a packed point or query.
	stride, groups, batch int

	// mutex gives the queue and its buffers to one search at a time.
	mutex sync.Mutex
	queue *driver.Queue

	values, lifts, limits driver.Buffer[float64]
	lines                 driver.Buffer[uint8]
	biases                driver.Buffer[float32]

	// These have room for a batch of queries. An answer is a point and its power.
	queries, terms driver.Buffer[float64]
	packed         driver.Buffer[uint8]
	lowest         driver.Buffer[float32]
	lists          driver.Buffer[int32]
	answers        driver.Buffer[[2]float64]
	sent           []float64
	received       [][2]float64
}

// OpenNeighbours implements backend.NeighbourFinder, on the first card. It takes all
// the memory that the session will need. Points that the card cannot hold or
// screen get a notice and backend.ErrUnsupported.
func (b *Backend) OpenNeighbours(ctx context.Context, spec backend.NeighbourSpec) (backend.NeighbourSession, error) {
	if len(spec.Points) == 0 || spec.Most < 1 {
		return nil, errors.New("gpu: a search needs a point, and a Most of 1 or more")
	}
	if err := cmp.Or(ctx.Err(), checkLength("Points", len(spec.Points), len(spec.Lifts)*spec.Columns)); err != nil {
		return nil, err
	}
	const work = "the search for neighbours"
	c := b.cards[0]
	switch {
	case !c.screensHalves():
		return nil, c.decline(work, "has no float16 screen in use")
	case spec.Columns > mostScreenColumns || spec.Most > mostNeighbours:
		return nil, c.decline(work, fmt.Sprintf("finds at most %d neighbours in %d columns", mostNeighbours, mostScreenColumns))
	}
	s := &neighbourSession{queue: c.device.NewQueue(), points: len(spec.Lifts), columns: spec.Columns, most: spec.Most}
	s.stride = roundUp(halvesForm.valueBytes*s.columns, sliceBytes)
	s.groups = roundUp(s.points, tilePoints) / groupPoints
	s.batch = min(c.launchRows, launchQueries, max(tileQueries, min(spec.Queries, mostScores/s.groups)))
	err := s.load(spec)
	if errors.Is(err, driver.ErrOutOfMemory) {
		err = c.decline(work, "has no room for the points")
	}
	if err != nil {
		return nil, abandon(s, err)
	}
	return s, nil
}

// screensHalves reports whether the card's float16 products were checked, and kept to their bound.
func (c *card) screensHalves() bool {
	_, checked := c.tiles[halvesForm]
	return checked
}

func (s *neighbourSession) load(spec backend.NeighbourSpec) error {
	q := s.queue
	padded := s.groups * groupPoints
	s.values.Set(q, spec.Points)
	s.lifts.Set(q, spec.Lifts)
	s.limits.Fill(q, 2, 0)
	s.lines.Resize(q, padded*s.stride)
	s.biases.Resize(q, padded)
	s.queries.Resize(q, s.batch*(queryHead+2*s.columns))
	s.terms.Resize(q, s.batch*queryTerms)
	s.packed.Resize(q, s.batch*s.stride)
	s.lowest.Resize(q, s.batch*s.groups)
	s.lists.Resize(q, s.batch*s.groups)
	s.answers.Resize(q, s.batch*s.most)
	s.received = make([][2]float64, s.batch*s.most)
	q.Launch("pack_points", teamBlocks(padded), &s.values, &s.lifts, s.columns, s.points, s.stride, &s.lines, &s.biases, &s.limits)
	return q.Wait()
}

func (s *neighbourSession) Batch() int { return s.batch }

func (s *neighbourSession) Search(ctx context.Context, queries []*backend.Query) error {
	for _, query := range queries {
		if err := s.check(query); err != nil {
			return err
		}
	}
	for batch := range slices.Chunk(queries, s.batch) {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := s.searchBatch(batch); err != nil {
			return err
		}
	}
	return nil
}

func (s *neighbourSession) check(query *backend.Query) error {
	if query.Most < 1 || query.Most > s.most {
		return fmt.Errorf("gpu: a Most of %d is outside 1 to %d", query.Most, s.most)
	}
	return cmp.Or(checkLength("From", len(query.From), s.columns), checkLength("Offset", len(query.Offset), s.columns))
}

// searchBatch makes one copy each way, and three launches between them.
func (s *neighbourSession) searchBatch(queries []*backend.Query) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.sent = s.sent[:0]
	for _, query := range queries {
		s.sent = append(s.sent, query.Level, float64(query.Most), float64(query.Skip))
		s.sent = append(s.sent, query.From...)
		s.sent = append(s.sent, query.Offset...)
	}
	q := s.queue
	count := len(queries)
	s.queries.Write(q, 0, s.sent)
	q.Launch("pack_queries", teamBlocks(count), &s.queries, s.columns, count, s.stride, &s.limits, &s.packed, &s.terms)
	q.Launch("screen_neighbours", ceilDiv(count, tileQueries)*ceilDiv(s.points, tilePoints),
		&s.packed, &s.terms, count, s.stride, &s.lines, &s.biases, s.groups, &s.lowest)
	q.Launch("choose_neighbours", count,
		&s.queries, &s.terms, &s.values, &s.lifts, s.columns, s.points, &s.lowest, s.groups, &s.lists, s.most, &s.answers)
	s.answers.Read(q, s.received[:count*s.most])
	if err := q.Wait(); err != nil {
		return err
	}
	for k, query := range queries {
		query.Found = query.Found[:0]
		for _, answer := range s.received[k*s.most:][:query.Most] {
			if answer[0] == -1 {
				break
			}
			query.Found = append(query.Found, backend.Neighbour{Point: int32(answer[0]), Power: answer[1]})
		}
	}
	return nil
}

func (s *neighbourSession) Close() error { return s.queue.Close() }
