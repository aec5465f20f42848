package read_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/internal/fileout"
	"github.com/topolearn/topolearn/internal/option"
)

const smallIDX = "\x00\x00\x08\x03\x00\x00\x00\x02\x00\x00\x00\x01\x00\x00\x00\x02\x01\x02\x03\xff"

func TestIDXImagesStayBytes(t *testing.T) {
	for _, contents := range []string{smallIDX, gzipped(smallIDX)} {
		data := fromText(t, contents, read.Options{})
		equal(t, "bytes", data.Bytes(), []uint8{1, 2, 3, 255})
		equal(t, "shape", data.Schema().ImageShape, []int{1, 2})
	}
	fromText(t, "\x00\x00\x0b\x01\x00\x00\x00\x01\xff\xfe", read.Options{}).hasRows([]float64{-2})
	refused(t, smallIDX[:len(smallIDX)-1], read.Options{}, "cut short")
	refused(t, smallIDX+"\x00", read.Options{}, "more than the shape")
}

func TestFilesOfPandasAndNumPyGiveTheSameValues(t *testing.T) {
	for name, label := range map[string]string{"pandas.xlsx": "class", "pandas.parquet": "class", "flowers.npz": "y"} {
		t.Run(name, func(t *testing.T) {
			data := fromPath(t, "testdata/"+name, read.Options{Label: label}).hasFlowers()
			fromText(t, testdata(t, name), data.like()).hasFlowers()
		})
	}
	fromPath(t, "testdata/flowers.npy", read.Options{}).hasRows(flowerRows...)
	fromPath(t, "testdata/flowers.npy", read.Options{Label: "1"}).hasLabels("5.1", "4.9", "6.4", "7").hasNames("x2")
	fromPath(t, "testdata/flowers.npy", read.Options{Categorical: []string{"2"}}).
		hasRows([]float64{5.1, 3}, []float64{4.9, 0}, []float64{6.4, 1}, []float64{7, 2})
}

func TestNumPyTypesAndOrders(t *testing.T) {
	archive := testdata(t, "types.npz")
	for _, name := range []string{"u1", "u2", "u4", "u8", "fortran"} {
		data := fromText(t, archive, read.Options{Array: name}).hasRows([]float64{0, 1, 2, 3, 4, 5}, []float64{6, 7, 8, 9, 10, 11})
		equal(t, "shape", data.Schema().ImageShape, []int{3, 2})
	}
	for _, name := range []string{"i1", ">i2", "i4", "i8", "f2", "f4", ">f8"} {
		fromText(t, archive, read.Options{Array: name}).hasRows([]float64{-3, -2, -1, 0, 1, 2}, []float64{3, 4, 5, 6, 7, 8})
	}
	refused(t, archive, read.Options{}, option.Array, `"fortran"`)
	refused(t, archive, read.Options{Array: "complex"}, `"c16"`, "astype")
	refused(t, archive, read.Options{Array: "records"}, "records")
}

func TestOurNPYReadsBackAndNaNHasAPlace(t *testing.T) {
	var file strings.Builder
	if err := fileout.NPY(&file, []float64{1, 2, 3, math.NaN()}, 2, 2); err != nil {
		t.Fatal(err)
	}
	fromText(t, file.String(), read.Options{Missing: dataset.MissingDrop}).hasRows([]float64{1, 2}, []float64{3, math.NaN()})
	refused(t, file.String(), read.Options{Missing: dataset.MissingRefuse}, "row 1, column 2", option.Missing)
}

func TestParquetTypes(t *testing.T) {
	data := fromPath(t, "testdata/types.parquet", read.Options{Missing: dataset.MissingMean, Keep: []string{"day", "moment"}})
	data.hasRows([]float64{0.5, -1.5, 1<<32 - 1, math.NaN(), -12.34, 1}, []float64{math.NaN(), 2, 0, -7, 0.1, 0}).says(`"day", "moment"`, `"list"`)
	equal(t, "dates", data.Kept(), []dataset.TextColumn{
		{Name: "day", Cells: []string{"2024-01-31", "1969-12-31"}}, {Name: "moment", Cells: []string{"2024-01-31 12:30:00", "2024-02-01 00:00:00"}},
	})
	refused(t, testdata(t, "types.parquet"), read.Options{Missing: dataset.MissingRefuse}, `row 0, column 4 ("nullable")`)
}

func TestSpreadsheetsGiveStoredNumbersAndNoDates(t *testing.T) {
	fromPath(t, "testdata/gnumeric.xlsx", read.Options{}).hasNames("share", "price", "third").
		hasRows([]float64{0.125, 3.25, 1.0 / 3}, []float64{0.5, 4.5, 2.0 / 3}).says("title", `"day", "time"`)
}

func TestSheetsAreChosen(t *testing.T) {
	book := excelize.NewFile()
	for at, sheet := range []string{"First", "Second"} {
		_, err := book.NewSheet(sheet)
		err = errors.Join(err, book.SetSheetRow(sheet, "B3", &[]any{"a", "b"}), book.SetSheetRow(sheet, "B4", &[]any{at, 5}), book.SetSheetRow(sheet, "B6", &[]any{7}))
		if err != nil {
			t.Fatal(err)
		}
	}
	file, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	fromText(t, file.String(), read.Options{Columns: []string{"a"}}).hasRows([]float64{0}, []float64{7}).says(`read sheet "First"`, option.Sheet)
	fromText(t, file.String(), read.Options{Columns: []string{"a"}, Sheet: "second"}).hasRows([]float64{1}, []float64{7})
	refused(t, file.String(), read.Options{Missing: dataset.MissingRefuse}, `line 6, column 3 ("b")`)
	refused(t, file.String(), read.Options{Sheet: "Third"}, option.Sheet, `"Second"`)
}

func TestCutFilesAreRefused(t *testing.T) {
	for _, name := range []string{"pandas.xlsx", "pandas.parquet", "flowers.npz", "flowers.npy"} {
		whole := testdata(t, name)
		refused(t, whole[:len(whole)-9], read.Options{}, "copy or save it again")
	}
}
