package stm_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/collectivetest"
	"github.com/topolearn/topolearn/engine/stm"
)

// batchVarieties adds the cases in which ranks see unlike rows.
func batchVarieties() map[string]variety {
	all := map[string]variety{}
	for name, v := range varieties() {
		v.config.Refine = 0
		if v.config.NeedsMemory() == "" && v.data.AnchorValues() == nil {
			all[name] = v
		}
	}
	rows, labels := blobs(300, 3, 4)
	slices.Sort(labels)
	labels[0], labels[299] = "one row", ""
	all["sorted, with a class of one"] = variety{tableOf(rows, labels...), stm.Config{}}
	all["robust"] = variety{tableOf(rows), stm.Config{Start: stm.StartRandom, Preparation: dataset.Preparation{Scale: dataset.ScaleRobust}}}
	all["empty units"] = variety{tableOf(rows), stm.Config{Kind: stm.KMeans, Prototypes: tableOf(slices.Repeat(rows[:1], 6))}}

	values := slices.Concat(rows...)
	for at := 0; at < len(values); at += 17 {
		values[at] = math.NaN()
	}
	clear(values[30:36])
	for name, missing := range map[string]dataset.Missing{"dropped": dataset.MissingDrop, "filled": dataset.MissingMean} {
		data := must(dataset.New(values, 3, dataset.Description{Labels: labels, Schema: dataset.Schema{Missing: missing}}))
		all[name], all[name+" cosine"] = variety{data, stm.Config{}}, variety{data, stm.Config{Metric: stm.Cosine}}
	}
	all["beyond float32"] = variety{column(1, 2, 3, 4, 5, 6, 7, 8, 9, 1e60), stm.Config{Kind: stm.KMeans, Units: 3, Preparation: unscaled}}
	return all
}

func wantSameEverywhere(t *testing.T, v variety, placings ...collectivetest.Placing) {
	t.Helper()
	want := fit(t, v.data, v.config)
	wantScores := scoresOf(t, want, v.data)
	for _, placing := range placings {
		err := placing.Run(t.Context(), v.data, func(ctx context.Context, data *dataset.Large) error {
			model, own, err := stm.FitAndScore(ctx, data, v.config, nil)
			if err != nil {
				return err
			}
			if !bytes.Equal(fileOf(model), fileOf(want)) {
				return errors.New("the file differs")
			}
			if !reflect.DeepEqual(own, wantScores) {
				return fmt.Errorf("the fit gave the scores %+v, want %+v", own, wantScores)
			}
			scores, err := model.EvaluateParts(ctx, data.Parts(), data.Options().Ranks, nil)
			if err == nil && !reflect.DeepEqual(scores, wantScores) {
				return fmt.Errorf("got the scores %+v, want %+v", scores, wantScores)
			}
			return err
		})
		if err != nil {
			t.Errorf("%+v: %v", placing, err)
		}
	}
}

func TestFilesAndRanksLeaveTheBytesAlone(t *testing.T) {
	for name, v := range batchVarieties() {
		t.Run(name, func(t *testing.T) {
			v.config.Epochs = 3
			wantSameEverywhere(t, v, collectivetest.Placings...)
		})
	}
}

func TestSamplesOfManyRowsAreTheSameEverywhere(t *testing.T) {
	config := stm.Config{Kind: stm.KMeans, Units: 4, Epochs: 2, Preparation: dataset.Preparation{Scale: dataset.ScaleRobust, Components: 2}}
	wantSameEverywhere(t, variety{blobTable(140_000, 2), config},
		collectivetest.Placing{Ranks: 1, MaxMemory: 1 << 20}, collectivetest.Placing{Ranks: 2, MaxMemory: 1 << 20})
}

func TestWhatCannotStreamSaysSoBeforeItStarts(t *testing.T) {
	for name, v := range varieties() {
		if v.config.NeedsMemory() == "" && v.data.AnchorValues() == nil {
			continue
		}
		v.config.Progress = func(stm.Progress) { t.Errorf("%s ran an epoch", name) }
		for _, placing := range []collectivetest.Placing{{Ranks: 1, MaxMemory: 9000}, {Ranks: 2}} {
			wantError(t, placing.Run(t.Context(), v.data, func(ctx context.Context, data *dataset.Large) error {
				_, err := stm.FitLarge(ctx, data, v.config)
				return err
			}), "needs all the rows in the memory of one process")
		}
	}
}

func TestMoreRanksThanRowsAreRefused(t *testing.T) {
	wantError(t, collectivetest.Placing{Ranks: 3}.Run(t.Context(), column(1, 2), func(ctx context.Context, data *dataset.Large) error {
		_, err := stm.FitLarge(ctx, data, stm.Config{})
		return err
	}), "use fewer ranks")
}
