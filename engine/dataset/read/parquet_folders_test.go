package read_test

import (
	"errors"
	"fmt"
	"math"
	"net/url"
	"os"
	"path/filepath"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
)

type oneNumber struct {
	A float64 `parquet:"a"`
}

func partWith(t *testing.T, values ...float64) string {
	t.Helper()
	var rows []oneNumber
	for _, value := range values {
		rows = append(rows, oneNumber{value})
	}
	return parquetOf(t, rows)
}

func folderOfFiles(t *testing.T, files map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	for name, contents := range files {
		save(t, folder, name, contents)
	}
	return folder
}

func folderIsRefused(t *testing.T, files map[string]string, parts ...string) {
	t.Helper()
	_, err := read.File(folderOfFiles(t, files), read.Options{})
	if fault := new(*dataset.Error); !errors.As(err, fault) {
		t.Fatalf("got %v, want a dataset.Error", err)
	}
	contains(t, err.Error(), parts...)
}

func TestAFolderOfPartsIsOneTable(t *testing.T) {
	folder := folderOfFiles(t, map[string]string{
		"part-10.parquet": partWith(t, 5), "part-2.parquet": partWith(t, 7, 3), "part-0.parquet": partWith(t), "part-1.parquet": "", "train/000000_0": partWith(t, 4),
		"_SUCCESS": "", ".part-2.parquet.crc": "crc", "_metadata": partWith(t, 99), "_temporary/0/part-3.parquet": partWith(t, 99), "README.md": "# Data",
	})
	fromPath(t, folder, read.Options{}).hasRows([]float64{7}, []float64{3}, []float64{5}, []float64{4}).
		says("4 Parquet files", `no bytes: "part-1.parquet"`, `not being Parquet: "README.md"`, `subfolders "train"`)
}

func TestPartitionsAreColumns(t *testing.T) {
	folder := folderOfFiles(t, map[string]string{
		"_year=9/city=New%20York/p.parquet":                  partWith(t, 5, 7),
		"_year=10/city=50%/p.parquet":                        partWith(t, 2),
		"_year=10/city=__HIVE_DEFAULT_PARTITION__/p.parquet": partWith(t, 4),
		"_year=NULL/city=a+b%3Dc/p.parquet":                  partWith(t, 1),
	})
	fromPath(t, folder, read.Options{Label: "city", Missing: dataset.MissingMean}).hasNames("a", "_year").
		hasRows([]float64{5, 9}, []float64{7, 9}, []float64{2, 10}, []float64{4, 10}, []float64{1, math.NaN()}).
		hasLabels("New York", "New York", "50%", "", "a+b=c")
}

func TestAPartitionThatIsAlsoStoredIsOneColumn(t *testing.T) {
	folder := folderOfFiles(t, map[string]string{"a=5/p.parquet": partWith(t, 5), "a=7/p.parquet": partWith(t, 7)})
	fromPath(t, folder, read.Options{}).hasNames("a").hasRows([]float64{5}, []float64{7})
}

func TestPartsMatchByNameAndNullsSuitAnyType(t *testing.T) {
	type reordered struct {
		Emb  []float32 `parquet:"emb,list"`
		City string    `parquet:"city"`
		A    float64   `parquet:"a"`
	}
	type nullNumbers struct {
		City *float64 `parquet:"city"`
		A    int32    `parquet:"a"`
		Emb  *float64 `parquet:"emb"`
	}
	folder := folderOfFiles(t, map[string]string{
		"1.parquet": testdata(t, "null_type.parquet"),
		"2.parquet": parquetOf(t, []reordered{{[]float32{1, 2}, "Graz", 0.5}}),
		"3.parquet": parquetOf(t, []nullNumbers{{A: 4}}),
	})
	gap := math.NaN()
	fromPath(t, folder, read.Options{Label: "city", Missing: dataset.MissingMean}).hasNames("a", "emb_0", "emb_1").
		hasRows([]float64{9, gap, gap}, []float64{0.5, 1, 2}, []float64{4, gap, gap}).hasLabels("", "Graz", "")
}

func TestThePandasIndexOfPartsIsNoFeature(t *testing.T) {
	type indexed struct {
		A   float64 `parquet:"a"`
		Key int64   `parquet:"key"`
	}
	index := parquet.KeyValueMetadata("pandas", `{"index_columns": ["key"]}`)
	folder := folderOfFiles(t, map[string]string{"1.parquet": parquetOf(t, []indexed{{5, 70}}, index), "2.parquet": parquetOf(t, []indexed{{6, 30}}, index)})
	fromPath(t, folder, read.Options{}).hasNames("a").hasID("key", "70", "30")
	save(t, folder, "0.parquet", partWith(t, 9))
	fromPath(t, folder, read.Options{}).hasRows([]float64{9}, []float64{5}, []float64{6}).says(`only some parts have: "key"`)
}

