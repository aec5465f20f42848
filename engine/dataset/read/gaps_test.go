package read_test

import (
	"bytes"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/internal/fileout"
	"github.com/topolearn/topolearn/internal/option"
)

var gap = math.NaN()

func TestTheUsualMarkersAmongNumbersAreGaps(t *testing.T) {
	for _, mark := range []string{"None", "NONE", "-", "—", ".", "..", `\N`, "#DIV/0!", "#value!", "na", "Null", " n/A "} {
		fromText(t, "a,b\n1,2\n3,"+mark+"\n5,6\n", read.Options{}).hasRows([]float64{1, 2}, []float64{3, gap}, []float64{5, 6})
	}
}

func TestANoticeCountsTheGapsByColumn(t *testing.T) {
	fromText(t, "a,b,c,y\n1,,1,p\n,,2,q\n3,4,3,p\n", read.Options{Label: "y"}).says(`among 3 rows: 2 in "b", 1 in "a";`)
	fromText(t, "a,b,y\n1,2,p\n,,q\n3,4,p\n", read.Options{Label: "y"}).says("no value at all, and there are 1 such")
}

func TestFurtherMarkersAreGapsAndTheModelRemembersThem(t *testing.T) {
	options := read.Options{Label: "y", Categorical: []string{"c"}, MissingValues: []string{"-200", "Unknown", "0"}}
	data := fromText(t, "a;b;c;y\n1,5;-200,0;red;0\n-200;unknown;UNKNOWN;1\n3;4;red;unknown\n", options)
	data.hasRows([]float64{1.5, gap, 0}, []float64{gap, gap, gap}, []float64{3, 4, 0}).hasLabels("0", "1", "")
	fromText(t, "a,b,c\n-200,7,red\n", data.like()).hasRows([]float64{gap, 7, 0})
	row, err := data.Schema().RowOf(map[string]string{"a": "-200.0", "b": "unknown", "c": "unknown"})
	equal(t, "record", []any{row, err}, []any{[]float64{gap, gap, gap}, nil})
	refused(t, "a,b\n1,2\n3,-9\n", read.Options{MissingValues: []string{"-9"}, Missing: dataset.MissingRefuse}, `column 2 ("b")`, `missing ("-9")`)
}

func TestAMarkerOfZeroLeavesFalseAlone(t *testing.T) {
	fromText(t, "a,s\n0,True\n2,False\n", read.Options{MissingValues: []string{"0"}}).hasRows([]float64{gap, 1}, []float64{2, 0})
}

func TestParquetsStringsAreGapsOnlyToAModelThatTookThemSo(t *testing.T) {
	type row struct {
		X    float64
		C, Y string
	}
	file := parquetOf(t, []row{{1, "red", "a"}, {2, "NA", "N/A"}})
	options := read.Options{Label: "Y", Categorical: []string{"C"}}
	own := fromText(t, file, options).hasRows([]float64{1, 1}, []float64{2, 0}).hasLabels("a", "N/A")
	fromText(t, file, own.like()).hasRows([]float64{1, 1}, []float64{2, 0}).hasLabels("a", "N/A")
	ofText := fromText(t, "X,C,Y\n1,red,a\n2,NA,N/A\n", options)
	fromText(t, file, ofText.like()).hasRows([]float64{1, 0}, []float64{2, gap}).hasLabels("a", "")
}

func TestWordsThatMarkAMissingNumberAreCategoriesAmongWords(t *testing.T) {
	data := fromText(t, "c,y\nNone,+\nsome,-\nNone,-\n?,NA\nsome,+\n", read.Options{Label: "y", Categorical: []string{read.Auto}})
	data.hasRows([]float64{0}, []float64{1}, []float64{0}, []float64{gap}, []float64{1}).hasLabels("+", "-", "-", "", "+")
	fromText(t, "x,y\n1,0\n2,.\n3,1\n4,None\n", read.Options{Label: "y"}).hasLabels("0", "", "1", "None")
}

func TestNAAmongShortCapitalCodesIsACode(t *testing.T) {
	table := func(first, second string) string {
		return fmt.Sprintf("x,c,y\n1,%s,%[1]s\n2,NA,NA\n3,%s,%[2]s\n4,,\n", first, second)
	}
	options := read.Options{Label: "y", Categorical: []string{"c"}}
	data := fromText(t, table("EU", "APAC"), options).hasLabels("EU", "NA", "APAC", "").says("NA is taken as a code", option.MissingValues)
	equal(t, "categories", data.Schema().Columns[1].Categories, []string{"APAC", "EU", "NA"})
	fromText(t, "x,c,y\n1,NA,NA\n", data.like()).hasRows([]float64{1, 2}).hasLabels("NA")

	for _, pair := range [][2]string{{"M", "F"}, {"YES", "NO"}, {"MALE", "FEMALE"}, {"EU", "Asia"}} {
		words := fromText(t, table(pair[0], pair[1]), options).hasLabels(pair[0], "", pair[1], "")
		fromText(t, "x,c,y\n1,NA,NA\n2,NA,EU\n", words.like()).hasRows([]float64{1, gap}, []float64{2, gap})
	}
	options.MissingValues = []string{"NA"}
	fromText(t, table("EU", "APAC"), options).hasLabels("EU", "", "APAC", "")
}

func TestAnEmptyColumnOfAnArrayIsLeftOutOnRanksToo(t *testing.T) {
	var values []float64
	for i := range 30 {
		values = append(values, float64(i%7), gap, float64(i)/4)
	}
	var file bytes.Buffer
	if err := fileout.NPY(&file, values, 30, 3); err != nil {
		t.Fatal(err)
	}
	for _, rule := range []dataset.Missing{"", dataset.MissingRefuse} {
		loadedAlike(t, read.Options{Missing: rule}, save(t, t.TempDir(), "in.npy", file.String())).hasNames("x1", "x3")
	}
}

func TestAllFaultyColumnsAreInOneMessage(t *testing.T) {
	sound := strings.Repeat("1,2,3,4\n", 30)
	refused(t, "a,b,c,d\n"+sound+"1,2,3,inf\nfour,2,3,4\n1,2,5x,4\n", read.Options{},
		`line 32, column 4 ("d"): "inf" is past`, `line 33, column 1 ("a"): "four" is not a number; line 34, column 3 ("c"): "5x" is not a number: correct it`)
	wide := strings.Repeat(strings.Repeat("1,", 11)+"1\n", 30) + strings.Repeat("inf,", 11) + "inf\n"
	refused(t, wide, read.Options{}, `column 10 ("x10")`, `also at fault: "x11", "x12"`)
}
