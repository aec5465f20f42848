package smnn_test

import (
	"bytes"
	"context"
	"errors"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/collectivetest"
	"github.com/topolearn/topolearn/engine/smnn"
	"github.com/topolearn/topolearn/internal/enginetest"
	"github.com/topolearn/topolearn/internal/modelfile"
	"github.com/topolearn/topolearn/internal/simd"
)

// wideColumns is enough for a small support to be solved by its distances.
const wideColumns = 1040

// widened writes each row out again and again, which stretches all distances alike.
func widened(rows [][]float64) (wide [][]float64) {
	for _, row := range rows {
		wide = append(wide, slices.Repeat(row, 1+wideColumns/len(row)))
	}
	return wide
}

func TestWideCoordinatesMinimiseTheirObjective(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows, queries := awkwardRows(t, 20)
		rows = widened(rows[:min(len(rows), 40)])
		config := untrained(smnn.Local)
		lambda := rapid.SampledFrom([]float64{0, 1e-4, 0.1, 3, 1000}).Draw(t, "locality")
		config.Locality = &lambda
		m := must(smnn.Fit(context.Background(), table("ab", rows...), config))
		for _, x := range widened(queries[4:]) {
			checkMinimum(t, m, rows, x, lambda)
		}
	})
}

func TestWideRowsGetTheCoordinatesOfNarrowOnes(t *testing.T) {
	rows := normalRows(1, 100, 30)
	queries := append(normalRows(2, 10, 30), rows[0])
	for _, lambda := range []float64{0, 0.03, 0.3} {
		config := untrained(smnn.Local)
		config.Locality = &lambda
		narrow := must(smnn.Fit(t.Context(), table("ab", rows...), config))
		wide := must(smnn.Fit(t.Context(), table("ab", widened(rows)...), config))
		for i, x := range widened(queries) {
			if got, want := coordinates(wide, x...), coordinates(narrow, queries[i]...); !sameCoordinates(got, want, 1e-6) {
				t.Errorf("at locality %v the coordinates are %v, want %v", lambda, got, want)
			}
		}
	}
}

func TestAWideNetworkIsTheSameOnAnyThreadsKernelsAndRows(t *testing.T) {
	data, unseen := blobs(1, 70, wideColumns), blobs(2, 40, wideColumns)
	config := smnn.Config{Preparation: unscaled, Epochs: 2}
	want := must(smnn.Fit(t.Context(), data, config))
	for at, kernels := range simd.Available() {
		config.Backend = must(cpu.New(cpu.Options{Threads: 1 + 2*(at%2), Kernels: kernels.Name}))
		if must(smnn.Fit(t.Context(), data, config)).Checksum() != want.Checksum() {
			t.Errorf("the model differs on the %s kernels", kernels.Name)
		}
	}
	wantSameAnswersAloneFromItsFile(t, want, unseen)
}

func wantSameAnswersAloneFromItsFile(t *testing.T, m *smnn.Model, data *dataset.Dataset) {
	t.Helper()
	loaded := must(smnn.Read(bytes.NewReader(fileOf(m))))
	for i, want := range must(m.Predict(t.Context(), data, nil)) {
		if got := must(loaded.PredictRow(data.Row(nil, i))); !reflect.DeepEqual(got, want) {
			t.Fatalf("row %d gets %+v, want %+v", i, got, want)
		}
	}
	if !bytes.Equal(fileOf(loaded), fileOf(m)) {
		t.Error("the loaded model writes another file")
	}
}

func TestAWideFitTakesAFewCopiesOfItsRows(t *testing.T) {
	const rows, columns = 100, 5000
	data := blobs(1, rows, columns)
	config := smnn.Config{Preparation: unscaled, Backend: must(cpu.New(cpu.Options{Threads: 2}))}
	allocated := enginetest.Allocated(func() { must(smnn.Fit(t.Context(), data, config)) })
	if copies := allocated / (8 * rows * columns); copies > 20 {
		t.Errorf("the fit allocated %d times its rows", copies)
	}
}

