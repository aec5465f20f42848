package read_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/engine/internal/collectivetest"
	"github.com/topolearn/topolearn/internal/fileout"
	"github.com/topolearn/topolearn/internal/option"
)

// withFirstColumn makes lines of a first cell, two measurements and a class.
func withFirstColumn(rows int, first func(i int) any) string {
	var text strings.Builder
	for i := range rows {
		fmt.Fprintf(&text, "%v,%d.5,%d.25,%d\n", first(i), i%7, i%5, i%2+1)
	}
	return text.String()
}

func countFrom(start int) func(int) any { return func(i int) any { return start + i } }

var labelLast = read.Options{Label: "last"}

func (o outcome) hasID(column string, first ...string) outcome {
	o.t.Helper()
	equal(o.t, "id column", o.Schema().IDColumn, column)
	equal(o.t, "first ids", o.IDs()[:min(len(first), len(o.IDs()))], first)
	return o
}

func TestANameSaysThatAColumnIsAnID(t *testing.T) {
	for _, name := range []string{
		"id", "Id", "ID", "#", "CustomerID", "PassengerId", "store_id", "customer id", "ID_CLIENT", "idCliente", "IDClient", "Order.ID", "customerid", "USERID", "uuid",
		"Sample Number", "EmployeeNumber", "patient_no", "Serial No.", "Order #", "Sample code number",
	} {
		data := fromText(t, name+",size\n17,1\n012,2\n", read.Options{}).hasNames("size").hasID(name, "17", "012")
		data.says(fmt.Sprintf("%q is an id", name), option.Columns)
	}
	for _, name := range []string{
		"paid", "PAID", "acid", "Citric Acid", "GRID", "valid", "isValid", "has_id", "COVID", "width", "Idle", "IDH1", "ID2", "rooms #", "pipe_id_mm",
		"atomic number", "Copy Number", "number", "NO", "number of samples", "customer_num", "casino",
	} {
		equal(t, "notices", fromText(t, name+",size\n17,1\n12,2\n", read.Options{}).hasNames(name, "size").hasID("").notices, "")
	}
	fromText(t, "ID_mm,size\n12.7,1\n25.4,2\n", read.Options{}).hasNames("ID_mm", "size")
	fromText(t, "id_verified,size\n0,1\n1,2\n1,3\n", read.Options{}).hasNames("id_verified", "size")
	fromText(t, "member_no,size\n0,1\n1,2\n1,3\n", read.Options{}).hasNames("member_no", "size")
	refused(t, "id,town\n1,Ely\n2,Rye\n", read.Options{}, "no column of numbers")
}

func TestOnlyAnIDThatNeverRepeatsNamesTheRows(t *testing.T) {
	data := fromText(t, "store_id,size,order_id\n4,1,A7\n4,2,B8\n", read.Options{}).hasNames("size").hasID("order_id", "A7", "B8")
	equal(t, "ignored", data.says(`left out for being an id: "store_id"`).Ignored(), []string{"store_id"})
	fromText(t, "store_id,size\n4,1\n4,2\n", read.Options{}).hasNames("size").hasID("")
	fromText(t, "id,name,size\n1,p,1\n2,q,2\n", read.Options{ID: "name"}).hasNames("size").hasID("name", "p", "q")
}

func TestAnyRoleBringsAnIDBack(t *testing.T) {
	for header, name := range map[string]string{"id,a,b,c\n": "id", "#,a,b,c\n": "#", ",a,b,c\n": "x1", "n,a,b,c\n": "n"} {
		text := header + withFirstColumn(25, countFrom(1))
		fromText(t, text, read.Options{}).hasNames("a", "b", "c").hasID(name, "1")
		fromText(t, text, read.Options{Columns: []string{"a"}}).hasNames("a").hasID(name, "1")
		fromText(t, text, read.Options{Columns: []string{name, "a"}}).hasNames(name, "a").hasID("")
		fromText(t, text, read.Options{Ignore: []string{name}}).hasNames("a", "b", "c").hasID("")
		equal(t, "classes", len(fromText(t, text, read.Options{Label: name}).hasID("").Classes()), 25)
		equal(t, "anchor columns", fromText(t, text, read.Options{AnchorColumns: []string{name}}).hasID("").Schema().AnchorColumns, []string{name})
		equal(t, "is a feature", slices.Contains(fromText(t, text, read.Options{Categorical: []string{name}}).hasID("").Schema().Names(), name), true)
	}
}

