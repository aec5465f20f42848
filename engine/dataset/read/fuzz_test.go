package read_test

import (
	"bytes"
	"errors"
	"image/color"
	"image/png"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
)

// fuzz checks that any contents give a dataset.Error or a dataset that can be
// used, and that a file which trains a model also suits that model.
func fuzz(f *testing.F, seeds ...string) {
	choices := []read.Options{
		{}, {Label: "last", Missing: dataset.MissingMean}, {ID: "1", Keep: []string{"all"}, Missing: dataset.MissingDrop},
		{Categorical: []string{"last"}, AnchorColumns: []string{"1"}},
		{Label: "1", Categorical: []string{read.Auto}, MissingValues: []string{"0", "x"}},
	}
	for k, seed := range seeds {
		f.Add([]byte(seed), uint8(k))
	}
	f.Fuzz(func(t *testing.T, contents []byte, choice uint8) {
		data, err := read.From(bytes.NewReader(contents), "in.data", choices[int(choice)%len(choices)])
		if err == nil {
			schema := data.Schema()
			if _, err := data.Subset([]int{data.Len() - 1}); err != nil {
				t.Fatal(err)
			}
			if data, err = read.From(bytes.NewReader(contents), "in.data", read.Options{Like: &schema}); err == nil {
				if _, err := data.Match(schema); err != nil {
					t.Fatal(err)
				}
			}
		}
		if fault := new(*dataset.Error); err != nil && !errors.As(err, fault) {
			t.Fatalf("%T: %v", err, err)
		}
	})
}

func FuzzTable(f *testing.F)    { fuzz(f, append(slices.Sorted(maps.Values(savedWays())), customers)...) }
func FuzzSparse(f *testing.F)   { fuzz(f, smallLibSVM, "0:1 2:3\n\n1:2 # remark\n") }
func FuzzMapTools(f *testing.F) { fuzz(f, smallLRN, smallSOMPAK, "%1 2\n%2\n1 2\n3 4\n") }
func FuzzIDX(f *testing.F)      { fuzz(f, smallIDX, gzipped(smallIDX)) }
func FuzzNumPy(f *testing.F) {
	fuzz(f, testdata(f, "flowers.npy"), testdata(f, "flowers.npz"), npyDeclaring("1,"))
}

func FuzzPicture(f *testing.F) {
	fuzz(f, smallPGM, "P2 2 1 15\n0 15\n", encoded(f, png.Encode, color.White))
}

func FuzzParquetAndWorkbook(f *testing.F) {
	fuzz(f, testdata(f, "pandas.parquet"), testdata(f, "types.parquet"), testdata(f, "gnumeric.xlsx"))
}

func FuzzLabelsFile(f *testing.F) {
	for _, seed := range []string{"class\na\n\nb\n", "% 3\n1\t2\n2\t1\n3\t1\n", strings.Replace(npyDeclaring("3,"), "<f8", "|S2", 1)} {
		f.Add(seed)
	}
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, labels string) {
		_, err := read.From(strings.NewReader("1,5\n2,6\n3,7\n"), "in", read.Options{ID: "1", LabelsFile: save(t, folder, "labels", labels)})
		if fault := new(*dataset.Error); err != nil && !errors.As(err, fault) {
			t.Fatalf("%T: %v", err, err)
		}
	})
}

// FuzzParts checks that parts, unless they are refused, hold what the whole file does.
func FuzzParts(f *testing.F) {
	for _, seed := range []string{customers, countingText(9), counting(5, 2, true), smallIDX, smallLRN, smallSOMPAK} {
		f.Add(seed, uint8(100))
	}
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, contents string, size uint8) {
		path, options := save(t, folder, "in", contents), read.Options{Missing: dataset.MissingMean}
		s := source(t, options, path)
		parts, err := gathered(s.Parts(int(size)))
		if err != nil {
			return
		}
		joined, err := dataset.Join(s.Schema(), parts...)
		if err != nil {
			t.Fatal(err)
		}
		equal(t, "contents", spelledOut(joined), spelledOut(fromPath(t, path, options).Dataset))
	})
}