func TestPartsThatDisagreeAreNamed(t *testing.T) {
	type text struct {
		A string `parquet:"a"`
	}
	type other struct{ B float64 }
	good := partWith(t, 5)
	folderIsRefused(t, map[string]string{"1.parquet": good, "2.parquet": parquetOf(t, []text{{"x"}})}, "2.parquet: ", `"a" holds text`, "1.parquet it holds numbers")
	folderIsRefused(t, map[string]string{"1.parquet": good, "2.parquet": parquetOf(t, []other{{1}})}, "2.parquet: ", `no column "a"`)
	folderIsRefused(t, map[string]string{"1.parquet": good, "k=1/2.parquet": good}, "2.parquet: ", `column "k"`)
	folderIsRefused(t, map[string]string{"1.parquet": good, "2.parquet": good[:len(good)-9]}, "2.parquet: ", "save it again")
	folderIsRefused(t, map[string]string{"1.parquet": good, "2.parquet": "<html>Not found"}, "2.parquet: ", "save it again")
}

func TestFoldersThatAreNoPlainTableAreRefusedByName(t *testing.T) {
	good := partWith(t, 5)
	folderIsRefused(t, map[string]string{"p.parquet": good, "_delta_log/0.json": "{}"}, "Delta Lake")
	folderIsRefused(t, map[string]string{"data/p.parquet": good, "metadata/v1.metadata.json": "{}"}, "Iceberg")
	folderIsRefused(t, map[string]string{"k=1/part-0.csv.gz": gzipped(flowers), "_SUCCESS": ""}, "pattern", filepath.FromSlash("/*/*.csv.gz"))
	folderIsRefused(t, map[string]string{"p.parquet": partWith(t)}, "no rows")
	folderIsRefused(t, map[string]string{"p.parquet": ""}, "no rows")
}

func TestPicturesMayHaveAParquetFileBesideThem(t *testing.T) {
	folder := folderOfFiles(t, map[string]string{"a/1.pgm": smallPGM, "b/1.pgm": smallPGM, "about.parquet": partWith(t, 5)})
	fromPath(t, folder, read.Options{}).hasLabels("a", "b")
}

func TestALinkBackToTheFolderAddsNoRows(t *testing.T) {
	folder := folderOfFiles(t, map[string]string{"p.parquet": partWith(t, 5)})
	if err := os.Symlink(folder, filepath.Join(folder, "again")); err != nil {
		t.Skip(err)
	}
	fromPath(t, folder, read.Options{}).hasRows([]float64{5})
}

func TestFirstRowsAndPartsSpanTheFiles(t *testing.T) {
	type row struct {
		Count int64
		Emb   []float32 `parquet:"emb,list"`
	}
	folder := t.TempDir()
	for k := range 30 {
		rows := []row{{int64(2 * k), []float32{float32(k % 7), 0.5}}, {int64(2*k + 1), []float32{3, float32(k % 4)}}}
		save(t, folder, fmt.Sprintf("class=c%d/part-%d.parquet", k/10, k), parquetOf(t, rows))
	}
	options := read.Options{Label: "class"}
	whole := fromPath(t, folder, options).hasNames("emb_0", "emb_1").says(`"Count" is an id`)
	s := source(t, options, folder)
	// Two numbers and two texts take 96 bytes, so a part has seven rows.
	parts, err := gathered(s.Parts(7 * 96))
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "parts", len(parts), 9)
	joined, err := dataset.Join(s.Schema(), parts...)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "contents", spelledOut(joined), spelledOut(whole.Dataset))
}

// FuzzPartitionFolder checks that a value comes back from its folder's name, and that no name gives another kind of error.
func FuzzPartitionFolder(f *testing.F) {
	for _, seed := range []string{"New York", "a/b=c%", "=", "%ff=%zz", "a=1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if len(text) > 60 {
			t.Skip()
		}
		raw := t.TempDir()
		name := filepath.Join(raw, "k"+filepath.Base(text))
		if os.Mkdir(name, 0o755) != nil {
			t.Skip()
		}
		save(t, name, "p.parquet", partWith(t, 5))
		if _, err := read.File(raw, read.Options{}); err != nil && !errors.As(err, new(*dataset.Error)) {
			t.Fatalf("%T: %v", err, err)
		}
		value := fmt.Sprintf("v%+q", text)
		if escaped := url.PathEscape(value); len(escaped) < 200 {
			folder := folderOfFiles(t, map[string]string{"k=" + escaped + "/p.parquet": partWith(t, 5)})
			fromPath(t, folder, read.Options{Label: "k", ExactLabels: true}).hasLabels(value)
		}
	})
}
