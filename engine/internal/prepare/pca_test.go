package prepare_test

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/prepare"
	"github.com/topolearn/topolearn/internal/exact"
)

func projected(t *testing.T, rows *mat.Dense, components, threads int) (*prepare.Pipeline, error) {
	t.Helper()
	data, err := dataset.FromMatrix(rows, dataset.Description{})
	if err != nil {
		t.Fatal(err)
	}
	return prepare.Fit(t.Context(), data.Large(), dataset.Preparation{Scale: dataset.ScaleNone, Components: components}, prepare.Options{Threads: threads})
}

// fadingRows has correlated columns of falling spread, far from the origin.
func fadingRows(count, width int) *mat.Dense {
	rows := mat.NewDense(count, width, nil)
	rows.Apply(func(i, j int, _ float64) float64 {
		random := exact.NewRandom(0, "rows").Fork(i)
		return 1000 + (random.Uniform(j)+random.Uniform(j+1)/2)*math.Pow(0.8, float64(j))
	}, rows)
	return rows
}

func TestComponentsAreThoseOfGonum(t *testing.T) {
	const components = 4
	for _, shape := range [][2]int{{3000, 5}, {700, 75}, {40, 90}} {
		rows := fadingRows(shape[0], shape[1])
		pipeline, err := projected(t, rows, components, 2)
		if err != nil {
			t.Fatal(err)
		}
		var reference stat.PC
		var axes mat.Dense
		reference.PrincipalComponents(rows, nil)
		reference.VectorsTo(&axes)
		centred := slices.Clone(rows.RawRowView(3))
		for j := range centred {
			centred[j] -= stat.Mean(mat.Col(nil, j, rows), nil)
		}
		got, _ := pipeline.NewMapper().Apply(rows.RawRowView(3))
		for k := range components {
			if want := floats.Dot(centred, mat.Col(nil, k, &axes)); !(math.Abs(math.Abs(got[k])-math.Abs(want)) < 1e-9) {
				t.Errorf("%v: component %d is %v, want ±%v", shape, k, got[k], want)
			}
		}
	}
}

func TestAProjectionHasTheSameBytesOnAnyThreadsAndAfterSaving(t *testing.T) {
	rows := fadingRows(5000, 40)
	one, _ := projected(t, rows, 3, 1)
	three, _ := projected(t, rows, 3, 3)
	want, _ := json.Marshal(one)
	text, _ := json.Marshal(three)
	var loaded prepare.Pipeline
	if err := json.Unmarshal(text, &loaded); err != nil {
		t.Fatal(err)
	}
	if got, _ := json.Marshal(&loaded); string(got) != string(want) || !slices.Equal(loaded.Features(), []string{"pc1", "pc2", "pc3"}) {
		t.Errorf("the projections differ, or the features are %v", loaded.Features())
	}
}

func TestRowsInAPlaneComeBackFromTheirComponents(t *testing.T) {
	rows := mat.NewDense(4, 3, []float64{10, 20, 33, 10, 20, 27, 12, 20, 30, 8, 20, 30})
	pipeline, err := projected(t, rows, 3, 1)
	if err != nil {
		t.Fatal(err)
	}
	got, _ := pipeline.NewMapper().Apply([]float64{12, 20, 33})
	if back := pipeline.Invert(got); !floats.EqualApprox(got, []float64{3, 2, 0}, 1e-12) || !floats.EqualApprox(back, []float64{12, 20, 33}, 1e-12) {
		t.Errorf("the row projects to %v and comes back as %v", got, back)
	}
	if _, err := projected(t, rows, 4, 1); err == nil || !strings.Contains(err.Error(), "give 1 to 3") {
		t.Errorf("four components of three columns: %v", err)
	}
}
