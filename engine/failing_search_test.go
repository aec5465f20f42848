package engine_test

import (
	"context"
	"errors"
	"sync"
	"testing"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine"
	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/smnn"
)

// searchingCard is a failingCard that also searches and multiplies.
type searchingCard struct {
	failingCard
	// mutex guards the counts from searches on several goroutines.
	mutex              sync.Mutex
	searches, products int
}

func (c *searchingCard) auto(t *testing.T, threads int, prefersCard bool) backend.Backend {
	host, err := cpu.New(cpu.Options{Threads: threads})
	must(t, err)
	start := func() (backend.Backend, error) { return c, nil }
	return engine.NewAuto(host, prefersCard, start, func(text string) { c.warnings = append(c.warnings, text) })
}

func (c *searchingCard) AddOuterProducts(ctx context.Context, p backend.OuterProducts) error {
	c.products++
	if err := c.after(nil); err != nil {
		return err
	}
	return cpu.Default().AddOuterProducts(ctx, p)
}

func (c *searchingCard) OpenNeighbours(ctx context.Context, spec backend.NeighbourSpec) (backend.NeighbourSession, error) {
	session, err := cpu.Default().OpenNeighbours(ctx, spec)
	if err := c.after(err); err != nil {
		return nil, err
	}
	c.open++
	return failingSearch{c, session}, nil
}

type failingSearch struct {
	card    *searchingCard
	session backend.NeighbourSession
}

func (failingSearch) Batch() int { return 512 }

func (s failingSearch) Search(ctx context.Context, queries []*backend.Query) error {
	err := s.session.Search(ctx, queries)
	s.card.mutex.Lock()
	defer s.card.mutex.Unlock()
	s.card.searches++
	err = s.card.after(err)
	if s.card.broken() {
		queries[0].Found = append(queries[0].Found[:0], backend.Neighbour{Point: -7})
	}
	return err
}

func (s failingSearch) Close() error { return s.card.closeSession(s.session.Close()) }

// fitProjected has just enough rows and columns to send a backend products and searches.
func fitProjected(t *testing.T, device backend.Backend) (checksum string, err error) {
	config := smnn.Config{Preparation: dataset.Preparation{Components: 4}, Locality: new(0.3), Epochs: 1, Backend: device}
	model, err := smnn.Fit(t.Context(), overlappingClasses(t, 1030, 130), config)
	if err != nil {
		return "", err
	}
	return model.Checksum(), nil
}

func TestACardThatFailsInASearchOrAProductLeavesTheCPUsModel(t *testing.T) {
	want, err := fitProjected(t, nil)
	must(t, err)
	sound := new(searchingCard)
	_, err = fitProjected(t, sound.auto(t, 2, true))
	must(t, err)
	if sound.products != 1 || sound.searches < 3 {
		t.Fatalf("the card got %d products and %d searches", sound.products, sound.searches)
	}
	// The calls are the product, the opening of the search, and then the searches.
	for breaksAt := range 6 {
		card := &searchingCard{failingCard: failingCard{breaksAt: breaksAt}}
		got, err := fitProjected(t, card.auto(t, 2, true))
		must(t, err)
		if got != want || len(card.warnings) != min(1, breaksAt) || card.open != 0 {
			t.Errorf("breaking at call %d: got the model %s for %s, the warnings %q and %d open sessions", breaksAt, got, want, card.warnings, card.open)
		}
	}
}

func TestWithoutAutoAFailedSearchOrProductEndsTheFit(t *testing.T) {
	for breaksAt := 1; breaksAt <= 4; breaksAt++ {
		card := &searchingCard{failingCard: failingCard{breaksAt: breaksAt}}
		if _, err := fitProjected(t, card); !errors.Is(err, errCardBroke) || card.open != 0 {
			t.Errorf("breaking at call %d: got %v, and %d open sessions", breaksAt, err, card.open)
		}
	}
}

// declining offers searches and products, and then takes none.
type declining struct{ *cpu.Backend }

func (declining) AddOuterProducts(context.Context, backend.OuterProducts) error {
	return backend.ErrUnsupported
}

func (declining) OpenNeighbours(context.Context, backend.NeighbourSpec) (backend.NeighbourSession, error) {
	return nil, backend.ErrUnsupported
}

func TestTheCPUSearchesAndMultipliesForABackendThatDoesNot(t *testing.T) {
	want, err := fitProjected(t, nil)
	must(t, err)
	for _, device := range []backend.Backend{new(failingCard), declining{cpu.Default()}} {
		if got, err := fitProjected(t, device); got != want {
			t.Errorf("%T: got the model %s and %v, want %s", device, got, err, want)
		}
	}
}

func TestAutoTakesACardOnlyForALongSearch(t *testing.T) {
	for name, c := range map[string]struct {
		points, queries, threads int
		want                     string
	}{
		"MNIST at 50 components": {60_000, 180_000, 1, "cuda:0"},
		"that on many threads":   {60_000, 180_000, 16, "cpu"},
		"a few of its rows":      {60_000, 3000, 1, "cpu"},
		"very few points":        {100, 1e9, 1, "cpu"},
	} {
		device := new(searchingCard).auto(t, c.threads, false)
		spec := backend.NeighbourSpec{Points: make([]float64, c.points*50), Columns: 50, Lifts: make([]float64, c.points), Most: 40, Queries: c.queries}
		_, err := device.(backend.NeighbourFinder).OpenNeighbours(t.Context(), spec)
		must(t, err)
		if device.Name() != c.want {
			t.Errorf("%s: got %s, want %s", name, device.Name(), c.want)
		}
	}
}

func TestAutoTakesACardOnlyForLongProducts(t *testing.T) {
	for name, c := range map[string]struct {
		side, calls int
		want        string
	}{
		"a few":                  {784, 30, "cpu"},
		"very many":              {784, 3000, "cuda:0"},
		"faster than their copy": {20, 1e9, "cpu"},
	} {
		device := new(searchingCard).auto(t, 1, false)
		p := backend.OuterProducts{Totals: make([]float64, c.side*c.side), Rows: c.side, Columns: c.side, Left: make([]float64, 512*c.side), Calls: c.calls}
		must(t, device.(backend.Multiplier).AddOuterProducts(t.Context(), p))
		if device.Name() != c.want {
			t.Errorf("%s: got %s, want %s", name, device.Name(), c.want)
		}
	}
}
