package peak

import (
	"slices"
	"testing"
)

func TestEachLoopDoesTheOperationsThatAreCounted(t *testing.T) {
	for _, l := range loops() {
		got := make([]float32, l.sums+1)
		l.spin(got[:l.sums], 3, 5)
		if want := append(slices.Repeat([]float32{3 * 3 * 5}, l.sums), 0); !slices.Equal(got, want) {
			t.Errorf("a loop of %d sums gives %v", l.sums, got)
		}
	}
}