func TestOneRowFromALargeFileNeedsNoIndex(t *testing.T) {
	// Whole numbers have ties, which the saved lifts must break as the model's own did.
	rows := make([][]float64, 9000)
	for i := range rows {
		rows[i] = slices.Repeat([]float64{float64(i / 100), float64(i % 100)}, 32)
	}
	config := untrained(smnn.Local)
	config.Locality = new(0.0)
	m := must(smnn.Fit(t.Context(), table("abc", rows...), config))
	file := fileOf(m)
	allocated := enginetest.Allocated(func() { must(must(smnn.Read(bytes.NewReader(file))).PredictRow(rows[0])) })
	if besides := allocated - len(file); besides > 8*len(rows)*len(rows[0])*5/4 {
		t.Errorf("besides its file of %d bytes, one row took %d", len(file), besides)
	}
	var centres [][]float64
	for i := range 60 {
		centres = append(centres, slices.Repeat([]float64{float64(i) + 0.5, 7.5}, 32))
	}
	wantSameAnswersAloneFromItsFile(t, m, table("abc", centres...))
}

// manyClasses has so many rows for each class.
func manyClasses(classes, each int) *dataset.Dataset {
	centres, rows := normalRows(1, classes, 3), normalRows(2, classes*each, 3)
	var description dataset.Description
	for i, row := range rows {
		for j := range row {
			row[j] += 20 * centres[i%classes][j]
		}
		description.Labels = append(description.Labels, "c"+strconv.Itoa(i%classes))
	}
	return must(dataset.New(slices.Concat(rows...), 3, description))
}

func TestTheConfusionOfManyClassesIsSavedByItsCells(t *testing.T) {
	const classes = 300
	config := untrained(smnn.Local)
	config.Locality = new(0.1)
	m := must(smnn.Fit(t.Context(), manyClasses(classes, 2), config))
	var description struct{ Training struct{ Confusion [][]int } }
	if err := must(modelfile.Decode(bytes.NewReader(fileOf(m)))).Describe(&description); err != nil || description.Training.Confusion != nil {
		t.Errorf("the description has %d rows of confusion: %v", len(description.Training.Confusion), err)
	}
	got := must(smnn.Read(bytes.NewReader(fileOf(m)))).TrainingScores()
	if len(got.Confusion) != classes || !reflect.DeepEqual(got, m.TrainingScores()) {
		t.Error("the loaded model has other training scores")
	}
}

func TestManyClassesStreamWithOneTableOfSums(t *testing.T) {
	const classes = 1050
	data := manyClasses(classes, 2)
	config := smnn.Config{Preparation: unscaled, Epochs: 1, Locality: new(0.1), BatchSize: classes, Support: smnn.Support{Rule: smnn.SupportRandom, Count: classes}}
	var checksums []string
	var allocated []int
	for _, threads := range []int{1, 4} {
		config.Backend = must(cpu.New(cpu.Options{Threads: threads}))
		allocated = append(allocated, enginetest.Allocated(func() {
			m := must(fitPlaced(t.Context(), collectivetest.Placing{Ranks: 1, MaxMemory: 10 << 20}, data, config))
			checksums = append(checksums, m.Checksum())
		}))
	}
	const table = 8 * classes * classes
	if checksums[0] != checksums[1] || allocated[1]-allocated[0] > table {
		t.Errorf("one thread and four gave %v, and allocated %v bytes for weights of %d", checksums, allocated, table)
	}
}

func TestEachLongStepIsReportedAndCanBeStopped(t *testing.T) {
	data := blobs(1, 200, 3)
	for _, step := range []string{"choosing the support", "choosing the locality", "training again to score"} {
		ctx, cancel := context.WithCancel(t.Context())
		config := smnn.Config{Preparation: unscaled, Support: smnn.Support{Rule: smnn.SupportMedoids, Count: 60}}
		config.StepProgress = func(name string, done, total int) {
			if done < 0 || done > total {
				t.Errorf("%s: %d of %d", name, done, total)
			}
			if name == step {
				cancel()
			}
		}
		if _, err := smnn.Fit(ctx, data, config); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", step, err)
		}
		cancel()
	}
}
