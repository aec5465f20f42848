package read_test

import (
	"testing"

	"github.com/topolearn/topolearn/engine/dataset/read"
)

func FuzzLRN(f *testing.F) {
	fuzz(f, smallLRN, "%2\n 1 0%0\n%9 1 051 3\n1\t0\t\t\t0\n\t#t0\t\t\t\n\t3\t\t\t",
		"%2\n%0\n%9 1 0 1 3\n1\t0\t\t\t0\n\t#t0\t\t\t\n\t3\t\t\t", "#\n%2\n%0\n%9 1 0 1 3\n%0\t0000000000\t\t\t0\n\t#t0\t\t\t\n\t3\t\t\t")
}

func TestTabsSeparateTheCellsOfAnLRN(t *testing.T) {
	const header = "% 3\n% 4\n% 9\t3\t1\t1\n% Key\tcity\ta\tb\n"
	const rows = "1\tParis\t1.5\t2\n# a\tremark\t7\t8\n2\tNew York\t3\t4\t\n3\tRome\t5 6\t\n"
	fromText(t, header+rows, read.Options{}).hasRows([]float64{1.5, 2}, []float64{3, 4}, []float64{5, 6}).hasLabels("Paris", "New York", "Rome")
}
