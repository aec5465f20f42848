package read_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
)

const (
	arffHeader = "% Flowers, \"as measured\n@RELATION 'some flowers'\n\n@Attribute length REAL\n@attribute width\tnumeric % cm\n@attribute class{setosa, 'versicolor'}\n@DATA\n"
	denseARFF  = arffHeader + "5.1,3.5,setosa\n% remark\n4.9 , -3 , 'setosa' % remark\n6.4\t0.25\t\"versicolor\"\n7,3.2,versicolor\n"
	sparseARFF = arffHeader + "{0 5.1, 1 3.5}\n{1 -3,2 'versicolor'}\n{}\n{0 ?}, {5}\n"
	quotedARFF = `@relation r
@attribute "it's, a" integer
@attribute 'b \'c\'' string
@attribute day date "yyyy-MM-dd HH:mm"
@data
1,'x, "y',"2024-01-31 12:30"
?,"50% \"z\"",?
`
)

func FuzzARFF(f *testing.F) { fuzz(f, denseARFF, sparseARFF, quotedARFF) }

func TestARFFGivesTheCleanTable(t *testing.T) {
	longComment := strings.Repeat("% A line of the data set's story.\n", 3000)
	for _, contents := range []string{
		denseARFF, "\ufeff" + denseARFF, longComment + denseARFF, gzipped(denseARFF),
		strings.ReplaceAll(denseARFF, "\n", "\r\n"), strings.ReplaceAll(denseARFF, "\n", "\r"),
	} {
		fromText(t, contents, read.Options{Label: "class"}).hasNames("length", "width").hasFlowers()
	}
}

func TestARFFQuotesAndGaps(t *testing.T) {
	data := fromText(t, quotedARFF, read.Options{Label: "b 'c'", Columns: []string{"1"}, Keep: []string{"day"}, Missing: dataset.MissingDrop})
	data.hasNames("it's, a").hasRows([]float64{1}, []float64{math.NaN()}).hasLabels(`x, "y`, `50% "z"`)
	equal(t, "dates", data.Kept()[0].Cells, []string{"2024-01-31 12:30", ""})
}

func TestASparseARFFRowLeavesOutZerosAndFirstValues(t *testing.T) {
	fromText(t, sparseARFF, read.Options{Label: "class", Missing: dataset.MissingDrop}).
		hasRows([]float64{5.1, 3.5}, []float64{0, -3}, []float64{0, 0}, []float64{math.NaN(), 0}).
		hasLabels("setosa", "versicolor", "setosa", "setosa").says("weights")
}

func TestARFFFaultsHaveTheirLines(t *testing.T) {
	label := read.Options{Label: "class"}
	for row, says := range map[string]string{
		"1,2":            "3 attributes but this row has 2",
		"1,2,setosa,4":   "has more",
		"1,2,'setosa":    "never closed",
		"{0 1":           "never closed",
		"{3 1}":          "from 0 to 2",
		"{1 1, 1 2}":     "rising",
		"1,1e999,setosa": "past the limit",
	} {
		refused(t, denseARFF+row+"\n", label, "line 13", says)
	}
	refused(t, strings.Replace(denseARFF, "REAL", "relational", 1), label, "line 4", `"length" is a relational attribute`)
	refused(t, strings.Replace(denseARFF, "length", "sepal length", 1), label, "line 4", "quote a name")
	refused(t, strings.Replace(arffHeader, "@DATA\n", "", 1), label, "no @data")
	refused(t, arffHeader, label, "no rows")
}

func TestARFFComesInParts(t *testing.T) {
	var file strings.Builder
	file.WriteString(arffHeader)
	for i := range 3000 {
		fmt.Fprintf(&file, "%d,0.5,'setosa'\n{1 %d}\n", i%7, i%5)
	}
	path := save(t, t.TempDir(), "in.arff", file.String())
	options := read.Options{Label: "class"}
	inParts, err := readInParts(t, options, path, 4000)
	equal(t, "error", err, nil)
	equal(t, "contents", inParts, spelledOut(fromPath(t, path, options).Dataset))
	refused(t, file.String()+"{9 1}\n", options, "line 6008", "from 0 to 2")
}
