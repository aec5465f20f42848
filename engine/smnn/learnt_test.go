package smnn_test

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/smnn"
)

// drawn makes a table of normal rows, and gives each its label or its target.
func drawn[Answer string | float64](seed uint64, count, width int, answer func(row []float64, noise float64) Answer) *dataset.Dataset {
	rows := normalRows(seed, count, width+1)
	var values []float64
	var d dataset.Description
	for _, row := range rows {
		values = append(values, row[:width]...)
		switch answer := any(answer(row, row[width])).(type) {
		case string:
			d.Labels = append(d.Labels, answer)
		case float64:
			d.TargetValues = append(d.TargetValues, answer)
		}
	}
	return must(dataset.New(values, width, d))
}

func coinFlip(_ []float64, noise float64) string { return fmt.Sprint(noise > 0) }

func TestCoinFlipsGetTrainingScoresOfChance(t *testing.T) {
	data := drawn(1, 600, 4, coinFlip)
	for name, config := range map[string]smnn.Config{
		"default": {}, "epochs": {Epochs: 20}, "medoids": {Support: smnn.Support{Rule: smnn.SupportMedoids}}, "paper": {Method: smnn.Paper, Epochs: 5},
	} {
		scores := must(smnn.Fit(t.Context(), data, config)).TrainingScores()
		if !near(*scores.ROCAUC, 0.5, 0.07) || !near(scores.Accuracy, 0.5, 0.07) {
			t.Errorf("%s: the AUC is %.3f and the accuracy %.3f", name, *scores.ROCAUC, scores.Accuracy)
		}
	}
}

// The chance of the class is Φ(x1 + x2).
func TestProbabilitiesAreNearTheTrueOnesAmongColumnsOfNoise(t *testing.T) {
	class := func(row []float64, noise float64) string { return fmt.Sprint(row[0]+row[1] > noise) }
	data, fresh := drawn(1, 500, 8, class), drawn(2, 2000, 8, class)
	truth := 0.0
	for i := range fresh.Len() {
		row := fresh.Row(nil, i)
		truth -= math.Log(math.Erfc((row[0]+row[1])*float64(1-2*fresh.Class(i))/math.Sqrt2)/2) / float64(fresh.Len())
	}
	doubled := must(data.Subset(slices.Concat(rowNumbers(500), rowNumbers(500))))
	for _, rows := range []*dataset.Dataset{data, doubled} {
		if loss := *must(must(smnn.Fit(t.Context(), rows, smnn.Config{})).Evaluate(t.Context(), fresh, nil)).LogLoss; !(loss < truth+0.03) {
			t.Errorf("on %d rows the log loss is %.3f, and the true chances have %.3f", rows.Len(), loss, truth)
		}
	}
}

