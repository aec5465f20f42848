package read_test

import (
	"archive/zip"
	"errors"
	"io"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/xuri/excelize/v2"

	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/internal/option"
)

func TestAnArchiveWithAnAlteredValueIsRefused(t *testing.T) {
	var file strings.Builder
	w := zip.NewWriter(&file)
	member, err := w.CreateHeader(&zip.FileHeader{Name: "x.npy", Method: zip.Store})
	if err != nil {
		t.Fatal(err)
	}
	_, err = io.WriteString(member, npyDeclaring("1,"))
	if err = errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	fromText(t, file.String(), read.Options{})
	refused(t, strings.Replace(file.String(), "12345678", "02345678", 1), read.Options{}, "checksum")
}

func TestLabelsThatGoByIDMustCoverEveryRow(t *testing.T) {
	labels := save(t, t.TempDir(), "labels", "q,b\nx,c\np,a\n")
	refused(t, "id,size\np,1\nq,2\nr,3\n", read.Options{ID: "id", LabelsFile: labels}, `none for "r"`)
}

func workbook(t *testing.T, cells map[string]any) string {
	t.Helper()
	book := excelize.NewFile()
	var file strings.Builder
	// In this order a far column comes last, or excelize would make room for it in every row.
	for _, cell := range slices.Sorted(maps.Keys(cells)) {
		if err := book.SetCellValue("Sheet1", cell, cells[cell]); err != nil {
			t.Fatal(err)
		}
	}
	if err := errors.Join(book.Write(&file), book.Close()); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestADecimalCommaLeavesASheetsStoredNumbersAlone(t *testing.T) {
	file := workbook(t, map[string]any{"A1": "stored", "B1": "typed", "A2": 1.234, "B2": "5,5"})
	fromText(t, file, read.Options{Decimal: "comma"}).hasRows([]float64{1.234, 5.5})
}

func TestADecimalCommaReadsTypedPointsAsThousands(t *testing.T) {
	file := workbook(t, map[string]any{"A1": "stored", "B1": "typed", "A2": 1.234, "B2": "1.500", "A3": 2.5, "B3": "1.500,5"})
	fromText(t, file, read.Options{Decimal: "comma"}).hasRows([]float64{1.234, 1500}, []float64{2.5, 1500.5})
}

func TestParquetsLongDecimalsKeepEveryDigit(t *testing.T) {
	type row struct {
		A    float64
		Code int64 `parquet:"code,decimal(1:18)"`
	}
	file := parquetOf(t, []row{{1, 123456789012345671}, {2, 123456789012345672}, {3, -123456789012345670}, {4, 25}})
	fromText(t, file, read.Options{Label: "code", ExactLabels: true}).hasLabels("12345678901234567.1", "12345678901234567.2", "-12345678901234567", "2.5")
}

func TestSparksTimestampsAreDates(t *testing.T) {
	type row struct {
		A    float64
		When deprecated.Int96
	}
	// The Julian day 2451545 is 1 January 2000.
	const nanoseconds = uint64(13*time.Hour + 500*time.Millisecond)
	file := parquetOf(t, []row{{1, deprecated.Int96{0, 0, 2451545}}, {2, deprecated.Int96{uint32(nanoseconds & math.MaxUint32), uint32(nanoseconds >> 32), 2451546}}})
	fromText(t, file, read.Options{Label: "When", ExactLabels: true}).hasLabels("2000-01-01 00:00:00", "2000-01-02 13:00:00.5")
}

func TestAStrayCellFarFromTheTableIsRefused(t *testing.T) {
	refused(t, workbook(t, map[string]any{"A1": 1, "XFD1": 2, "A5000": 3}), read.Options{}, "line 5000", "limit")
}

func TestParquetsNarrowNumbersKeepTheirSign(t *testing.T) {
	type row struct {
		Whole int32
		Money int32 `parquet:"money,decimal(2:9)"`
	}
	var file strings.Builder
	if err := parquet.Write(&file, []row{{-5, -1234}}); err != nil {
		t.Fatal(err)
	}
	fromText(t, file.String(), read.Options{}).hasRows([]float64{-5, -12.34})
}

func TestFullWidthLettersAreAnotherSpelling(t *testing.T) {
	fromText(t, "x,class\n1,ab\n2,ａｂ\n3,ab\n", read.Options{Label: "class"}).hasLabels("ab", "ab", "ab").says(option.ExactLabels)
}
