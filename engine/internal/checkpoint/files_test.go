package checkpoint_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/collectivetest"
	"github.com/topolearn/topolearn/engine/smnn"
	"github.com/topolearn/topolearn/engine/stm"
	"github.com/topolearn/topolearn/internal/demodata"
)

var fits = map[string]func(ctx context.Context, data *dataset.Large, path string) error{
	"map": func(ctx context.Context, data *dataset.Large, path string) error {
		_, err := stm.FitLarge(ctx, data, stm.Config{Checkpoint: path, Epochs: 1})
		return err
	},
	"network": func(ctx context.Context, data *dataset.Large, path string) error {
		_, err := smnn.FitLarge(ctx, data, smnn.Config{Checkpoint: path, Epochs: 1})
		return err
	},
}

func TestEveryRankRefusesToReplaceWhatIsNoCheckpoint(t *testing.T) {
	iris, err := demodata.Iris()
	if err != nil {
		t.Fatal(err)
	}
	model, err := stm.Fit(t.Context(), iris, stm.Config{Epochs: 1})
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	if err := errors.Join(model.Save("map.topo"), os.WriteFile("notes", []byte("notes"), 0o666)); err != nil {
		t.Fatal(err)
	}
	problems := map[string]string{"map.topo": "finished model", "notes": "not a checkpoint", filepath.Join("absent", "run.ckpt"): "no folder"}
	for path, problem := range problems {
		before, _ := os.ReadFile(path)
		for name, fit := range fits {
			// No rank passes on its error, so nothing ends one that is left waiting.
			err := collectivetest.Placing{Ranks: 3}.Run(t.Context(), iris, func(ctx context.Context, data *dataset.Large) error {
				if err := fit(ctx, data, path); !strings.Contains(fmt.Sprint(err), problem) {
					t.Errorf("%s, %s, rank %d: got %v, want %q", name, path, data.Options().Ranks.Rank(), err, problem)
				}
				return nil
			})
			if after, _ := os.ReadFile(path); err != nil || !bytes.Equal(before, after) {
				t.Fatalf("%s changed %s (%v)", name, path, err)
			}
		}
	}
	for name, fit := range fits {
		// The second replaces the first's checkpoint.
		if err := fit(t.Context(), iris.Large(), "run.ckpt"); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
