package stm_test

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/collectivetest"
	"github.com/topolearn/topolearn/engine/stm"
)

// fitEpochs ends a fit after so many more epochs, and returns nil if it had not finished.
func fitEpochs(t *testing.T, v variety, placing collectivetest.Placing, epochs int) (finished *stm.Model) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err := placing.Run(ctx, v.data, func(ctx context.Context, data *dataset.Large) error {
		config, ranks := v.config, data.Options().Ranks
		if ranks != nil && ranks.Rank() > 0 {
			_, err := stm.FitLarge(ctx, data, config)
			return err
		}
		config.Progress = func(stm.Progress) {
			epochs--
			if epochs == 0 {
				cancel()
			}
		}
		var err error
		finished, err = stm.FitLarge(ctx, data, config)
		return err
	})
	if err != nil && !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	return finished
}

func TestAFitStoppedAfterEveryEpochEndsWithTheSameBytes(t *testing.T) {
	for name, v := range varieties() {
		t.Run(name, func(t *testing.T) {
			epochs := 0
			v.config.Epochs, v.config.Progress = 3, func(stm.Progress) { epochs++ }
			want, placings := fileOf(fit(t, v.data, v.config)), collectivetest.Placings
			if v.config.NeedsMemory() != "" || v.data.AnchorValues() != nil {
				placings = []collectivetest.Placing{{Ranks: 1}}
			}
			path := filepath.Join(t.TempDir(), "run.ckpt")
			v.config.Checkpoint = path
			v.config.Resume = path
			v.config.Progress = nil
			for stop := range epochs {
				if fitEpochs(t, v, placings[stop%len(placings)], 1) != nil && stop+1 < epochs {
					t.Fatalf("the fit finished at stop %d of %d", stop, epochs)
				}
			}
			v.config.Progress = func(p stm.Progress) { t.Errorf("epoch %d ran again", p.Epoch) }
			if !bytes.Equal(fileOf(fit(t, v.data, v.config)), want) {
				t.Error("the file differs")
			}
		})
	}
}

func TestACheckpointRefusesOtherDataAndSettingsByName(t *testing.T) {
	rows, labels := blobs(60, 2, 1)
	path, same := filepath.Join(t.TempDir(), "run.ckpt"), tableOf(rows, labels...)
	fit(t, same, stm.Config{Checkpoint: path})
	saved := must(os.ReadFile(path))
	swapped, relabelled := slices.Clone(rows), slices.Clone(labels)
	swapped[0] = rows[3]
	swapped[3] = rows[0]
	relabelled[59] = "a"
	for problem, v := range map[string]variety{
		"it has 60 training rows, and these are 59": {data: tableOf(rows[:59], labels[:59]...)},
		"values or order differ":                    {data: tableOf(swapped, labels...)},
		"labels differ":                             {data: tableOf(rows, relabelled...)},
		"epochs was 20 and is 21":                   {same, stm.Config{Epochs: 21}},
		"seed was 0 and is 7":                       {same, stm.Config{Seed: 7}},
		"grid rows was 6 and is 4":                  {same, stm.Config{Grid: stm.Rect(4, 6)}},
		`scale was "standard" and is "none"`:        {same, stm.Config{Preparation: unscaled}},
	} {
		v.config.Resume = path
		_, err := stm.Fit(t.Context(), v.data, v.config)
		wantError(t, err, problem)
	}
	if !bytes.Equal(must(os.ReadFile(path)), saved) {
		t.Error("a refusal changed the checkpoint")
	}
}

func TestOnlyACheckpointIsResumed(t *testing.T) {
	folder := t.TempDir()
	model, text := filepath.Join(folder, "map.topo"), filepath.Join(folder, "notes.txt")
	if err := errors.Join(fit(t, iris(), stm.Config{}).Save(model), os.WriteFile(text, []byte("notes"), 0o666)); err != nil {
		t.Fatal(err)
	}
	for path, problem := range map[string]string{model: "finished model", text: "not a checkpoint", text + "x": "cannot resume"} {
		_, err := stm.Fit(t.Context(), iris(), stm.Config{Resume: path})
		wantError(t, err, problem)
	}
}
