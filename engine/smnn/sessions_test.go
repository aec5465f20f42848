package smnn_test

import (
	"context"
	"testing"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/smnn"
)

// counting is a CPU that keeps the rows of each session that it opens.
type counting struct {
	*cpu.Backend
	rows []int
}

func (c *counting) OpenSimplicial(ctx context.Context, spec backend.SimplicialSpec) (backend.SimplicialSession, error) {
	c.rows = append(c.rows, spec.Coordinates.Rows())
	return c.Backend.OpenSimplicial(ctx, spec)
}

func TestAFitTrainsAndScoresInOneSession(t *testing.T) {
	const rows = 90
	for name, c := range map[string]struct {
		config   smnn.Config
		wantRows int
	}{
		"local":     {smnn.Config{}, rows},
		"untrained": {smnn.Config{Epochs: smnn.NoEpochs}, rows},
		"fixed":     {smnn.Config{Method: smnn.Fixed}, rows},
		// A row trains its own vertex, and is scored without it.
		"paper": {smnn.Config{Method: smnn.Paper, BatchSize: 8}, 2 * rows},
	} {
		device := &counting{Backend: cpu.Default()}
		c.config.Backend = device
		scores := must(smnn.Fit(t.Context(), blobs(1, rows, 2), c.config)).TrainingScores()
		if len(device.rows) != 1 || device.rows[0] != c.wantRows || scores.Rows != rows {
			t.Errorf("%s: got sessions of %v rows and scores of %d, want one of %d and scores of %d", name, device.rows, scores.Rows, c.wantRows, rows)
		}
	}
}
