package read_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/internal/option"
)

const customers = `id,name,joined,age,spend,city,group
17,"Ng, A",2024-01-31,30,1.5,Oslo,a
12,"B ""5"" C",31.01.2024,40,2.5,Lima,b
19,3M,1/31/2024,50,3.5,oslo ,
`

func TestTextAndDatesAreLeftOutWithANotice(t *testing.T) {
	data := fromText(t, customers, read.Options{ID: "id", Label: "group"})
	data.hasNames("age", "spend").hasLabels("a", "b", "").says(`"name", "joined", "city"`)
	equal(t, "ignored", data.Ignored(), []string{"name", "joined", "city"})
	equal(t, "ids", data.IDs(), []string{"17", "12", "19"})
	fromText(t, "a,code\n"+strings.Repeat("1,7f\n", 30)+"2,1e5\n", read.Options{}).hasNames("a").says(`"code"`)
	fromText(t, "a,b\n1,\n2,NA\n", read.Options{}).hasNames("a").says("empty", `"b"`)
}

func TestColumnsAreChosen(t *testing.T) {
	fromText(t, customers, read.Options{Columns: []string{"SPEND", "4"}}).hasNames("spend", "age").
		hasRows([]float64{1.5, 30}, []float64{2.5, 40}, []float64{3.5, 50})
	fromText(t, customers, read.Options{Ignore: []string{"1..3", "sp*"}}).hasNames("age")
	refused(t, customers, read.Options{Columns: []string{"age", "city"}}, `line 2, column 6 ("city")`, option.Categorical)
	refused(t, customers, read.Options{Label: "grop"}, option.Label, `"grop"`, `"group"`)
	refused(t, customers, read.Options{Ignore: []string{"*"}}, "no column is left")
}

func TestKeptAndAnchorColumnsAreNotFeatures(t *testing.T) {
	data := fromText(t, customers, read.Options{Keep: []string{"name", "spend"}, AnchorColumns: []string{"age"}, ID: "id"}).hasNames("spend")
	equal(t, "kept", data.Kept(), []dataset.TextColumn{
		{Name: "name", Cells: []string{"Ng, A", `B "5" C`, "3M"}}, {Name: "spend", Cells: []string{"1.5", "2.5", "3.5"}, Values: []float64{1.5, 2.5, 3.5}, Input: "spend"},
	})
	equal(t, "anchor columns", data.AnchorValues(), []dataset.NumberColumn{{Name: "age", Values: []float64{30, 40, 50}}})
	equal(t, "all", len(fromText(t, customers, read.Options{Keep: []string{"all"}}).Kept()), 7)

	data = fromText(t, "t,a\n,1\n4,2\n", read.Options{AnchorColumns: []string{"t"}}).hasRows([]float64{1}, []float64{2})
	equal(t, "an empty target", data.AnchorValues()[0].Values, []float64{math.NaN(), 4})
	refused(t, customers, read.Options{AnchorColumns: []string{"city"}}, `"Oslo" is not a number`)
}

func TestCategoriesBecomeIndices(t *testing.T) {
	data := fromText(t, customers, read.Options{Columns: []string{"age"}, Categorical: []string{"city"}})
	data.hasRows([]float64{30, 1}, []float64{40, 0}, []float64{50, 1}).says(`"Oslo", "oslo"`)
	equal(t, "categories", data.Schema().Columns[1].Categories, []string{"Lima", "Oslo"})

	later := fromText(t, "city,age\nBern,1\nOSLO,2\n", data.like()).hasRows([]float64{1, 2}, []float64{2, 1}).says("warning", `"Bern"`)
	equal(t, "later categories", later.Schema().Columns[1].Categories, []string{"Lima", "Oslo", "Bern"})
	refused(t, customers, read.Options{Categorical: []string{"group"}, Missing: dataset.MissingRefuse}, `line 4, column 7 ("group")`, option.Missing)
}

