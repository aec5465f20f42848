package smnn_test

import (
	"context"
	"testing"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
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
	for name, config := range map[string]smnn.Config{
		"local":     {Epochs: 3},
		"untrained": untrained(smnn.Local),
		"fixed":     {Method: smnn.Fixed},
		"paper":     {Method: smnn.Paper, BatchSize: 8},
	} {
		device := &counting{Backend: cpu.Default()}
		config.Backend = device
		// With no column weights to learn, every row can be scored.
		config.Preparation.Scale = dataset.ScaleStandard
		scores := must(smnn.Fit(t.Context(), blobs(1, rows, 2), config)).TrainingScores()
		if len(device.rows) != 1 || scores.Rows != rows {
			t.Errorf("%s: got sessions of %v rows and scores of %d, want one session and scores of %d", name, device.rows, scores.Rows, rows)
		}
	}
}
