package stm_test

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/collectivetest"
	"github.com/topolearn/topolearn/engine/stm"
	"github.com/topolearn/topolearn/internal/enginetest"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/simd"
)

// documents is sparse rows of three topics, in turn.
type documents struct {
	starts  []int
	indices []int32
	values  []float64
	columns int
	dataset.Description
}

// newDocuments gives each row eight words of its topic's twenty, and four rare ones.
func newDocuments(count, columns int, seed uint64) *documents {
	d := &documents{starts: []int{0}, columns: columns}
	d.Missing = dataset.MissingKeep
	for i := range count {
		random := exact.NewRandom(seed, "documents").Fork(i)
		for k := range 12 {
			word := 20*(i%3) + int(random.Hash(k)%20)
			if k >= 8 {
				word = 60 + int(random.Hash(k)%uint64(columns-61))
			}
			d.indices = append(d.indices, int32(word))
			d.values = append(d.values, 0.5+random.Fork(0).Uniform(k))
		}
		d.starts = append(d.starts, len(d.values))
		d.Labels = append(d.Labels, "abc"[i%3:][:1])
	}
	return d
}

func (d *documents) sparse() *dataset.Dataset {
	return must(dataset.NewSparse(d.starts, d.indices, d.values, d.columns, d.Description))
}

func (d *documents) dense() *dataset.Dataset {
	return must(dataset.New(slices.Concat(rowsOf(d.sparse())...), d.columns, d.Description))
}

func (d *documents) weighted(weight func(i int) float64) *documents {
	for i := range d.Labels {
		d.RowWeights = append(d.RowWeights, weight(i))
	}
	return d
}

func fitSparse(t *testing.T, data *dataset.Dataset, config stm.Config) *stm.Model {
	t.Helper()
	model := fit(t, data, config)
	if !model.IsSparse() {
		t.Fatal("the rows did not stay sparse")
	}
	return model
}

// sparseVarieties can all be trained on dense rows too, from the same start.
func sparseVarieties() map[string]stm.Config {
	logged := dataset.Preparation{
		Scale:      dataset.ScaleNone,
		Transforms: []dataset.Transform{{Function: dataset.Log1p, Columns: []string{"1..90"}}},
		Weights:    []dataset.Weight{{Columns: []string{"x3"}, Factor: 2}},
	}
	return map[string]stm.Config{
		"k-means":        {Kind: stm.KMeans, Units: 5, Preparation: unscaled, Epochs: 4},
		"cosine k-means": {Kind: stm.KMeans, Units: 5, Metric: stm.Cosine, Epochs: 4, Start: stm.StartRandom},
		"som":            {Kind: stm.SOM, Grid: stm.Rect(3, 4), Preparation: logged, Epochs: 4},
		"cosine som":     {Kind: stm.SOM, Grid: stm.Grid{Rows: 3, Columns: 3, Hex: true}, Metric: stm.Cosine, Epochs: 4},
		"stm":            {Grid: stm.Rect(4, 4), Preparation: unscaled, Epochs: 4, WinnerInClass: true},
	}
}

func TestSparseRowsTrainTheMapThatDenseOnesDo(t *testing.T) {
	fractions := func(i int) float64 { return 0.5 + float64(i%7)/3 }
	for name, config := range sparseVarieties() {
		for _, rows := range []*documents{newDocuments(150, 120, 1), newDocuments(150, 120, 2).weighted(fractions)} {
			t.Run(name, func(t *testing.T) {
				if rows.RowWeights != nil && config.Kind == stm.SOM {
					// The principal axes would come from samples of two sizes.
					config.Start = stm.StartRandom
				}
				sparse, dense := fitSparse(t, rows.sparse(), config), fit(t, rows.dense(), config)
				wantNear(t, "prototypes", flat(sparse), 1e-5, flat(dense)...)
				fresh := newDocuments(30, 120, 3)
				want := must(dense.Distances(t.Context(), fresh.dense(), nil))
				wantNear(t, "distances", must(sparse.Distances(t.Context(), fresh.sparse(), nil)), 1e-5, want...)
				// Either map takes rows of either form, and gives both the same answers.
				for _, model := range []*stm.Model{sparse, dense} {
					wantEqual(t, "answers", must(model.Predict(t.Context(), fresh.sparse(), nil)), must(model.Predict(t.Context(), fresh.dense(), nil))...)
				}
			})
		}
	}
}

