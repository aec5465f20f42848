package read_test

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/internal/option"
)

// typedSheet has its cells as lines with commas.
type typedSheet struct {
	name, cells string
	merges      []string
}

func bookOf(t testing.TB, sheets ...typedSheet) string {
	t.Helper()
	book := excelize.NewFile()
	var err error
	for _, sheet := range sheets {
		_, added := book.NewSheet(sheet.name)
		err = errors.Join(err, added)
		for i, line := range strings.Split(sheet.cells, "\n") {
			var row []any
			for cell := range strings.SplitSeq(line, ",") {
				if value, notNumber := strconv.ParseFloat(cell, 64); notNumber == nil {
					row = append(row, value)
				} else {
					row = append(row, cell)
				}
			}
			err = errors.Join(err, book.SetSheetRow(sheet.name, fmt.Sprint("A", i+1), &row))
		}
		for _, merge := range sheet.merges {
			from, to, _ := strings.Cut(merge, ":")
			err = errors.Join(err, book.MergeCell(sheet.name, from, to))
		}
	}
	var file strings.Builder
	if err := errors.Join(err, book.Write(&file)); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func mergedSheet(t testing.TB, cells string, merges ...string) string {
	t.Helper()
	return bookOf(t, typedSheet{"Sheet1", cells, merges})
}

func TestSheetsOfNotesArePassedOver(t *testing.T) {
	for name, cells := range map[string]string{
		"Cover":      "Flowers\n\nYear,2024\nBy,a botanist",
		"Read me":    "These were measured in spring.\nAsk before you use them.",
		"Dictionary": "#,Name,Meaning,Least\n1,Length,Of a sepal,4.9\n2,Width,Of a sepal,-3\n3,Class,The species",
	} {
		file := bookOf(t, typedSheet{name: name, cells: cells}, typedSheet{name: "Thanks", cells: "To all"}, typedSheet{name: "Data", cells: flowers})
		fromText(t, file, read.Options{Label: "class"}).hasFlowers().says(fmt.Sprintf(`notes: sheet %q, "Thanks"`, name), `read sheet "Data"`)
		refused(t, file, read.Options{Label: "last", Sheet: "Thanks"}, "no rows")
	}
}

func TestSmallTablesAreNotNotes(t *testing.T) {
	later := typedSheet{name: "Later", cells: "red,blue\n" + strings.Repeat("1,2\n", 50)}
	for cells, options := range map[string]read.Options{
		"name,town,score\nAda,Graz,5\nBob,Linz,7":                    {},
		"colour,size\n" + strings.Repeat("red,big\nblue,small\n", 4): {Categorical: []string{"colour", "size"}},
	} {
		fromText(t, bookOf(t, typedSheet{name: "First", cells: cells}, later), options).says(`read sheet "First"`)
	}
	model := fromText(t, "name,score\nAda,5\nBob,7\n", read.Options{})
	fromText(t, bookOf(t, typedSheet{name: "First", cells: "name,score\nCy,9"}, later), model.like()).hasRows([]float64{9})
}

func TestAValueMergedDownBelongsToEachRow(t *testing.T) {
	const body = "5.1,3.5,setosa\n4.9,-3\n6.4,0.25,versicolor\n7,3.2"
	fromText(t, mergedSheet(t, "length,width,class\n"+body, "C2:C3", "C4:C9"), read.Options{Label: "class"}).hasFlowers().says("C2:C3")
	fromText(t, mergedSheet(t, body, "C1:C2", "C3:C4"), read.Options{Label: "last"}).hasFlowers()
	fromText(t, mergedSheet(t, "Flowers\n\nlength,width,class\n"+body, "A1:C2", "C4:C5", "C6:C7"), read.Options{Label: "class"}).hasFlowers().says("title")
	fromText(t, mergedSheet(t, "dose,b\n5,1\n,7\n3,2", "A2:A3"), read.Options{}).hasRows([]float64{5, 1}, []float64{5, 7}, []float64{3, 2})
}

func TestAHeaderWithMergedGroupsIsOneRow(t *testing.T) {
	const body = "a,1,2,3,4\nb,8,7,6,0"
	for _, sheet := range []struct {
		header        string
		merges, names []string
	}{
		{"class,sepal,,petal\n,length,width,length,hue\n", []string{"A1:A2", "B1:C1", "D1:E1"}, []string{"sepal length", "width", "petal length", "hue"}},
		{"Title\nclass,gdp,,pop\n,2020,2021,2020,2021\n", []string{"A1:E1", "A2:A3", "B2:C2", "D2:E2"}, []string{"gdp 2020", "gdp 2021", "pop 2020", "pop 2021"}},
		{",2020,,2021\nclass,H1,H2,H1,H2\n", []string{"B1:C1", "D1:E1"}, []string{"2020 H1", "2020 H2", "2021 H1", "2021 H2"}},
		{"class,all\n,p,,q\n,x,y,x,z\n", []string{"A1:A3", "B1:E1", "B2:C2", "D2:E2"}, []string{"all p x", "y", "all q x", "z"}},
		{"class,gdp,,pop\n,1,2,1,2\n", []string{"B1:C1", "D1:E1"}, []string{"gdp 1", "gdp 2", "pop 1", "pop 2"}},
		// pandas writes the names of the levels at the left, and that of the index below.
		{"part,p,,q\naxis,w,x,y,z\nclass\n", []string{"B1:C1", "D1:E1"}, []string{"w", "x", "y", "z"}},
	} {
		fromText(t, mergedSheet(t, sheet.header+body, sheet.merges...), read.Options{Label: "class"}).
			hasNames(sheet.names...).hasRows([]float64{1, 2, 3, 4}, []float64{8, 7, 6, 0}).hasLabels("a", "b").says("as one header")
	}
}

func TestNumbersUnderAMergedNameAreInDoubt(t *testing.T) {
	file := mergedSheet(t, "class,range\na,10,20\nb,3,4", "B1:C1")
	refused(t, file, read.Options{}, "line 1", `"range"`, option.SkipLines+" 1", option.Header)
	fromText(t, file, read.Options{Header: "yes"}).hasRows([]float64{10, 20}, []float64{3, 4})
	fromText(t, file, read.Options{Header: "yes", SkipLines: 1}).hasNames("10", "20").hasRows([]float64{3, 4})
}

// FuzzMergedCells writes the ranges into the XML, since a writer would tidy them.
func FuzzMergedCells(f *testing.F) {
	f.Add("class,p,,q\n,x,y,x,y\na,1,2,3,4\n,5,6,7,8", "A1:A2 B1:C1 D1:E1 A3:A4")
	f.Add("a,b\n1,2", "B2:A1 A1 A1:XFD1048576 C9:C")
	f.Fuzz(func(t *testing.T, cells, ranges string) {
		if len(cells) > 1000 {
			t.Skip()
		}
		merges := "</sheetData><mergeCells>"
		for ref := range strings.FieldsSeq(ranges) {
			merges += `<mergeCell ref="` + ref + `"/>`
		}
		file := bookOf(t, typedSheet{name: "Sheet1", cells: cells}, typedSheet{name: "Data", cells: flowers})
		file = rezipped(t, file, "xl/worksheets/sheet1.xml", func(xml string) string { return strings.Replace(xml, "</sheetData>", merges+"</mergeCells>", 1) })
		if _, err := read.From(strings.NewReader(file), "in", read.Options{}); err != nil && (!errors.As(err, new(*dataset.Error)) || strings.Contains(err.Error(), "runtime error")) {
			t.Fatalf("%T: %v", err, err)
		}
	})
}
