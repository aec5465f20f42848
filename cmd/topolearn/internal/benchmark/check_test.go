package benchmark

import (
	"context"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine/backend"
)

// careless is a device that gives every row it is asked about to unit 0.
type careless struct{ backend.Backend }

type carelessSession struct{ backend.MapSession }

func (c careless) OpenMap(ctx context.Context, spec backend.MapSpec) (backend.MapSession, error) {
	session, err := c.Backend.OpenMap(ctx, spec)
	return carelessSession{session}, err
}

func (s carelessSession) Assign(ctx context.Context, search backend.Search) error {
	defer clear(search.Winners)
	return s.MapSession.Assign(ctx, search)
}

func TestAWrongDeviceGetsNoTime(t *testing.T) {
	all, err := workloads(FewestRows, 1)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := all[0].time(t.Context(), careless{cpu.Default()}); err == nil || !strings.Contains(err.Error(), "went to a unit") {
		t.Errorf("wrong winners gave %v", err)
	}
	if _, err := all[0].time(t.Context(), cpu.Default()); err == nil || !strings.Contains(err.Error(), "an earlier run's") {
		t.Errorf("a second, different model gave %v", err)
	}
}
