package read_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset/read"
)

// diagonals is a matrix of 400 rows and 6 columns, of which every fifth row is all zeros.
func diagonals(i, j int) int {
	if i%5 == 4 || (i+j)%3 != 0 {
		return 0
	}
	return 10*i + j + 1
}

func TestSparseFilesComeInSparseParts(t *testing.T) {
	const rows, columns = 400, 6
	var byRow, byColumn strings.Builder
	for i := range rows {
		fmt.Fprint(&byRow, i%3)
		for j := range columns {
			if value := diagonals(i, j); value != 0 {
				fmt.Fprintf(&byRow, " %d:%d", j+1, value)
			}
		}
		byRow.WriteString("\n")
	}
	for cell := range rows * columns {
		if i, j := cell%rows, cell/rows; diagonals(i, j) != 0 {
			fmt.Fprintln(&byColumn, i+1, j+1, diagonals(i, j))
		}
	}
	market := fmt.Sprintf("%scoordinate integer general\n%d %d %d\n%s", marketBanner, rows, columns, strings.Count(byColumn.String(), "\n"), &byColumn)
	for name, contents := range map[string]string{"libsvm": byRow.String(), "Matrix Market": market} {
		parts, err := gathered(source(t, read.Options{}, save(t, t.TempDir(), "in", contents)).Parts(1))
		if err != nil || len(parts) < 3 {
			t.Fatalf("%s: got %d parts and %v", name, len(parts), err)
		}
		i := 0
		for _, part := range parts {
			for at := range part.Len() {
				var want []float64
				for j := range columns {
					want = append(want, float64(diagonals(i, j)))
				}
				hasLabel := name != "libsvm" || part.Label(at) == strconv.Itoa(i%3)
				if got := part.Row(nil, at); !slices.Equal(got, want) || !part.IsSparse() || part.Position(at) != i || !hasLabel {
					t.Fatalf("%s: row %d is %v with the label %q, at %d", name, i, got, part.Label(at), part.Position(at))
				}
				i++
			}
		}
		if i != rows {
			t.Errorf("%s: got %d rows", name, i)
		}
	}
}

func TestOptionsThatChangeValuesExpandASmallSparseFile(t *testing.T) {
	const small = "1:2 2:-9\n1:5 3:1\n2:4 3:1\n"
	fromText(t, small, read.Options{Categorical: []string{"x1"}, Ignore: []string{"x2"}}).hasRows([]float64{1, 0}, []float64{2, 1}, []float64{0, 1})
	large := strings.Repeat("1:1 30000:1\n", 40_000)
	_, err := read.From(strings.NewReader(large), "large", read.Options{MissingValues: []string{"-9"}})
	contains(t, fmt.Sprint(err), "40000 rows of 30000 columns pass the limit")
}
