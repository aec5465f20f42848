package read_test

import (
	"math"
	"runtime"
	"slices"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/internal/option"
)

type embedded struct {
	Emb []float32 `parquet:"emb,list"`
	A   float64   `parquet:"a"`
}

func TestListsOfEachTypeAreColumns(t *testing.T) {
	gap := math.NaN()
	row := func(first, second float64) []float64 {
		return append(slices.Repeat([]float64{first, second}, 4), 1<<32-1)
	}
	fromPath(t, "testdata/lists.parquet", read.Options{Missing: dataset.MissingMean}).
		hasNames("large_0", "large_1", "fixed_0", "fixed_1", "half_0", "half_1", "small_0", "small_1", "unsigned_0").
		hasRows(row(1, 2), row(gap, gap), row(3, gap), row(gap, gap)).says(`"large_0" to "large_1"`, `"words", "deep", "records"`)
}

func TestSparkVectorsMayBeDenseOrSparse(t *testing.T) {
	gap := math.NaN()
	fromPath(t, "testdata/spark_vectors.parquet", read.Options{Missing: dataset.MissingMean}).hasNames("v_0", "v_1", "v_2").
		hasRows([]float64{1, 2, 3}, []float64{5, 0, 6}, []float64{gap, gap, gap}, []float64{0, 0, 0})
}

func TestPlacesOfAListHaveRolesLikeAnyColumn(t *testing.T) {
	type repeated struct {
		Emb []int64 `parquet:"emb"`
	}
	file := parquetOf(t, []repeated{{[]int64{4, -5, 6}}, {[]int64{7, 8, 9}}})
	fromText(t, file, read.Options{Label: "emb_1", Columns: []string{"emb_2", "emb_0"}}).hasRows([]float64{6, 4}, []float64{9, 7}).hasLabels("-5", "8")
}

func TestUnequalListsAreNeverHalfRead(t *testing.T) {
	rows := slices.Repeat([]embedded{{[]float32{1, 2}, 5}}, 1200)
	rows[1100].Emb = []float32{1, 2, 3}
	late := parquetOf(t, rows, parquet.MaxRowsPerRowGroup(500))
	refused(t, late, read.Options{}, `row 1100, column "emb"`, "3 numbers", option.Ignore+` "emb_*"`)
	fromText(t, late, read.Options{Ignore: []string{"emb_*"}}).hasNames("a")
	rows[999].Emb = []float32{1}
	fromText(t, parquetOf(t, rows), read.Options{}).hasNames("a").says(`"emb" is left out`, "2 and 1")
}

func TestTheFirstListMayComeLate(t *testing.T) {
	rows := make([]embedded, 1200)
	rows[1199].Emb = []float32{1, 2}
	data := fromText(t, parquetOf(t, rows, parquet.MaxRowsPerRowGroup(500)), read.Options{Missing: dataset.MissingMean})
	equal(t, "last row", data.Row(nil, 1199), []float64{1, 2, 0})
}

func TestAListTakesNoOtherColumnsName(t *testing.T) {
	type both struct {
		Emb   []float32 `parquet:"emb,list"`
		First float64   `parquet:"emb_0"`
	}
	fromText(t, parquetOf(t, []both{{[]float32{1, 2}, 5}}), read.Options{}).hasRows([]float64{5}).says(`"emb_0" already`)
}

func TestALateValueThatNeedsFloat64KeepsItsDigits(t *testing.T) {
	rows := slices.Repeat([]embedded{{[]float32{0.5, 2}, 5}}, 3000)
	rows[2500].A = 0.1
	data := fromText(t, parquetOf(t, rows, parquet.PageBufferSize(100)), read.Options{})
	equal(t, "rows", [][]float64{data.Row(nil, 0), data.Row(nil, 2500)}, [][]float64{{0.5, 2, 5}, {0.5, 2, 0.1}})
}

func TestEmbeddingsOfFloat32TakeFourBytesAValue(t *testing.T) {
	const rows, length = 2000, 500
	path := save(t, t.TempDir(), "in", parquetOf(t, slices.Repeat([]embedded{{slices.Repeat([]float32{0.1}, length), 5}}, rows)))
	held := func() int {
		var now runtime.MemStats
		// The second collection empties the library's pools.
		runtime.GC()
		runtime.GC()
		runtime.ReadMemStats(&now)
		return int(now.HeapAlloc)
	}
	before := held()
	data := fromPath(t, path, read.Options{})
	if grown := held() - before; grown > 5*rows*length {
		t.Errorf("%d bytes are held", grown)
	}
	equal(t, "value", data.Row(nil, rows-1)[length-1], float64(float32(0.1)))
}

func TestParquetBooleansAreNumbersButNameClasses(t *testing.T) {
	type row struct{ Smoker, Ill bool }
	fromText(t, parquetOf(t, []row{{true, false}, {false, true}}), read.Options{Label: "Ill"}).hasRows([]float64{1}, []float64{0}).hasLabels("false", "true")
}

func TestALabelOfNaNIsNoClass(t *testing.T) {
	type row struct{ A, Class float64 }
	fromText(t, parquetOf(t, []row{{5, 1}, {7, math.NaN()}}), read.Options{Label: "Class", ExactLabels: true}).hasLabels("1", "")
}

func FuzzParquetLists(f *testing.F) {
	fuzz(f, testdata(f, "lists.parquet"), testdata(f, "spark_vectors.parquet"), testdata(f, "null_type.parquet"))
}
