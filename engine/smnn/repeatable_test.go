package smnn_test

import (
	"bytes"
	"math/rand/v2"
	"reflect"
	"sync"
	"testing"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/smnn"
	"github.com/topolearn/topolearn/internal/simd"
)

type trainingCase struct {
	data   *dataset.Dataset
	config smnn.Config
}

func trainingCases() map[string]trainingCase {
	return map[string]trainingCase{
		"local, scanned":   {blobs(1, 1100, 13), smnn.Config{}},
		"local, in a tree": {blobs(2, 2500, 2), smnn.Config{}},
		"medoids of a pca": {blobs(3, 600, 30), smnn.Config{Support: smnn.Support{Rule: smnn.SupportMedoids}, Preparation: dataset.Preparation{Components: 5}}},
		"paper, looked up": {blobs(4, 300, 2), smnn.Config{Method: smnn.Paper}},
		"paper, walked":    {blobs(5, 200, 7), smnn.Config{Method: smnn.Paper, BatchSize: 32}},
		"fixed":            {blobs(6, 150, 3), smnn.Config{Method: smnn.Fixed}},
	}
}

func TestThreadsAndKernelsLeaveTheFileTheSame(t *testing.T) {
	for name, c := range trainingCases() {
		want := fileOf(must(smnn.Fit(t.Context(), c.data, c.config)))
		for k, threads := range []int{1, 3, 2} {
			kernels := simd.Available()[k%len(simd.Available())].Name
			c.config.Backend = must(cpu.New(cpu.Options{Threads: threads, Kernels: kernels}))
			if !bytes.Equal(fileOf(must(smnn.Fit(t.Context(), c.data, c.config))), want) {
				t.Errorf("%s: the model differs on %d threads with %s kernels", name, threads, kernels)
			}
		}
	}
}

func TestALoadedModelAnswersAsBeforeAloneOrInBulk(t *testing.T) {
	for name, c := range trainingCases() {
		m := must(smnn.Fit(t.Context(), c.data, c.config))
		loaded := must(smnn.Read(bytes.NewReader(fileOf(m))))
		if loaded.Checksum() != m.Checksum() || !bytes.Equal(fileOf(loaded), fileOf(m)) {
			t.Errorf("%s: loading changed the model", name)
		}
		fresh := blobs(9, 70, len(m.Schema().Columns))
		want := must(m.Predict(t.Context(), fresh, nil))
		var readers sync.WaitGroup
		for i, explanation := range must(m.ExplainAll(t.Context(), fresh, nil)) {
			readers.Go(func() {
				row := fresh.Row(nil, i)
				if got := must(loaded.PredictRow(row)); !reflect.DeepEqual(got, want[i]) || !reflect.DeepEqual(got, explanation.Prediction) {
					t.Errorf("%s, row %d: got %v, want %v", name, i, got, want[i])
				}
				if got := must(loaded.Explain(row)); !reflect.DeepEqual(got, explanation) {
					t.Errorf("%s, row %d: the explanation is %v, want %v", name, i, got, explanation)
				}
			})
		}
		readers.Wait()
	}
}

func TestAModelsSettingsTrainItAgain(t *testing.T) {
	for name, c := range trainingCases() {
		m := must(smnn.Fit(t.Context(), c.data, c.config))
		if again := must(smnn.Fit(t.Context(), c.data, m.Settings())); again.Checksum() != m.Checksum() {
			t.Errorf("%s: the settings %+v give another model", name, m.Settings())
		}
	}
}

// Whole numbers put many points on one sphere, and many rows on one point.
func TestTheOrderOfTheRowsChangesNoPrediction(t *testing.T) {
	for _, width := range []int{2, 3, 6} {
		random := rand.New(rand.NewPCG(uint64(width), 0))
		rows := normalRows(1, 200, width)
		for _, row := range rows {
			for j := range row {
				row[j] = float64(random.IntN(4))
			}
		}
		data, fresh := table("aab", rows...), table("a", append(normalRows(2, 50, width), rows[:20]...)...)
		shuffled := must(data.Subset(random.Perm(data.Len())))
		for _, config := range []smnn.Config{
			{}, {Epochs: smnn.NoEpochs}, {Locality: new(0.0)}, {Method: smnn.Paper}, {Method: smnn.Fixed}, {Support: smnn.Support{Rule: smnn.SupportMedoids}},
		} {
			want := must(must(smnn.Fit(t.Context(), data, config)).Predict(t.Context(), fresh, nil))
			if got := must(must(smnn.Fit(t.Context(), shuffled, config)).Predict(t.Context(), fresh, nil)); !reflect.DeepEqual(got, want) {
				t.Errorf("%d columns, %+v: the predictions differ", width, config)
			}
		}
	}
}
