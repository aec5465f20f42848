//go:build gpu && cgo

package gpu_test

import (
	"testing"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/gpu"
)

func TestUnusableCardsGiveTheirReason(t *testing.T) {
	needEmulator(t)
	refuse := func(options gpu.Options, reason string) {
		t.Helper()
		log := emulatorLog(t)
		_, err := gpu.Open(options)
		wantError(t, err, reason)
		log.wantNoLeak()
	}
	refuse(gpu.Options{Cards: []int{0, 1}}, "there is no card 1")
	refuse(gpu.Options{Cards: []int{0, 0}}, "card 0 is named twice")
	refuse(gpu.Options{Search: "fast"}, "give one of plain, 128x128")

	t.Setenv("TOPOLEARN_EMULATOR_VERSION", "12000")
	must(t, openCard(t).Close())
	t.Setenv("TOPOLEARN_EMULATOR_MEMORY", "30000")
	refuse(gpu.Options{}, "the card is out of memory")
	t.Setenv("TOPOLEARN_EMULATOR_CAPABILITY", "70")
	refuse(gpu.Options{}, "compute capability 7.0: use a card of 7.5")
	t.Setenv("TOPOLEARN_EMULATOR_VERSION", "11080")
	refuse(gpu.Options{}, "too old (CUDA 11.8): install NVIDIA driver 525")
}

func TestBadMapCallsNeverReachAKernel(t *testing.T) {
	card := openCard(t)
	open := func(chunk backend.Chunk) error {
		spec := lineSpec(1, 9)
		spec.Source = repeated(chunk)
		_, err := card.OpenMap(t.Context(), spec)
		return err
	}
	wantError(t, open(backend.Chunk{}), "gave 0 rows")
	wantError(t, open(backend.Chunk{Rows: 3, Floats: []float32{1, 2, 3}}), "gave 3 rows")
	wantError(t, open(backend.Chunk{Rows: 2, Floats: []float32{1}}), "length 1, not 2")
	wantError(t, open(backend.Chunk{Rows: 2, Floats: []float32{1, 9}, Groups: []int32{0, 1}}), "group 1 is outside")

	session := openMap(t, card, lineSpec(1, 9), 0, 10)
	update := func(operator backend.Operator) error {
		_, err := session.Update(t.Context(), operator)
		return err
	}
	wantError(t, session.SetPrototypes([]float32{0}), "length 1, not 2")
	wantError(t, wantWinners(t, session, []int{2}, 0), "row 2 is outside")
	wantError(t, wantWinners(t, session, nil, 0), "Winners has length 1")
	wantError(t, update(backend.Operator{}), "no sums")
	_, err := session.Accumulate(t.Context(), backend.AllUnits)
	must(t, err)
	wantError(t, update(backend.Operator{Axes: [][]float64{{1, 1, 1}}}), "Axes has length 3")
	wantError(t, update(backend.Operator{GroupWeights: []float64{1}}), "GroupWeights has length 1")
	wantError(t, update(backend.Operator{Stencil: &backend.Stencil{
		Positions: [][3]int32{{0, 0, 0}, {2, 0, 0}}, Extent: [3]int32{2, 1, 1}, Weights: []float64{1, 1},
	}}), "outside a stencil")

	must(t, wantWinners(t, session, nil, 0, 1))
}

// repeated is a source that gives the same chunk wherever it is asked.
type repeated backend.Chunk

func (r repeated) Chunk(int) (backend.Chunk, error) { return backend.Chunk(r), nil }

func TestBadNetworkCallsNeverReachAKernel(t *testing.T) {
	card := openCard(t)
	for want, spoil := range map[string]func(*backend.SimplicialSpec){
		"vertex 2 is outside":     func(s *backend.SimplicialSpec) { s.Coordinates.Vertices[0] = 2 },
		"label -1 is outside":     func(s *backend.SimplicialSpec) { s.Labels[0] = -1 },
		"Labels has length 0":     func(s *backend.SimplicialSpec) { s.Labels = nil },
		"Starts must ascend":      func(s *backend.SimplicialSpec) { s.Coordinates.Starts[1] = 9 },
		"BatchStarts must ascend": func(s *backend.SimplicialSpec) { s.BatchStarts[1] = 9 },
	} {
		spec := alternatingNetwork(2)
		spoil(&spec)
		_, err := card.OpenSimplicial(t.Context(), spec)
		wantError(t, err, want)
	}
	session := openNetwork(t, card, alternatingNetwork(2), 0, 0, 0, 0)
	_, err := session.Step(t.Context(), []int{1}, 0.1)
	wantError(t, err, "batch 1 is outside")
	wantError(t, session.Predict(t.Context(), make([]float64, 3)), "length 3, not 4")
}
