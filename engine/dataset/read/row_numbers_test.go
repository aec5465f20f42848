package read_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
)

const visits = "patient_id,age,cost,w,dose\np1,30,\"$1,200\",1,5\np2,40,,2.5,6\nP1 ,50,$80,0,7\n"

var visitRoles = read.Options{Target: "cost", Weights: "w", SplitBy: "patient_id"}

func TestATargetWeightsAndGroupsAreNoFeatures(t *testing.T) {
	got := fromText(t, visits, visitRoles).hasNames("age", "dose").hasRows([]float64{30, 5}, []float64{40, 6}, []float64{50, 7})
	equal(t, "targets", got.TargetValues(), []float64{1200, math.NaN(), 80})
	equal(t, "weights", got.RowWeights(), []float64{1, 2.5, 0})
	equal(t, "ignored", len(got.Ignored()), 0)
	// These are the low 53 bits of FNV-1a.
	equal(t, "groups", got.Groups(), []float64{6077033875892922, 6075934364264711, 6077033875892922})
}

func TestAModelsTargetIsFoundAndNotNeeded(t *testing.T) {
	like := fromText(t, visits, visitRoles).like()
	for text, want := range map[string][]float64{
		"dose,COST,age,w\n5,9,30,heavy\n": {9},
		"p1,30,9,-1,5\n":                  {9},
		"dose,age\n5,30\n":                nil,
		"30,5\n":                          nil,
	} {
		got := fromText(t, text, like).hasRows([]float64{30, 5})
		equal(t, text, [][]float64{got.TargetValues(), got.RowWeights(), got.Groups()}, [][]float64{want, nil, nil})
	}
	like.Ignore = []string{"cost"}
	equal(t, "ignored target", fromText(t, "dose,cost,age\n5,soon,30\n", like).TargetValues(), []float64(nil))

	like = fromText(t, "1,10,2\n3,30,4\n", read.Options{Target: "2"}).like()
	equal(t, "by position", fromText(t, "5,50,6\n", like).hasRows([]float64{5, 6}).TargetValues(), []float64{50})
	fromText(t, "5,6\n", like).hasRows([]float64{5, 6})
}

func TestBadTargetsAndWeightsAreLocated(t *testing.T) {
	options := read.Options{Target: "y", Weights: "w"}
	refused(t, "x,y,w\n1,2,1\n2,high,1\n3,4,1\n", options, `line 3, column 2 ("y")`, `the target "high" is not a number`)
	refused(t, "x,y,w\n1,2,1\n2,3,-1\n3,4,1\n", options, `line 3, column 3 ("w")`, "the weight -1 is negative")
	refused(t, "x,y,w\n1,2,1\n2,3,\n3,4,1\n", options, `line 3, column 3 ("w")`, "the weight is missing")
	refused(t, "x,y,w\n1,2,1\n2,3,lots\n3,4,1\n", options, `line 3, column 3 ("w")`, `the weight "lots" is not`)
	refused(t, "x,y\n1,2\n", read.Options{Target: "y", Weights: "2"}, `both name the column "y"`)
	refused(t, "x,y\n1,2\n", read.Options{Target: "z"}, "Options.Target")
}

func TestANumberMarksATargetButNoWeight(t *testing.T) {
	got := fromText(t, "x,y,w\n1,0,0\n2,3,1\n", read.Options{Target: "y", Weights: "w", MissingValues: []string{"0"}})
	equal(t, "numbers", [][]float64{got.TargetValues(), got.RowWeights()}, [][]float64{{math.NaN(), 3}, {0, 1}})
}

func TestRowNumbersFollowThroughFilesAndParts(t *testing.T) {
	var first, second strings.Builder
	first.WriteString("g,x,y,w\n")
	second.WriteString("w,y,x,g\n")
	for i := range 200 {
		fmt.Fprintf(&first, "g%d,%d,%d,%d\n", i%7, i%5, i, i%3)
		fmt.Fprintf(&second, "%d,%d,%d,g%d\n", i%3, i, i%5, i%7)
	}
	folder := t.TempDir()
	paths := []string{save(t, folder, "a.csv", first.String()), save(t, folder, "b.csv", second.String())}
	source, err := read.NewSource(paths, read.Options{Target: "y", Weights: "w", SplitBy: "g", Categorical: []string{read.Auto}})
	if err != nil {
		t.Fatal(err)
	}
	var parts []*dataset.Dataset
	for part, err := range source.Parts(1000) {
		if err != nil {
			t.Fatal(err)
		}
		parts = append(parts, part)
	}
	all, err := dataset.Join(source.Schema(), parts...)
	if err != nil || len(parts) < 4 || all.Len() != 400 {
		t.Fatalf("got %d parts, %v", len(parts), err)
	}
	for row := range all.Len() {
		i := row % 200
		equal(t, "row", append(all.Row(nil, row), all.TargetValues()[row], all.RowWeights()[row], all.Groups()[row]),
			[]float64{float64(i % 5), float64(i), float64(i % 3), all.Groups()[i%7]})
	}
}

func TestArraysAndParquetHaveTargets(t *testing.T) {
	got := fromPath(t, "testdata/flowers.npy", read.Options{Target: "2"})
	equal(t, "array", got.TargetValues(), []float64{3.5, -3, 0.25, 3.2})
	refused(t, testdata(t, "flowers.npy"), read.Options{Weights: "2"}, "row 1, column 2", "the weight -3 is negative")
	name := fromPath(t, "testdata/pandas.parquet", read.Options{}).Schema().Names()[1]
	equal(t, "Parquet", fromPath(t, "testdata/pandas.parquet", read.Options{Target: name}).TargetValues(), []float64{3.5, -3, 0.25, 3.2})
}

func TestTargetsMayComeAsLabelsDo(t *testing.T) {
	sparse := fromText(t, "1.5 1:1\n2.5 2:1\n", read.Options{Target: "label"}).hasLabels("", "")
	equal(t, "libsvm", sparse.TargetValues(), []float64{1.5, 2.5})
	equal(t, "later libsvm", fromText(t, "7 1:1\n", sparse.like()).hasRows([]float64{1, 0}).TargetValues(), []float64{7})

	file := save(t, t.TempDir(), "y.txt", "1.5\nNA\n3\n")
	apart := fromText(t, "x\n1\n5\n2\n", read.Options{LabelsFile: file, Target: "price"})
	equal(t, "file", apart.TargetValues(), []float64{1.5, math.NaN(), 3})
	equal(t, "name", apart.Schema().TargetColumn, "price")
	refused(t, "x,price\n1,1\n5,2\n2,3\n", read.Options{LabelsFile: file, Target: "price"}, "would give the target")
}

func TestAnIDOfTextIsNoCategory(t *testing.T) {
	fromText(t, "patient_id,x\np1,1\np1,5\np2,2\np2,7\n", read.Options{Categorical: []string{read.Auto}}).hasNames("x").says("left out for being an id")
}
