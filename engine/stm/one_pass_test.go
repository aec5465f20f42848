package stm_test

import (
	"context"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/stm"
)

// copying reads its rows once, as a card does, and counts the chunks.
type copying struct {
	backend.Backend
	chunks int
}

func (c *copying) OpenMap(ctx context.Context, spec backend.MapSpec) (backend.MapSession, error) {
	if spec.OnePass == nil {
		return c.Backend.OpenMap(ctx, spec)
	}
	var all backend.Chunk
	for ; all.Rows < spec.Rows; c.chunks++ {
		chunk, err := spec.OnePass.Chunk(all.Rows)
		if err != nil {
			return nil, err
		}
		all.Rows += chunk.Rows
		all.Floats = append(all.Floats, chunk.Floats...)
		all.Groups = append(all.Groups, chunk.Groups...)
	}
	spec.Source = backend.Resident{All: all}
	return c.Backend.OpenMap(ctx, spec)
}

func (*copying) Capabilities() backend.Capabilities { return backend.Capabilities{Threads: 1} }

// Rows of float64 are always scaled at once, and so are the reference.
func TestRowsThatAreScaledOnlyAsTheyAreReadGiveTheSameMap(t *testing.T) {
	const rows, width = 140_000, 9
	random := rand.New(rand.NewPCG(1, 2))
	narrow, wide := make([]float32, rows*width), make([]float64, rows*width)
	var description dataset.Description
	for at := range narrow {
		narrow[at] = float32(100*(at%width)+at/width%3) + float32(random.ExpFloat64())
		wide[at] = float64(narrow[at])
	}
	for i := range rows {
		description.Labels = append(description.Labels, strconv.Itoa(i%3))
	}
	for _, config := range []stm.Config{{Kind: stm.KMeans, Units: 3, Epochs: 2}, {Kind: stm.STM, Grid: stm.Rect(2, 3), Epochs: 2}} {
		want := must(stm.Fit(t.Context(), must(dataset.New(wide, width, description)), config)).Checksum()
		card := &copying{Backend: cpu.Default()}
		for _, config.Backend = range []backend.Backend{nil, card} {
			if got := must(stm.Fit(t.Context(), must(dataset.New(narrow, width, description)), config)).Checksum(); got != want {
				t.Errorf("%s on %T: got %s, want %s", config.Kind, config.Backend, got, want)
			}
		}
		if card.chunks < 2 {
			t.Errorf("%s: the rows came whole, so they had all been scaled", config.Kind)
		}
	}
}
