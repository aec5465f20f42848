package read_test

import (
	"archive/zip"
	"fmt"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/internal/fileout"
)

const (
	marketBanner = "%%MatrixMarket matrix "
	smallMarket  = marketBanner + "coordinate real general\n% remark, \"open\n3 4 5\n1 1 2\n2 3 1.5\n3 2 -1\n3 4 2e0\n1 1 3\n"
)

var sparseRows = [][]float64{{5, 0, 0, 0}, {0, 0, 1.5, 0}, {0, -1, 0, 2}}

func FuzzMatrixMarket(f *testing.F) {
	fuzz(f, smallMarket, marketBanner+"array real skew-symmetric\n3 3\n1\n2\n3\n", marketBanner+"coordinate pattern symmetric\n2 2 1\n2 1\n")
}

func FuzzSciPy(f *testing.F) {
	fuzz(f, testdata(f, "csr.npz"), testdata(f, "csc.npz"), testdata(f, "coo.npz"))
}

func TestMatrixMarketLayoutsAndSymmetries(t *testing.T) {
	fromText(t, smallMarket, read.Options{}).hasRows(sparseRows...)
	for rest, want := range map[string][][]float64{
		"coordinate pattern symmetric\n2 2 2\n1 1\n2 1\n":   {{1, 1}, {1, 0}},
		"COORDINATE integer skew-symmetric\n2 2 1\n2 1 7\n": {{0, -7}, {7, 0}},
		"array integer general\n2 3\n1\n2\n3\n4\n5\n6\n":    {{1, 3, 5}, {2, 4, 6}},
		"array real symmetric\n2 2\n1\n2\n3\n":              {{1, 2}, {2, 3}},
		"array real skew-symmetric\n3 3\n1\n2\n3\n":         {{0, -1, -2}, {1, 0, -3}, {2, 3, 0}},
	} {
		fromText(t, marketBanner+rest, read.Options{}).hasRows(want...)
	}
}

func TestADamagedBannerDoesNotMakeATableOfTheEntries(t *testing.T) {
	fromText(t, strings.Replace(smallMarket, " ", "\u00a0", 1), read.Options{}).hasRows(sparseRows...)
	refused(t, strings.Replace(smallMarket, " ", "", 1), read.Options{}, "banner")
}

func TestMatrixMarketFaults(t *testing.T) {
	for rest, says := range map[string]string{
		"coordinate complex general\n1 1 1\n1 1 2 3\n":     "complex values",
		"coordinate real\n1 1 1\n1 1 2\n":                  "banner",
		"coordinate real general\n2 2\n":                   "line 2",
		"coordinate real general\n2 2 2\n1 1 2\n":          "declares 2 entries but there are 1",
		"coordinate real general\n2 2 1\n1 1 2\n2 2 2\n":   "line 4: there are more",
		"coordinate real general\n2 2 1\n0 1 2\n":          `line 3: "0 1 2" is not in the matrix`,
		"coordinate real general\n2 2 1\n1 3 2\n":          "not in the matrix",
		"coordinate real general\n2 2 1\n1 1\n":            "line 3",
		"coordinate real symmetric\n2 3 1\n1 3 2\n":        "cannot be symmetric",
		"coordinate real general\n4294967296 4294967296 1": "limit",
	} {
		refused(t, marketBanner+rest, read.Options{}, says)
	}
}

func TestSciPysSparseMatrices(t *testing.T) {
	for _, name := range []string{"csr.npz", "csc.npz", "coo.npz"} {
		fromText(t, testdata(t, name), read.Options{}).hasRows(sparseRows...)
	}
	refused(t, testdata(t, "dia.npz"), read.Options{}, `"dia"`, "tocsr()")
}

func npyVector(t *testing.T, values ...float64) string {
	t.Helper()
	var file strings.Builder
	if err := fileout.NPY(&file, values, len(values)); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestSciPysIndicesAreChecked(t *testing.T) {
	for _, c := range []struct {
		file, array string
		values      []float64
		says        string
	}{
		{"csr.npz", "indices", []float64{0, 2, 1, 4}, "has 4, which is not from 0 to 3"},
		{"csr.npz", "indices", []float64{0, 2, 1}, "3 values, not 4"},
		{"csr.npz", "indptr", []float64{0, 2, 1, 4}, "does not rise"},
		{"csr.npz", "indptr", []float64{0, 1, 2, 3}, "does not rise"},
		{"csc.npz", "indices", []float64{0, 3, 1, 2}, "not from 0 to 2"},
		{"coo.npz", "row", []float64{0, 1, 2, 2, -1}, "has -1"},
		{"coo.npz", "shape", []float64{1 << 40, 1 << 40}, "limit"},
		{"coo.npz", "shape", []float64{12}, "1 axes"},
	} {
		changed := rezipped(t, testdata(t, c.file), c.array+".npy", func(string) string { return npyVector(t, c.values...) })
		refused(t, changed, read.Options{}, c.says)
	}
}

func TestLabelsMayLieBesideASparseMatrix(t *testing.T) {
	format := strings.NewReplacer("<f8", "|S3", "12345678", "coo").Replace(npyDeclaring(""))
	file := zipped(t, zip.Store, "format.npy", format, "shape.npy", npyVector(t, 2, 2), "y.npy", npyVector(t, 7, 9),
		"data.npy", npyVector(t, 4), "row.npy", npyVector(t, 1), "col.npy", npyVector(t, 0))
	fromText(t, file, read.Options{Label: "y"}).hasRows([]float64{0, 0}, []float64{4, 0}).hasLabels("7", "9")
	fromText(t, file, read.Options{}).says(`not "y"`)
}

func TestAModelsNumberingOfSparseColumnsHolds(t *testing.T) {
	fromOne := fromText(t, "1 1:1 2:1\n2 1:9 2:9\n", read.Options{}).like()
	refused(t, "1 1:1 2:1\n1 0:900 1:1 2:1\n", fromOne, "line 2", "index 0")
	refused(t, "1:1\n0:900 1:1\n", fromOne, "line 2", "index 0")

	// A table has no numbering for a sparse file to contradict.
	for _, table := range []string{"a,b\n1,2\n3,5\n", "1 2\n3 5\n"} {
		fromText(t, "0:4 1:6\n", fromText(t, table, read.Options{}).like()).hasRows([]float64{4, 6}).says("index 0")
	}
}

func TestTheTargetsOfARegressionAreNotClasses(t *testing.T) {
	withTargets := func(rows int, target func(i int) float64) string {
		var file strings.Builder
		for i := range rows {
			fmt.Fprintf(&file, "%g 1:%d\n", target(i), i%3)
		}
		return file.String()
	}
	for _, contents := range []string{
		withTargets(3, func(i int) float64 { return float64(i) / 4 }),
		withTargets(30, func(i int) float64 { return float64(i) }),
		withTargets(15000, func(i int) float64 { return float64(i % 5000) }),
	} {
		equal(t, "classes", len(fromText(t, contents, read.Options{}).says("measurements").Classes()), 0)
	}
	equal(t, "letters", len(fromText(t, withTargets(60, func(i int) float64 { return float64(i % 26) }), read.Options{}).Classes()), 26)
	ratings := fromText(t, withTargets(9, func(i int) float64 { return float64(i%3) / 2 }), read.Options{})
	equal(t, "ratings", ratings.Classes(), []string{"0", "0.5", "1"})
	fromText(t, "0.5 1:1\n", ratings.like()).hasLabels("0.5")
}
