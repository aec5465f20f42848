package engine_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine"
	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/backend/backendtest"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/smnn"
	"github.com/topolearn/topolearn/engine/stm"
)

// overlappingClasses has three of them.
func overlappingClasses(t *testing.T, rows, columns int) *dataset.Dataset {
	random := rand.New(rand.NewPCG(1, 2))
	var values []float64
	var labels []string
	for row := range rows {
		for column := range columns {
			values = append(values, random.NormFloat64()+float64((row+column)%3))
		}
		labels = append(labels, fmt.Sprint("class ", row%3))
	}
	data, err := dataset.New(values, columns, dataset.Description{Labels: labels})
	must(t, err)
	return data
}

// job returns all that it learnt on a device, for comparison.
type job func(t *testing.T, device backend.Backend) string

func mapJob(data *dataset.Dataset, config stm.Config) job {
	return func(t *testing.T, device backend.Backend) string {
		config.Backend = device
		model, err := stm.Fit(t.Context(), data, config)
		must(t, err)
		return model.Checksum()
	}
}

func networkJob(data *dataset.Dataset) job {
	return func(t *testing.T, device backend.Backend) string {
		model, err := smnn.Fit(t.Context(), data, smnn.Config{Epochs: 3, Backend: device})
		must(t, err)
		return model.Checksum()
	}
}

var fourRows = backend.MapSpec{
	Source: backend.Resident{All: backend.Chunk{Rows: 4, Floats: []float32{1, 4, 6, 9}, Groups: []int32{0, 1, 0, 1}}},
	Rows:   4, Columns: 1, Units: 2, Groups: 2, UnitGroups: []int32{0, 1},
	FixedPoint: backend.FixedPoint{Scales: []float64{1}, Limbs: 1, Bits: 30},
}

// olderSums uses sums that earlier prototypes made, in a scope of their own.
func olderSums(t *testing.T, device backend.Backend) string {
	session, err := device.OpenMap(t.Context(), fourRows)
	must(t, err)
	var learnt string
	for _, scope := range []backend.Scope{backend.OwnGroup, backend.AllUnits, backend.AllUnits} {
		must(t, session.SetPrototypes([]float32{0, 10}))
		moved, err := session.Accumulate(t.Context(), scope)
		must(t, err)
		must(t, session.SetPrototypes([]float32{10, 0}))
		sums, err := session.Sums()
		must(t, err)
		step, err := session.Update(t.Context(), backend.Operator{})
		must(t, err)
		learnt += fmt.Sprint(moved, sums, step)
	}
	must(t, session.Close())
	return learnt
}

func TestACardThatFailsInAnyCallLeavesTheCPUsModel(t *testing.T) {
	data, grid := overlappingClasses(t, 60, 3), stm.Rect(3, 4)
	for name, run := range map[string]job{
		"k-means":    mapJob(data, stm.Config{Kind: stm.KMeans, Units: 3, Restarts: 2, Epochs: 3}),
		"cosine SOM": mapJob(data, stm.Config{Kind: stm.SOM, Grid: grid, Metric: stm.Cosine, Epochs: 3}),
		"online SOM": mapJob(data, stm.Config{Kind: stm.SOM, Grid: grid, BatchSize: 25, Epochs: 2}),
		"STM":        mapJob(data, stm.Config{Kind: stm.STM, Grid: grid, WinnerInClass: true, Refine: 1, Epochs: 3}),
		"LVQ":        mapJob(data, stm.Config{Kind: stm.LVQ, Units: 3, Epochs: 2}),
		"SMNN":       networkJob(data),
		"older sums": olderSums,
	} {
		t.Run(name, func(t *testing.T) {
			want := run(t, cpu.Default())
			sound := &failingCard{}
			device := sound.auto(t, 1, true)
			if run(t, device) != want || device.Name() != "cuda:0" || sound.warnings != nil || sound.calls < 10 {
				t.Fatalf("a sound card made %d calls as %s, and warned %q; or its model differs", sound.calls, device.Name(), sound.warnings)
			}
			// The last call only closes a session, when all the work is done.
			for call := 1; call < sound.calls; call++ {
				card := &failingCard{breaksAt: call}
				device := card.auto(t, 1, true)
				got := run(t, device)
				must(t, device.Close())
				said := slices.ContainsFunc(card.warnings, func(text string) bool { return strings.Contains(text, "on the cpu: the card broke") })
				if got != want || device.Name() != "cpu" || !said || card.open != 0 {
					t.Fatalf("broken at call %d: got %s on %s with warnings %q and %d sessions left open, want %s",
						call, got, device.Name(), card.warnings, card.open, want)
				}
			}
		})
	}
}