func TestSparseRowsGiveTheSameBytesEverywhere(t *testing.T) {
	rows := newDocuments(300, 100, 1).weighted(func(i int) float64 { return 1.5 + float64(i%4) })
	rows.values[30] = math.NaN()
	data := rows.sparse()
	// The first two are in a file.
	placings := []collectivetest.Placing{{Ranks: 1, MaxMemory: 120_000}, {Ranks: 2, MaxMemory: 60_000, Ranged: true}, {Ranks: 3}}
	for name, config := range sparseVarieties() {
		t.Run(name, func(t *testing.T) {
			first := fitSparse(t, data, config)
			want := fileOf(first)
			wantUpdated := fileOf(must(first.Update(t.Context(), data, stm.UpdateOptions{})))
			for k, kernels := range simd.Available() {
				other := config
				other.Backend = enginetest.Chunked{Backend: must(cpu.New(cpu.Options{Threads: 1 + 2*k, Kernels: kernels.Name})), Rows: 170 * k}
				if !bytes.Equal(fileOf(fit(t, data, other)), want) {
					t.Errorf("the file differs with %s", kernels.Name)
				}
			}
			for _, placing := range placings {
				err := placing.Run(t.Context(), data, func(ctx context.Context, data *dataset.Large) error {
					model, err := stm.FitLarge(ctx, data, config)
					if err != nil {
						return err
					}
					updated, err := model.UpdateLarge(ctx, data, stm.UpdateOptions{})
					if err == nil && (!bytes.Equal(fileOf(model), want) || !bytes.Equal(fileOf(updated), wantUpdated)) {
						t.Errorf("a file differs with %+v", placing)
					}
					return err
				})
				if err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

// hugeDocuments would take 9 GB if their zeros were filled in.
func hugeDocuments() *documents { return newDocuments(36_000, 30_000, 1) }

func TestSparseRowsResumeFromACheckpoint(t *testing.T) {
	rows := hugeDocuments()
	v := variety{rows.sparse(), stm.Config{Kind: stm.SOM, Grid: stm.Rect(2, 2), Epochs: 3}}
	want := fileOf(fitSparse(t, v.data, v.config))
	v.config.Checkpoint = filepath.Join(t.TempDir(), "run.ckpt")
	v.config.Resume = v.config.Checkpoint
	if fitEpochs(t, v, collectivetest.Placing{Ranks: 2, Ranged: true}, 1) != nil {
		t.Fatal("the fit was not stopped")
	}
	if !bytes.Equal(fileOf(fit(t, v.data, v.config)), want) {
		t.Error("the file differs")
	}
	rows.indices[len(rows.indices)-1]++
	_, err := stm.Fit(t.Context(), rows.sparse(), v.config)
	wantError(t, err, "values or order differ")
}

func TestSparseRowsTakeMemoryByTheirValues(t *testing.T) {
	data := hugeDocuments().sparse()
	for _, config := range []stm.Config{{Kind: stm.KMeans, Units: 3}, {Grid: stm.Rect(3, 3), Metric: stm.Cosine, Epochs: 3}} {
		var scores stm.Scores
		allocated := enginetest.Allocated(func() {
			model := must(fitSparse(t, data, config).Update(t.Context(), data, stm.UpdateOptions{}))
			scores = scoresOf(t, model, data)
		})
		// This counts garbage too. One dense copy of the rows would take 4,320.
		wantBetween(t, "megabytes", 1, float64(allocated)/1e6, 432)
		wantBetween(t, "accuracy", 0.99, scores.Accuracy, 1)
	}
}

func TestWhatNeedsZerosExpandsFewRowsAndRefusesMany(t *testing.T) {
	few, many := newDocuments(60, 120, 1).sparse(), hugeDocuments().sparse()
	for cause, config := range map[string]stm.Config{
		"LVQ":                {Kind: stm.LVQ},
		"the online mode":    {Mode: stm.Online},
		"refining":           {Refine: 1},
		"Manhattan distance": {Metric: stm.Manhattan},
		"this preparation":   {Preparation: dataset.Preparation{Scale: dataset.ScaleStandard}},
	} {
		config.Epochs = 2
		if fit(t, few, config).IsSparse() {
			t.Errorf("%s kept the rows sparse", cause)
		}
		_, err := stm.Fit(t.Context(), many, config)
		wantError(t, err, cause+" needs the zeros of sparse rows filled in, and 36000 rows of 30000 columns pass the limit")
	}
}

func TestANarrowTableInSparseFormIsTreatedAsAnyTable(t *testing.T) {
	rows := newDocuments(60, 70, 1)
	if !bytes.Equal(fileOf(fit(t, rows.sparse(), stm.Config{})), fileOf(fit(t, rows.dense(), stm.Config{}))) {
		t.Error("the file differs")
	}
}

// Standardised, the rare words would decide every distance. Left alone, the amount would.
func TestTheDefaultScaleLetsNeitherRareWordsNorAnAmountDecide(t *testing.T) {
	withAmount := func(seed uint64) *dataset.Dataset {
		rows := newDocuments(300, 1000, seed)
		for i, end := range rows.starts[1:] {
			rows.indices[end-1] = 999
			rows.values[end-1] = 50_000 * exact.NewRandom(seed, "amount").Uniform(i)
		}
		return rows.sparse()
	}
	model := fitSparse(t, withAmount(1), stm.Config{Kind: stm.SOM, Grid: stm.Rect(4, 4)})
	wantBetween(t, "accuracy on new rows", 0.95, scoresOf(t, model, withAmount(2)).Accuracy, 1)
}

func TestTheDefaultScaleDrawsInCounts(t *testing.T) {
	// A few words are said a thousand times, whatever the topic.
	counted := func(seed uint64) *dataset.Dataset {
		rows := newDocuments(300, 400, seed)
		for k, value := range rows.values {
			rows.values[k] = math.Ceil(3 * value)
			if k%120 == 9 {
				rows.values[k] *= 300
			}
		}
		return rows.sparse()
	}
	config := stm.Config{Kind: stm.SOM, Grid: stm.Rect(3, 3)}
	model := fitSparse(t, counted(1), config)
	wantEqual(t, "function", []dataset.Function{model.Settings().Preparation.Transforms[0].Function}, dataset.Asinh)
	wantBetween(t, "accuracy on new rows", 0.95, scoresOf(t, model, counted(2)).Accuracy, 1)
	config.Preparation = unscaled
	wantEqual(t, "transforms when none is asked for", []int{len(fitSparse(t, counted(1), config).Settings().Preparation.Transforms)}, 0)
}

func TestSparseRowsHaveTheProfileOfDenseOnes(t *testing.T) {
	rows := newDocuments(90, 120, 1).weighted(func(i int) float64 { return 0.3 + float64(i%4) })
	rows.values[5] = math.NaN()
	model := fitSparse(t, rows.sparse(), stm.Config{Kind: stm.KMeans})
	options := stm.ProfileOptions{Detailed: true}
	dense := must(model.Profile(t.Context(), rows.dense(), options))
	for at, got := range must(model.Profile(t.Context(), rows.sparse(), options)).Groups {
		want := dense.Groups[at]
		wantNear(t, "means", got.Values, 1e-12, want.Values...)
		wantNear(t, "deviations", got.Details.Deviations, 1e-9, want.Details.Deviations...)
		wantEqual(t, "summary", []string{got.Details.Summary}, want.Details.Summary)
	}
}

func TestARowOfZerosHasADistanceButNoAngle(t *testing.T) {
	rows := newDocuments(60, 120, 1)
	clear(rows.values[:12])
	model := fitSparse(t, rows.sparse(), stm.Config{Kind: stm.KMeans})
	answer := must(model.Predict(t.Context(), rows.sparse(), nil))[0]
	wantNear(t, "distance", []float64{answer.Distance}, 1e-9, math.Sqrt(squaredGap(model.Prototypes()[answer.Unit], make([]float64, 120))))
	_, err := stm.Fit(t.Context(), rows.sparse(), stm.Config{Metric: stm.Cosine})
	wantError(t, err, "all zeros")
	rows.Missing = dataset.MissingDrop
	wantEqual(t, "skipped", []int{scoresOf(t, fitSparse(t, rows.sparse(), stm.Config{Metric: stm.Cosine}), rows.sparse()).SkippedRows}, 1)
}

func TestSparseValuesOfAnySizeGiveTheSameWinners(t *testing.T) {
	config := stm.Config{Kind: stm.KMeans, Units: 4}
	plain := newDocuments(90, 120, 1).sparse()
	want := winnersOf(t, fitSparse(t, plain, config), plain)
	for _, factor := range []float64{0x1p-200, 0x1p200} {
		rows := newDocuments(90, 120, 1)
		for k := range rows.values {
			rows.values[k] *= factor
		}
		wantEqual(t, fmt.Sprint("winners at ", factor), winnersOf(t, fitSparse(t, rows.sparse(), config), rows.sparse()), want...)
	}
}

// cardWithoutSparseKernels states no capabilities, and refuses every map.
type cardWithoutSparseKernels struct{ backend.Backend }

func (cardWithoutSparseKernels) Name() string { return "card" }

func (cardWithoutSparseKernels) OpenMap(context.Context, backend.MapSpec) (backend.MapSession, error) {
	return nil, backend.ErrUnsupported
}

func TestSparseRowsLeaveACardWithANotice(t *testing.T) {
	data := newDocuments(60, 120, 1).sparse()
	var notices []string
	card := cardWithoutSparseKernels{cpu.Default()}
	model := fitSparse(t, data, stm.Config{Backend: card, Notice: func(notice string) { notices = append(notices, notice) }})
	if said := strings.Join(notices, "\n"); !strings.Contains(said, "since card has no kernels for sparse rows") {
		t.Errorf("the notices are %q", said)
	}
	wantEqual(t, "answers", must(model.Predict(t.Context(), data, card)), must(fit(t, data, stm.Config{}).Predict(t.Context(), data, nil))...)
}
