package somoclu_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/cmd/topolearn/internal/somoclu"
)

func TestRowsComeBeforeColumnsOnAGridThatIsNotSquare(t *testing.T) {
	grid := somoclu.Grid{Rows: 2, Columns: 3}
	var weights, umatrix, matches strings.Builder
	err := errors.Join(
		grid.Weights(&weights, [][]float64{{0, 0.5}, {1, 0}, {2, 0}, {3, 0}, {4, 0}, {5, -1}}),
		grid.UMatrix(&umatrix, []float64{0, 1, 2, 3, 4, 5}),
		grid.BestMatches(&matches, []somoclu.Winner{{Row: 0, Unit: 2}, {Row: 2, Unit: 3}}),
	)
	if err != nil {
		t.Fatal(err)
	}
	for got, want := range map[string]string{
		weights.String(): "%2 3\n%2\n0 0.5\n1 0\n2 0\n3 0\n4 0\n5 -1\n",
		umatrix.String(): "%2 3\n0 1 2\n3 4 5\n",
		matches.String(): "%2 3\n%2\n0 0 2\n2 1 0\n",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