func TestACardThatFailsOnlyOnClosingSpoilsNothing(t *testing.T) {
	card := &failingCard{}
	device := card.auto(t, 1, true)
	session, err := device.OpenMap(t.Context(), fourRows)
	must(t, err)
	card.breaksAt = card.calls + 1
	must(t, errors.Join(session.Close(), device.Close()))
	if device.Name() != "cuda:0" || len(card.warnings) == 0 {
		t.Errorf("got %s and warnings %q, want the card, which did the work, and a warning", device.Name(), card.warnings)
	}
}

// The suite also cancels a step and gives unreadable rows.
func TestAutoConformsAndBlamesTheCardOnlyForItsOwnErrors(t *testing.T) {
	card := &failingCard{}
	device := card.auto(t, 1, true)
	backendtest.Run(t, device)
	if device.Name() != "cuda:0" || card.warnings != nil {
		t.Errorf("got %s and warnings %q, want the card still in use", device.Name(), card.warnings)
	}
}

func TestAFallbackThatIsCancelledCanBeTriedAgain(t *testing.T) {
	card := &failingCard{}
	session, err := card.auto(t, 1, true).OpenMap(t.Context(), fourRows)
	must(t, err)
	must(t, session.SetPrototypes([]float32{0, 10}))
	_, err = session.Accumulate(t.Context(), backend.AllUnits)
	must(t, err)
	card.breaksAt = card.calls + 1
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := session.Update(ended, backend.Operator{}); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want context.Canceled", err)
	}
	// A card that has failed is not trusted again, even if it seems to have recovered.
	card.breaksAt = 0
	_, err = session.Update(t.Context(), backend.Operator{})
	must(t, err)
	if card.open != 0 {
		t.Error("the session stayed on the card")
	}
	got := make([]float32, 2)
	must(t, session.Prototypes(got))
	if want := []float32{2.5, 7.5}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestACardThatWillNotOpenIsReportedOnceUnlessThereIsNone(t *testing.T) {
	for failure, want := range map[error][]string{
		errCardBroke:     {"warning: staying on the cpu: the card broke"},
		engine.ErrNoCard: nil,
	} {
		var warnings []string
		open := func() (backend.Backend, error) { return nil, failure }
		device := engine.NewAuto(cpu.Default(), true, open, func(text string) { warnings = append(warnings, text) })
		for range 2 {
			olderSums(t, device)
		}
		if device.Name() != "cpu" || !slices.Equal(warnings, want) {
			t.Errorf("got %s and warnings %q, want the CPU and %q", device.Name(), warnings, want)
		}
	}
}

// choosyCard opens maps, but supports neither their updates nor networks.
type choosyCard struct{ *failingCard }

func (c choosyCard) OpenMap(ctx context.Context, spec backend.MapSpec) (backend.MapSession, error) {
	session, err := c.failingCard.OpenMap(ctx, spec)
	return choosyMap{session}, err
}

func (choosyCard) OpenSimplicial(context.Context, backend.SimplicialSpec) (backend.SimplicialSession, error) {
	return nil, fmt.Errorf("networks: %w", backend.ErrUnsupported)
}

type choosyMap struct{ backend.MapSession }

func (choosyMap) Update(context.Context, backend.Operator) (backend.Step, error) {
	return backend.Step{}, fmt.Errorf("updates: %w", backend.ErrUnsupported)
}

func TestUnsupportedWorkGoesToTheCPUQuietlyAndTheCardStaysInUse(t *testing.T) {
	card := choosyCard{&failingCard{}}
	open := func() (backend.Backend, error) { return card, nil }
	device := engine.NewAuto(cpu.Default(), true, open, func(text string) { t.Errorf("got the warning %q", text) })
	for name, run := range map[string]job{"at opening": networkJob(overlappingClasses(t, 60, 3)), "in a step": olderSums} {
		if run(t, device) != run(t, cpu.Default()) || device.Name() != "cuda:0" || card.open != 0 {
			t.Errorf("%s: got %s with %d sessions left open, or another result than the CPU's", name, device.Name(), card.open)
		}
	}
}
