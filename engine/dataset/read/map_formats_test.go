package read_test

import (
	"math"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
)

const (
	smallLibSVM = "7 1:2 3:4\n9 2:5\n"
	smallLRN    = "# made by hand\n% 2\n% 5\n% 9\t1\t0\t1\t3\t\n% Key\tsepal length\tjunk\twidth\tkind\t\n4\t1.5E+000\t9\t2\t7\n5\t3\t9\t4\t8\n"
	smallSOMPAK = "2\n#n length width\n5.1 3.5 setosa spare\n# remark\n4.9 x\n \n"
)

func TestALibSVMLabelIsNotData(t *testing.T) {
	data := fromText(t, smallLibSVM, read.Options{}).hasRows([]float64{2, 0, 4}, []float64{0, 5, 0}).hasLabels("7", "9")
	fromText(t, "# remark\n+1\n-1 qid:3 2:1 # why\n", data.like()).hasRows([]float64{0, 0, 0}, []float64{0, 1, 0}).hasLabels("+1", "-1")
	fromText(t, "7 1:1 9:1\n", data.like()).hasRows([]float64{1, 0, 0}).says("warning", "up to 9")
	refused(t, smallLibSVM+"7 1:x\n", read.Options{}, "line 3", `"1:x"`)
	refused(t, smallLibSVM+"7 1:1 1:2\n", read.Options{}, "line 3", "twice")
	refused(t, smallLibSVM+"1:1\n", read.Options{}, "line 3", "label")
}

func TestSomoclusSparseRowsCountFromZero(t *testing.T) {
	data := fromText(t, "0:1 2:3 \n\n1:2 \n", read.Options{}).hasRows([]float64{1, 0, 3}, []float64{0, 0, 0}, []float64{0, 2, 0}).says("line 2")
	fromText(t, "1:5\n", data.like()).hasRows([]float64{0, 5, 0})
}

func TestLRNColumnsHaveTheRolesOfTheirTypes(t *testing.T) {
	data := fromText(t, smallLRN, read.Options{}).hasNames("sepal length", "width").hasRows([]float64{1.5, 2}, []float64{3, 4}).hasLabels("7", "8")
	equal(t, "ids", data.IDs(), []string{"4", "5"})
	fromText(t, "% 1\r\n% 2\r\n% 9 1 1\r\n% Seq a b\r\n1\t2 3\r\n", read.Options{}).hasRows([]float64{2, 3})
	refused(t, strings.Replace(smallLRN, "% 2", "% 3", 1), read.Options{}, "declares 3 rows but there are 2")
}

func TestSOMToolboxRowsEndInAnyNumberOfLabels(t *testing.T) {
	fromText(t, smallSOMPAK, read.Options{Missing: dataset.MissingDrop}).hasNames("length", "width").
		hasRows([]float64{5.1, 3.5}, []float64{4.9, math.NaN()}).hasLabels("setosa", "")
	fromText(t, "2 hexa 1 2 gaussian\n1 2\n3 4\n", read.Options{}).hasRows([]float64{1, 2}, []float64{3, 4})
	refused(t, smallSOMPAK+"1\n", read.Options{}, "line 7")
}