func TestMissingValuesAreRefusedOrKeptInPlace(t *testing.T) {
	for _, mark := range []string{"", "NA", "NaN", "?", "#N/A"} {
		text := "a,b\n1,2\n" + mark + ",4\n3,6\n"
		refused(t, text, read.Options{Missing: dataset.MissingRefuse}, `line 3, column 1 ("a")`, option.Missing+" drop")
		for _, rule := range []dataset.Missing{"", dataset.MissingDrop, dataset.MissingMean} {
			data := fromText(t, text, read.Options{Missing: rule})
			fromText(t, text, data.like()).hasRows([]float64{1, 2}, []float64{math.NaN(), 4}, []float64{3, 6})
		}
	}
}

func TestLabelSpellingsAreOneClass(t *testing.T) {
	const text = "a,class\n1,cat\n2,Cat\n3,cat \n4,cat\n5,NA\n"
	fromText(t, text, read.Options{Label: "class"}).hasLabels("cat", "cat", "cat", "cat", "").says(`"Cat", "cat", "cat "`, `"NA"`, option.ExactLabels)
	exact := fromText(t, text, read.Options{Label: "class", ExactLabels: true})
	fromText(t, text, exact.like()).hasLabels("cat", "Cat", "cat ", "cat", "NA")
	fromText(t, "a,class\n1,1\n2,1.0\n3,01\n4,caf\u00e9\n5,cafe\u0301\n", read.Options{Label: "class"}).hasLabels("1", "1", "01", "cafe\u0301", "cafe\u0301")
}

func TestLabelsComeFromAFileOfTheirOwn(t *testing.T) {
	const rows = "id,a\n7,1\n8,2\n9,3\n"
	from := func(labels string) read.Options {
		return read.Options{ID: "id", LabelsFile: save(t, t.TempDir(), "labels", labels)}
	}
	for labels, want := range map[string][]string{
		"x\ny\nx\n":                                    {"x", "y", "x"},
		"class\nx\ny\nx\n":                             {"x", "y", "x"},
		"class\nx\n\ny\n":                              {"x", "", "y"},
		",0\n0,1\n1,0\n2,0\n":                          {"1", "0", "0"},
		"grade 1\ngrade 2\nstage 1\n":                  {"grade 1", "grade 2", "stage 1"},
		"# \xe4\r\n% 3\r\n9\t1\t\n7\t2\n8\t3\n":        {"2", "3", "1"},
		"\x00\x00\x08\x01\x00\x00\x00\x03\x05\x00\x04": {"5", "0", "4"},
	} {
		fromText(t, rows, from(labels)).hasLabels(want...)
	}
	refused(t, rows, from("x\ny\nx\ny\n"), "3 rows", "4 labels")
	refused(t, rows, from("% 0\n"), "3 rows", "0 labels")
	refused(t, rows, from("1,2,3\n4,5,6\n7,8,9\n"), "line 1", "a label on each line")
}

func TestWrongOptionsAreRefusedBeforeReading(t *testing.T) {
	for flag, options := range map[string]read.Options{
		option.LabelsFile: {Label: "a", LabelsFile: "b"}, option.Missing: {Missing: "zero"}, option.Decimal: {Decimal: "dot"},
		option.Header: {Header: "true"}, option.Totals: {Totals: "1"}, option.SkipLines: {SkipLines: -1}, option.Separator: {Separator: "::"}, option.Encoding: {Encoding: "martian"},
	} {
		_, err := read.From(nil, "in.csv", options)
		contains(t, fmt.Sprint(err), flag)
	}
}

func TestCategoriesAndClassesThatAreNumbersSortAsNumbers(t *testing.T) {
	path := save(t, t.TempDir(), "in.csv", "doors,class\n"+strings.Repeat("10,10\n", 20)+strings.Repeat("more,2\n2,9\n", 20))
	s := source(t, read.Options{Label: "class", Categorical: []string{"doors"}}, path)
	for _, bytes := range []int{0, 500} {
		data, _ := joinedParts(t, s, s.Parts(bytes))
		equal(t, "categories", data.Schema().Columns[0].Categories, []string{"2", "10", "more"})
		equal(t, "classes", s.Schema().Classes, []string{"2", "9", "10"})
	}
}