func TestAFirstColumnThatCountsTheRowsIsAnID(t *testing.T) {
	for name, c := range map[string]struct {
		rows  int
		first func(int) any
		isID  bool
	}{
		"from 0":            {20, countFrom(0), true},
		"from 1":            {1500, countFrom(1), true},
		"as NumPy writes":   {30, func(i int) any { return fmt.Sprintf("%.18e", float64(i)) }, true},
		"with rows deleted": {90, func(i int) any { return i + i/40 }, true},
		"too few":           {19, countFrom(1), false},
		"years":             {30, countFrom(1990), false},
		"hours of the day":  {72, func(i int) any { return i % 24 }, false},
		"even":              {30, func(i int) any { return 2 * i }, false},
		"never repeating":   {30, func(i int) any { return 1000 - 7*i }, false},
	} {
		t.Run(name, func(t *testing.T) {
			data := fromText(t, "n,a,b,class\n"+withFirstColumn(c.rows, c.first), labelLast)
			if c.isID {
				data.hasNames("a", "b").hasID("n", fmt.Sprint(c.first(0)))
			} else {
				equal(t, "notices", data.hasNames("n", "a", "b").notices, "")
			}
		})
	}
	counted := withFirstColumn(30, countFrom(1))
	fromText(t, counted, read.Options{Label: "last", Ignore: []string{"2..3"}}).hasNames("x1")
	fromText(t, counted, read.Options{ImageShape: []int{2, 2}}).hasNames("x1", "x2", "x3", "x4")
	fromText(t, counted, read.Options{ImageShape: []int{1, 3}}).hasNames("x2", "x3", "x4")
	fromText(t, "a,n,b,c,d\n"+withFirstColumn(30, func(i int) any { return fmt.Sprint("5,", i) }), read.Options{}).hasNames("a", "n", "b", "c", "d")
}

