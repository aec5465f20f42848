//go:build gpu && cgo

package gpu_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/gpu"
)

// scatteredPoints fill the cube from -1 to 1. Each query asks for the nearest others
// to a location some way off one of them.
func scatteredPoints(points, columns, queries, most int, reach float64) (backend.NeighbourSpec, []*backend.Query) {
	random := rand.New(rand.NewPCG(uint64(points), uint64(columns)))
	draw := func(count int, size float64) (values []float64) {
		for range count {
			values = append(values, size*(2*random.Float64()-1))
		}
		return values
	}
	spec := backend.NeighbourSpec{Points: draw(points*columns, 1), Columns: columns, Lifts: make([]float64, points), Most: most, Queries: queries}
	var asked []*backend.Query
	for k := range queries {
		asked = append(asked, &backend.Query{
			From: spec.Points[k*columns:][:columns], Offset: draw(columns, reach), Level: math.Inf(1), Most: most, Skip: int32(k),
		})
	}
	return spec, asked
}

func openNeighbours(t *testing.T, card *gpu.Backend, spec backend.NeighbourSpec) backend.NeighbourSession {
	t.Helper()
	session, err := card.OpenNeighbours(t.Context(), spec)
	must(t, err)
	t.Cleanup(func() { must(t, session.Close()) })
	return session
}

// A loose bound would still give the right answers, at the speed of float64.
func TestTheScreenLeavesLittleMoreThanTheNeighbours(t *testing.T) {
	const points, most = 8000, 40
	card := openCard(t)
	for _, reach := range []float64{0, 30, 1e7} {
		spec, queries := scatteredPoints(points, 50, 3, most, reach)
		session := openNeighbours(t, card, spec)
		must(t, gpu.ClearGroupLists(session))
		must(t, session.Search(t.Context(), queries))
		listed, err := gpu.ListedGroups(session)
		must(t, err)
		if perQuery := listed / len(queries); perQuery < most/2 || perQuery > 2*most {
			t.Errorf("at a reach of %g, a query ranked %d groups for %d neighbours", reach, perQuery, most)
		}
	}
}

func TestASearchIsThreeLaunchesAndOneCopyEachWay(t *testing.T) {
	spec, queries := scatteredPoints(200, 20, 70, 5, 1)
	session := openNeighbours(t, openEmulator(t), spec)
	log := emulatorLog(t)
	must(t, session.Search(t.Context(), queries))
	got := []int{log.count("launch"), log.count("write"), log.count("read"), log.count("allocate")}
	if want := []int{3, 1, 1, 0}; !slices.Equal(got, want) {
		t.Errorf("got %v launches, copies in, copies out and allocations, want %v", got, want)
	}
}

func TestWhatACardDeclinesGetsOneNoticeAndLeaksNothing(t *testing.T) {
	needEmulator(t)
	spec, _ := scatteredPoints(200, 20, 0, 5, 1)
	search := func(spec backend.NeighbourSpec) func(*gpu.Backend) error {
		return func(card *gpu.Backend) error {
			_, err := card.OpenNeighbours(t.Context(), spec)
			return err
		}
	}
	greedy := spec
	greedy.Most = 129
	multiply := func(card *gpu.Backend) error {
		return card.AddOuterProducts(t.Context(), backend.OuterProducts{Totals: make([]float64, 400), Rows: 20, Columns: 20, Left: spec.Points})
	}
	for reason, c := range map[string]struct {
		search, memory string
		ask            func(*gpu.Backend) error
	}{
		"no float16 screen":      {search: "plain", ask: search(spec)},
		"at most 128 neighbours": {ask: search(greedy)},
		"no room for the points": {memory: "50000", ask: search(spec)},
		"short of memory":        {memory: "10000", ask: multiply},
	} {
		t.Run(reason, func(t *testing.T) {
			var notices []string
			card := openWith(t, gpu.Options{Search: c.search, Notice: func(text string) { notices = append(notices, text) }})
			log := emulatorLog(t)
			if c.memory != "" {
				t.Setenv("TOPOLEARN_EMULATOR_MEMORY", c.memory)
			}
			for range 2 {
				if err := c.ask(card); !errors.Is(err, backend.ErrUnsupported) {
					t.Errorf("got %v, want backend.ErrUnsupported", err)
				}
			}
			if len(notices) != 1 || !strings.Contains(notices[0], reason) {
				t.Errorf("got the notices %q", notices)
			}
			log.wantNoLeak()
		})
	}
}

func TestBadSearchesNeverReachAKernel(t *testing.T) {
	card := openCard(t)
	spec, queries := scatteredPoints(9, 2, 1, 3, 1)
	session := openNeighbours(t, card, spec)
	for want, spoil := range map[string]func(*backend.Query){
		"Most of 4 is outside": func(q *backend.Query) { q.Most = 4 },
		"Most of 0 is outside": func(q *backend.Query) { q.Most = 0 },
		"From has length 1":    func(q *backend.Query) { q.From = q.From[:1] },
		"Offset has length 0":  func(q *backend.Query) { q.Offset = nil },
	} {
		query := *queries[0]
		spoil(&query)
		wantError(t, session.Search(t.Context(), []*backend.Query{&query}), want)
	}
	spec.Lifts = spec.Lifts[1:]
	_, err := card.OpenNeighbours(t.Context(), spec)
	wantError(t, err, "Points has length 18, not 16")
}
