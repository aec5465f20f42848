package smnn_test

import (
	"bytes"
	"context"
	"errors"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/collectivetest"
	"github.com/topolearn/topolearn/engine/smnn"
	"github.com/topolearn/topolearn/internal/option"
)

// manyRows is more than a streamed fit samples, and littleMemory too little for them.
const manyRows, littleMemory = 36_000, 1 << 20

var (
	smallSupport = smnn.Support{Rule: smnn.SupportRandom, Count: 60}
	// quick leaves nothing to be tuned.
	quick = smnn.Config{Support: smallSupport, Epochs: 4, Locality: new(0.1), Preparation: dataset.Preparation{Scale: dataset.ScaleStandard}}
)

// fitPlaced returns the first rank's model. It alone is told of progress.
func fitPlaced(ctx context.Context, placing collectivetest.Placing, data *dataset.Dataset, config smnn.Config) (first *smnn.Model, err error) {
	err = placing.Run(ctx, data, func(ctx context.Context, data *dataset.Large) (err error) {
		if ranks := data.Options().Ranks; ranks != nil && ranks.Rank() > 0 {
			quiet := config
			quiet.Progress = nil
			_, err = smnn.FitLarge(ctx, data, quiet)
			return err
		}
		first, err = smnn.FitLarge(ctx, data, config)
		return err
	})
	return first, err
}

func streaming(ranks int) collectivetest.Placing {
	return collectivetest.Placing{Ranks: ranks, MaxMemory: littleMemory, Ranged: ranks == 2}
}