// countedArray has a first column that counts from 0, and two more.
func countedArray(t *testing.T, rows int) string {
	t.Helper()
	var values []float64
	for i := range rows {
		values = append(values, float64(i), float64(i%7), float64(i%5))
	}
	var file strings.Builder
	if err := fileout.NPY(&file, values, rows, 3); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestAPixelIsNeverAnID(t *testing.T) {
	var pixels []byte
	for i := range byte(30) {
		pixels = append(pixels, i, 9)
	}
	fromText(t, "\x00\x00\x08\x02\x00\x00\x00\x1e\x00\x00\x00\x02"+string(pixels), read.Options{}).hasNames("x1", "x2")
	fromText(t, strings.Replace(countedArray(t, 30), "(30, 3, )", "(30,3,1,)", 1), read.Options{}).hasNames("x1", "x2", "x3")
}

func parquetOf[T any](t *testing.T, rows []T, options ...parquet.WriterOption) string {
	t.Helper()
	var file strings.Builder
	if err := parquet.Write(&file, rows, options...); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestTheIndexOfPandasIsAnID(t *testing.T) {
	type row struct{ Size, Shop, Serial int64 }
	index := parquet.KeyValueMetadata("pandas", `{"index_columns": ["Shop", "Serial", {"kind": "range"}]}`)
	file := parquetOf(t, []row{{5, 3, 1<<62 + 1}, {6, 3, 1<<62 + 2}}, index)
	fromText(t, file, read.Options{}).hasNames("Size").hasID("Serial", "4611686018427387905", "4611686018427387906").says(`"Shop"`)
	fromPath(t, "testdata/pandas.parquet", read.Options{}).hasID("__index_level_0__", "7", "3")
	fromText(t, ",id,a\n0,8,5\n1,9,6\n", read.Options{}).hasNames("a").hasID("id", "8", "9")
}

// loadedAlike checks that every part size, memory limit and number of ranks gives the whole's rows.
func loadedAlike(t *testing.T, options read.Options, paths ...string) outcome {
	t.Helper()
	whole := collect(t, options, func(o read.Options) (*dataset.Dataset, error) { return source(t, o, paths...).All() })
	for _, bytes := range []int{1, 700} {
		s := source(t, options, paths...)
		joined, _ := joinedParts(t, s, s.Parts(bytes))
		equal(t, "parts", spelledOut(joined), spelledOut(whole.Dataset))
	}
	numbers := make([]int, whole.Len())
	for i := range numbers {
		numbers[i] = i
	}
	err := collectivetest.Run(t.Context(), 3, func(ctx context.Context, ranks dataset.Ranks) error {
		large, err := dataset.LoadLarge(ctx, source(t, options, paths...), dataset.LargeOptions{MaxMemory: 4000, Ranks: ranks})
		if err != nil {
			return err
		}
		defer large.Close()
		all, err := large.Fetch(ctx, numbers)
		if err == nil {
			equal(t, "rows on the ranks", large.Len(), whole.Len())
			equal(t, "ranks", spelledOut(all), spelledOut(whole.Dataset))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return whole
}

func TestIDsAreFoundAlikeHoweverTheRowsAreRead(t *testing.T) {
	const rows = 40
	type record struct{ N, A, B int32 }
	var records []record
	var byColumn [3][]float64
	cells := map[string]any{}
	for i := range int32(rows) {
		records = append(records, record{i, i % 7, i % 5})
		for j, value := range []int32{i, i % 7, i % 5} {
			cells[fmt.Sprintf("%c%d", 'B'+j, i+1)] = value
			byColumn[j] = append(byColumn[j], float64(value))
		}
	}
	var fortran strings.Builder
	if err := fileout.NPY(&fortran, slices.Concat(byColumn[:]...), rows, 3); err != nil {
		t.Fatal(err)
	}
	for name, contents := range map[string]string{
		"text":             strings.NewReplacer(",1\n", "\n", ",2\n", "\n").Replace(withFirstColumn(rows, countFrom(0))),
		"xlsx with margin": workbook(t, cells),
		"Parquet":          parquetOf(t, records, parquet.MaxRowsPerRowGroup(7)),
		"npy":              countedArray(t, rows),
		"npy, gzipped":     gzipped(countedArray(t, rows)),
		"npy, Fortran":     strings.Replace(fortran.String(), "False,", "True, ", 1),
		"npz":              zipped(t, 0, "X.npy", countedArray(t, rows)),
	} {
		t.Run(name, func(t *testing.T) {
			folder := t.TempDir()
			data := loadedAlike(t, read.Options{}, save(t, folder, "a", contents), save(t, folder, "b", contents))
			equal(t, "columns", len(data.Schema().Columns), 2)
			equal(t, "ids", data.IDs()[rows-2:rows+1], []string{"38", "39", "0"})
		})
	}
}

func TestALaterFileMayLackTheID(t *testing.T) {
	files := []string{"id,a\n7,1\n8,2\n", "a\n3\n", "a,ID\n4,7\n"}
	data := fromSeveral(t, read.Options{}, files...).hasNames("a").hasID("id", "7", "8", "", "7")
	fromSeveral(t, data.like(), files...).hasID("id", "7", "8", "", "7")
	fromText(t, "a\n3\n", data.like()).hasRows([]float64{3}).hasID("")
	fromText(t, "id,a\nx,3\nx,4\n", data.like()).hasID("id", "x", "x")
	_, err := severalFiles(t, read.Options{ID: "id"}, files...)
	contains(t, fmt.Sprint(err), `no one column called "id"`)

	indexed := fromText(t, ",X1,X2\n0,5,6\n1,7,8\n", read.Options{})
	fromText(t, "X1,X2\n5,6\n", indexed.like()).hasRows([]float64{5, 6}).hasID("")
}

func TestAModelWithAnIDTakesFilesWithoutAHeader(t *testing.T) {
	row := []float64{0.5, 1.5}
	for _, header := range []string{"", "Id,a,b,class\n"} {
		like := fromText(t, header+withFirstColumn(30, countFrom(1)), labelLast).like()
		equal(t, "ids", fromText(t, "31,0.5,1.5,2\n", like).hasRows(row).hasLabels("2").IDs(), []string{"31"})
		equal(t, "ids", fromText(t, "31,0.5,1.5\n", like).hasRows(row).hasLabels("").IDs(), []string{"31"})
		fromText(t, "0.5,1.5,2\n", like).hasRows(row).hasLabels("2").hasID("")
		fromText(t, "0.5,1.5\n", like).hasRows(row).hasID("")
		fromText(t, "Id,a,b,class\n31,0.5,1.5,2\n", like).hasRows(row).hasLabels("2").hasID("Id", "31")
		refused(t, "3,1.5,2\n", like, "3 columns", option.Label)
	}
}

func TestAModelThatWasTrainedOnAnIDStillFindsIt(t *testing.T) {
	like := read.Options{Like: &dataset.Schema{Columns: []dataset.Column{{Name: "id"}, {Name: "a"}}}}
	fromText(t, "a,id\n1,7\n2,8\n", like).hasRows([]float64{7, 1}, []float64{8, 2}).hasID("")
	like.Like.Columns[0].Name = "x1"
	fromText(t, "#,a\n7,1\n8,2\n", like).hasRows([]float64{7, 1}, []float64{8, 2})
}

func TestLabelsGoByAnIDThatWasFound(t *testing.T) {
	options := read.Options{LabelsFile: save(t, t.TempDir(), "labels", "id,class\n8,b\n7,a\n")}
	fromText(t, "id,a\n7,1\n8,2\n", options).hasLabels("a", "b").says("go by id")
}

func TestAFileOfSettingsIsReadThoughItsOnlyNumbersAreIDs(t *testing.T) {
	equal(t, "kept", len(fromText(t, "unit_id,segment\n0,low\n1,high\n", read.Options{Keep: []string{"all"}}).Kept()), 2)
}
