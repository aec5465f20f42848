package smnn_test

import (
	"bytes"
	"encoding/json"
	"math"
	"math/bits"
	"reflect"
	"slices"
	"testing"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/smnn"
)

// loans has an answer that rests on income, debt and town. Debt has gaps, and further columns are noise.
func loans(seed uint64, count, width int, regresses bool) *dataset.Dataset {
	rows := normalRows(seed, count, width)
	d := dataset.Description{Schema: dataset.Schema{Missing: dataset.MissingKeep}}
	d.Columns = []dataset.Column{{Name: "income"}, {Name: "debt"}, {Name: "town", Categories: []string{"Ely", "Rye", "Wem"}}}
	for j := 3; j < width; j++ {
		d.Columns = append(d.Columns, dataset.Column{Name: "noise" + string(rune('a'+j))})
	}
	for i, row := range rows {
		row[2] = float64(i % 3)
		worth := 2*row[0] - 2*row[1] + 2*(row[2]-1) + row[0]*row[1]*(row[2]-1)/2
		if i%10 == 1 {
			row[1] = math.NaN()
		}
		if regresses {
			d.TargetValues = append(d.TargetValues, worth)
		} else {
			d.Labels = append(d.Labels, map[bool]string{true: "good", false: "bad"}[worth > 0])
		}
	}
	return must(dataset.New(slices.Concat(rows...), width, d))
}

func answerAt(m *smnn.Model, row []float64, class int) float64 {
	p := must(m.PredictRow(row))
	if m.Regresses() {
		return p.Value
	}
	return p.Probabilities[class]
}

// shapleyValues sums the definition over every set of columns.
func shapleyValues(m *smnn.Model, row []float64) (base float64, effects map[string]float64) {
	class := must(m.PredictRow(row)).Class
	background := m.Background()
	worth := make([]float64, 1<<len(row))
	for set := range worth {
		for _, vertex := range background {
			hybrid := slices.Clone(vertex.Values)
			for j := range row {
				if set>>j&1 == 1 {
					hybrid[j] = row[j]
				}
			}
			worth[set] += answerAt(m, hybrid, class) / float64(len(background))
		}
	}
	factorial := func(n int) float64 { return math.Gamma(float64(n + 1)) }
	effects = map[string]float64{}
	for j, name := range m.Schema().Names() {
		for set := range worth {
			if size := bits.OnesCount(uint(set)); set>>j&1 == 0 {
				effects[name] += factorial(size) * factorial(len(row)-size-1) / factorial(len(row)) * (worth[set|1<<j] - worth[set])
			}
		}
	}
	return worth[0], effects
}

func TestReasonsAreShapleyValues(t *testing.T) {
	for _, c := range []struct {
		width, samples     int
		regresses, isExact bool
		tolerance          float64
	}{{5, 0, false, true, 1e-9}, {5, smnn.QuickSamples, true, true, 1e-9}, {7, 1600, false, false, 0.05}} {
		m := must(smnn.Fit(t.Context(), loans(1, 200, c.width, c.regresses), smnn.Config{}))
		asked := loans(2, 3, c.width, c.regresses)
		for i, got := range must(m.Reasons(t.Context(), asked, smnn.ReasonOptions{Samples: c.samples})) {
			base, effects := shapleyValues(m, asked.Row(nil, i))
			if !near(got.Base, base, 1e-9) || got.Exact != c.isExact || len(got.Columns) != c.width {
				t.Errorf("%+v, row %d: got %+v, want a base of %g", c, i, got, base)
			}
			for _, reason := range got.Columns {
				if want := effects[reason.Column.Name]; !near(reason.Effect, want, c.tolerance) {
					t.Errorf("%+v, row %d: %s has the effect %g, want %g", c, i, reason.Column.Name, reason.Effect, want)
				}
			}
			must(json.Marshal(got))
		}
	}
}

// The smaller budget cannot afford a prediction at each of the 20 columns.
func TestSampledReasonsAddUpRepeatAndPutNoiseLast(t *testing.T) {
	m := must(smnn.Fit(t.Context(), loans(1, 400, 20, true), smnn.Config{}))
	asked := loans(2, 12, 20, true)
	for _, samples := range []int{256, 1024} {
		on := func(threads int) smnn.ReasonOptions {
			return smnn.ReasonOptions{Samples: samples, Backend: must(cpu.New(cpu.Options{Threads: threads}))}
		}
		all := must(m.Reasons(t.Context(), asked, on(1)))
		for i, reasons := range all {
			total := reasons.Base
			for k, reason := range reasons.Columns {
				total += reason.Effect
				if k > 0 && math.Abs(reason.Effect) > math.Abs(reasons.Columns[k-1].Effect) {
					t.Errorf("row %d: the reasons are out of order", i)
				}
			}
			if want := answerAt(m, asked.Row(nil, i), 0); !near(total, want, 1e-9) {
				t.Errorf("row %d: the reasons add up to %g, want %g", i, total, want)
			}
		}
		alone := must(m.Reasons(t.Context(), must(asked.Subset([]int{5})), on(3)))
		if !reflect.DeepEqual(alone[0], all[5]) {
			t.Errorf("alone on three threads, a row has the reasons %v, want %v", alone[0], all[5])
		}
		columns := must(m.Importance(t.Context(), asked, on(2))).Columns
		first := []string{columns[0].Name, columns[1].Name, columns[2].Name}
		slices.Sort(first)
		if !slices.Equal(first, []string{"debt", "income", "town"}) || !(columns[3].Effect < columns[2].Effect/4) {
			t.Errorf("with %d samples, the importance is %v", samples, columns)
		}
	}
}

func TestTheBackgroundCountsRepeatedRows(t *testing.T) {
	rows := append(slices.Repeat([][]float64{{0}}, 12), []float64{1}, []float64{2}, []float64{3}, []float64{4})
	m := must(smnn.Fit(t.Context(), table("aaaaaaaaaaaabbbb", rows...), untrained(smnn.Local)))
	var got []float64
	for _, vertex := range must(smnn.Read(bytes.NewReader(fileOf(m)))).Background() {
		got = append(got, vertex.Values[0])
	}
	if want := slices.Concat(rows...); !slices.Equal(got, want) {
		t.Errorf("the background is %v, want %v", got, want)
	}
}

func TestNearestOtherNamesItsFile(t *testing.T) {
	part := func(file, label string, values ...float64) *dataset.Dataset {
		return must(dataset.New(values, 1, dataset.Description{File: file, Labels: slices.Repeat([]string{label}, len(values))}))
	}
	first := part("/home/al/2023/rows.csv", "a", 0, 1)
	data := must(dataset.Join(first.Schema(), first, part("/home/al/2024/rows.csv", "b", 9, 5), part("/home/al/late.csv", "c", 20)))
	file := fileOf(must(smnn.Fit(t.Context(), data, untrained(smnn.Local))))
	if bytes.Contains(file, []byte("al/")) {
		t.Error("the model holds a path")
	}
	m := must(smnn.Read(bytes.NewReader(file)))
	other := must(m.Reasons(t.Context(), part("", "", 1.5), smnn.ReasonOptions{}))[0].NearestOther
	if other.File != "2024/rows.csv" || other.Row != 1 || other.Label != "b" || other.Distance != 3.5 {
		t.Errorf("the nearest of another class is %+v", other)
	}
	if got := must(m.Explain([]float64{20})).Vertices[0].File; got != "late.csv" {
		t.Errorf("the file is %q, want late.csv", got)
	}
}