func TestRanksAndFilesLeaveAModelThatFitsInMemoryAlone(t *testing.T) {
	data := blobs(1, 300, 3)
	for _, method := range []smnn.Method{smnn.Local, smnn.Paper, smnn.Fixed} {
		config := smnn.Config{Method: method}
		want := must(smnn.Fit(t.Context(), data, config))
		scores := must(want.Evaluate(t.Context(), data, nil))
		for _, placing := range collectivetest.Placings {
			if !bytes.Equal(fileOf(must(fitPlaced(t.Context(), placing, data, config))), fileOf(want)) {
				t.Errorf("%s, %+v: the file differs", method, placing)
			}
			err := placing.Run(t.Context(), data, func(ctx context.Context, data *dataset.Large) error {
				got, err := want.EvaluateParts(ctx, data.Parts(), data.Options().Ranks, nil)
				if !reflect.DeepEqual(got, scores) {
					t.Errorf("%s, %+v: got %+v, want %+v", method, placing, got, scores)
				}
				return err
			})
			if err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestAStreamedFitIsTheSameOnAnyRanksAndAsAccurate(t *testing.T) {
	data := blobs(1, manyRows, 2)
	unseen := blobs(2, 3000, 2)
	config := quick
	streamed := must(fitPlaced(t.Context(), streaming(1), data, config))
	for _, ranks := range []int{2, 3} {
		if !bytes.Equal(fileOf(must(fitPlaced(t.Context(), streaming(ranks), data, config))), fileOf(streamed)) {
			t.Errorf("the file differs on %d ranks", ranks)
		}
	}
	whole := must(smnn.Fit(t.Context(), data, config))
	got, want := must(streamed.Evaluate(t.Context(), unseen, nil)), must(whole.Evaluate(t.Context(), unseen, nil))
	if bytes.Equal(fileOf(streamed), fileOf(whole)) || streamed.TrainingRows() != manyRows {
		t.Errorf("want a streamed fit of all the rows, and got one of %d", streamed.TrainingRows())
	}
	if !near(got.Accuracy, want.Accuracy, 0.01) || !near(*got.LogLoss, *want.LogLoss, 0.02) {
		t.Errorf("streamed: %g and %g; in memory: %g and %g", got.Accuracy, *got.LogLoss, want.Accuracy, *want.LogLoss)
	}
}

// With one batch and the same vertices, both ways take the same steps.
func TestStreamedStepsAreThoseInMemory(t *testing.T) {
	// The sphere depends on the sample, so far corners keep every row away from it.
	corners := [][]float64{{-9, -9}, {-9, 14}, {15, -9}, {14, 13}}
	data, support := blobs(1, manyRows, 2), smnn.Support{Rows: table("abc", append(corners, normalRows(3, 20, 2)...)...)}
	config := smnn.Config{Method: smnn.Paper, Radius: 300, Support: support, Preparation: unscaled, Epochs: 3, BatchSize: manyRows}
	got, want := must(fitPlaced(t.Context(), streaming(2), data, config)).History().Errors, must(smnn.Fit(t.Context(), data, config)).History().Errors
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return near(a, b, 1e-9) }) || !(got[2] < got[0]) {
		t.Errorf("the losses are %v, want %v", got, want)
	}
}

func TestWhatCannotStreamSaysSoBeforeItTrains(t *testing.T) {
	data := blobs(1, manyRows, 2)
	for problem, config := range map[string]smnn.Config{
		`the support "all" needs all the rows`: {Support: smnn.Support{Rule: smnn.SupportAll}},
		"give at most 8192":                    {Support: smnn.Support{Rule: smnn.SupportMedoids, Share: 0.5}},
		option.BatchSize + " of at least 141":  {Support: smallSupport, Method: smnn.Paper},
	} {
		config.Progress = func(smnn.Progress) { t.Error("the fit began") }
		_, err := fitPlaced(t.Context(), streaming(1), data, config)
		wantError(t, err, problem)
	}
}

func TestAStoppedFitResumesToTheSameBytes(t *testing.T) {
	for rows, placings := range map[int][2]collectivetest.Placing{300: {{Ranks: 1}, {Ranks: 2}}, manyRows: {streaming(2), streaming(1)}} {
		data, config := blobs(1, rows, 2), quick
		want := fileOf(must(fitPlaced(t.Context(), placings[1], data, config)))
		ctx, cancel := context.WithCancel(t.Context())
		config.Checkpoint, config.Progress = filepath.Join(t.TempDir(), "run.ckpt"), func(p smnn.Progress) {
			if p.Epoch == 2 {
				cancel()
			}
		}
		if _, err := fitPlaced(ctx, placings[0], data, config); !errors.Is(err, context.Canceled) {
			t.Fatalf("got %v, want an interruption", err)
		}
		var epochs []int
		config.Resume, config.Progress = config.Checkpoint, func(p smnn.Progress) { epochs = append(epochs, p.Epoch) }
		got := fileOf(must(fitPlaced(t.Context(), placings[1], data, config)))
		epochs = slices.DeleteFunc(epochs, func(epoch int) bool { return epoch == 0 })
		if !bytes.Equal(got, want) || !slices.Equal(epochs, []int{3, 4}) {
			t.Errorf("%d rows: want the same file from epochs 3 and 4, and ran %v", rows, epochs)
		}
		if rows == manyRows {
			_, err := smnn.Fit(t.Context(), data, config)
			wantError(t, err, "streaming was true and is false")
		}
	}
}

// The model's probability rises with the value, so the area is that of the values themselves.
func TestROCAreaOfManyRowsIsNearTheExactOne(t *testing.T) {
	rows := normalRows(1, 300_000, 1)
	var byClass [2][]float64
	for i, row := range rows {
		row[0] += float64(i % 2)
		byClass[i%2] = append(byClass[i%2], row[0])
	}
	slices.Sort(byClass[0])
	ordered := 0
	for _, value := range byClass[1] {
		below, _ := slices.BinarySearch(byClass[0], value)
		ordered += below
	}
	model := must(smnn.Fit(t.Context(), table("ab", []float64{-10}, []float64{10}), untrained(smnn.Fixed)))
	got, want := *must(model.Evaluate(t.Context(), table("ab", rows...), nil)).ROCAUC, float64(ordered)/(150_000*150_000)
	if !near(got, want, 1e-5) {
		t.Errorf("the area is %g, want %g", got, want)
	}
}