func rowNumbers(count int) []int {
	numbers := make([]int, count)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

func TestANumberIsABlendOfTheVerticesWithAnIntervalThatHolds(t *testing.T) {
	// The noise is a fifth as wide where x3 is negative.
	target := func(row []float64, noise float64) float64 {
		return 1e9 + 10*math.Abs(row[0]) + 5*row[1] + noise*(1.5+math.Copysign(1, row[2]))
	}
	data, fresh := drawn(1, 500, 4, target), drawn(2, 2000, 4, target)
	for _, config := range []smnn.Config{{}, {Epochs: 20}, {Preparation: dataset.Preparation{Scale: dataset.ScaleStandard}}} {
		m := must(smnn.Read(bytes.NewReader(fileOf(must(smnn.Fit(t.Context(), data, config))))))
		var squares, held float64
		for i, p := range must(m.Predict(t.Context(), fresh, nil)) {
			want := fresh.TargetValues()[i]
			squares += (p.Value - want) * (p.Value - want) / 2000
			if p.Low <= want && want <= p.High {
				held += 1.0 / 2000
			}
		}
		// The target's variance is 64.6, of which 3.25 is noise.
		if !(squares < 8) || !near(held, 0.9, 0.04) {
			t.Errorf("%+v: the mean squared error is %.2f, and the intervals hold %.3f", config, squares, held)
		}
		e := must(m.Explain(fresh.Row(nil, 0)))
		blend := 0.0
		for _, v := range e.Vertices {
			blend += v.Coordinate * v.Weights[0]
			if v.Target != data.TargetValues()[v.Row] {
				t.Errorf("vertex %d has the target %g", v.Row, v.Target)
			}
		}
		if !near(blend, e.Value, 1e-5) {
			t.Errorf("the vertices give %g, and the answer is %g", blend, e.Value)
		}
	}
}

func TestOddTargetsGiveSoundModels(t *testing.T) {
	for _, rows := range []int{1, 2, 5, 60} {
		for _, size := range []float64{0, 1e-90, 1e90} {
			data := drawn(1, rows, 2, func(row []float64, _ float64) float64 { return size * row[0] })
			m := must(smnn.Read(bytes.NewReader(fileOf(must(smnn.Fit(t.Context(), data, smnn.Config{}))))))
			p := must(m.PredictRow(data.Row(nil, 0)))
			if !near(p.Value, data.TargetValues()[0], 1.5*size) || !(p.Low <= p.Value && p.Value <= p.High) {
				t.Errorf("%d rows of size %g: got %+v for %g", rows, size, p, data.TargetValues()[0])
			}
		}
	}
}

func TestAWeightOfThreeActsAsThreeCopies(t *testing.T) {
	for _, rows := range []int{20, 90} {
		data := blobs(1, rows, 3)
		weights := make([]float64, rows)
		var copies []int
		for i := range weights {
			weights[i] = float64(i % 4)
			copies = append(copies, slices.Repeat([]int{i}, i%4)...)
		}
		weighted := must(smnn.Fit(t.Context(), must(data.WithRowWeights(weights)), smnn.Config{}))
		repeated := must(smnn.Fit(t.Context(), must(data.Subset(copies)), smnn.Config{}))
		row := []float64{0.3, 0.1, 1}
		if got, want := must(weighted.PredictRow(row)), must(repeated.PredictRow(row)); !slices.Equal(got.Probabilities, want.Probabilities) {
			t.Errorf("%d rows: got %v, want %v", rows, got.Probabilities, want.Probabilities)
		}
	}
}

func TestWholeWeightsDoNotMakeFreshRowsLookFar(t *testing.T) {
	data, fresh := blobs(1, 120, 3), blobs(2, 600, 3)
	for _, weight := range []float64{10, 300} {
		m := must(smnn.Fit(t.Context(), must(data.WithRowWeights(slices.Repeat([]float64{weight}, data.Len()))), smnn.Config{}))
		far := 0
		for _, p := range must(m.Predict(t.Context(), fresh, nil)) {
			if !(p.Percentile <= 95) {
				far++
			}
		}
		if far > fresh.Len()/10 {
			t.Errorf("with weights of %g, %d of %d fresh rows pass the 95th percentile", weight, far, fresh.Len())
		}
	}
}

func TestWeightsMoveTheAnswers(t *testing.T) {
	// One point has three rows of a and one of b, which weighs 4.5.
	tiny := must(table("aaab", []float64{0}, []float64{0}, []float64{0}, []float64{0}).WithRowWeights([]float64{1, 1, 1, 4.5}))
	if p := must(must(smnn.Fit(t.Context(), tiny, smnn.Config{Epochs: 300, BatchSize: 4})).PredictRow([]float64{0})); !near(p.Probabilities[1], 0.6, 1e-3) {
		t.Errorf("got %v, want 0.4 and 0.6", p.Probabilities)
	}
	rare := func(row []float64, noise float64) string { return fmt.Sprint(row[0]+noise > 2) }
	data, fresh := drawn(1, 600, 2, rare), drawn(2, 2000, 2, rare)
	recall := func(config smnn.Config) float64 {
		return must(must(smnn.Fit(t.Context(), data, config)).Evaluate(t.Context(), fresh, nil)).PerClass["true"].Recall
	}
	plain, balanced, named := recall(smnn.Config{}), recall(smnn.Config{Balanced: true}), recall(smnn.Config{ClassWeights: map[string]float64{"TRUE": 12}})
	if !(plain < 0.4 && balanced > 0.7 && named > 0.7) {
		t.Errorf("the rare class's recall is %.2f plain, %.2f balanced and %.2f by name", plain, balanced, named)
	}
	_, err := smnn.Fit(t.Context(), data, smnn.Config{ClassWeights: map[string]float64{"maybe": 2}})
	wantError(t, err, `no row has the label "maybe"`)
}

func TestEveryPointOfASmallLookupTableKeepsItsLabel(t *testing.T) {
	var values []float64
	var labels []string
	for i := range 64 * 10 {
		parity := 0
		for bit := range 6 {
			values = append(values, float64(i>>bit&1))
			parity ^= i >> bit & 1
		}
		labels = append(labels, fmt.Sprint(parity))
	}
	data := must(dataset.New(values, 6, dataset.Description{Labels: labels}))
	if got := must(must(smnn.Fit(t.Context(), data, smnn.Config{})).Evaluate(t.Context(), data, nil)).Accuracy; got != 1 {
		t.Errorf("the accuracy is %g", got)
	}
}

// Among so many columns, whatever is learnt from a row's label would give it away.
func TestWhatIsLearntFromLabelsDoesNotFlatterTheScores(t *testing.T) {
	for name, config := range map[string]smnn.Config{"a learnt space": {}, "column weights": {Epochs: 5}} {
		const tables = 12
		mean := 0.0
		for seed := range uint64(tables) {
			mean += *must(smnn.Fit(t.Context(), drawn(seed, 120, 40, coinFlip), config)).TrainingScores().ROCAUC / tables
		}
		if !near(mean, 0.5, 0.05) {
			t.Errorf("with %s the mean AUC is %.3f", name, mean)
		}
	}
}

func TestCopiesInASmallTableDoNotScoreEachOther(t *testing.T) {
	copies := must(drawn(1, 40, 3, coinFlip).Subset(slices.Repeat(rowNumbers(40), 5)))
	if accuracy := must(smnn.Fit(t.Context(), copies, smnn.Config{})).TrainingScores().Accuracy; !(accuracy < 0.75) {
		t.Errorf("coin flips get an accuracy of %g", accuracy)
	}
}

func TestOneMistypedTargetIsLeftOutButARareGroupIsLearnt(t *testing.T) {
	line := func(row []float64, noise float64) float64 { return 10 + row[0] + noise/10 }
	rareGroup := func(row []float64, noise float64) float64 {
		if row[1] > 2 {
			return 1000
		}
		return line(row, noise)
	}
	made := 0
	mistyped := drawn(1, 300, 2, func(row []float64, noise float64) float64 {
		made++
		if made == 7 {
			return 1000 * line(row, noise)
		}
		return line(row, noise)
	})
	m := must(smnn.Fit(t.Context(), mistyped, smnn.Config{}))
	if r2 := *must(m.Evaluate(t.Context(), drawn(2, 500, 2, line), nil)).R2; !(r2 > 0.95) {
		t.Errorf("after one slip R² is %g", r2)
	}
	m = must(smnn.Fit(t.Context(), drawn(1, 600, 2, rareGroup), smnn.Config{}))
	if value := must(m.PredictRow([]float64{0, 2.6})).Value; !near(value, 1000, 300) {
		t.Errorf("the rare group gets %g", value)
	}
}
