package smnn

import (
	"strings"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
)

// Fitting so many rows would take minutes, so this asks for the choice alone.
func TestAutoTakesAllRowsWhileThatIsAffordable(t *testing.T) {
	twoClasses, err := dataset.New([]float64{0, 1}, 1, dataset.Description{Labels: []string{"a", "b"}})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		rows, width int
		want        Support
		notice      string
	}{
		{141_000, 50, Support{Rule: SupportAll}, "all 141000 distinct rows"},
		{142_000, 50, Support{Rule: SupportMedoids, Count: 14_200}, "14200 medoids"},
		{1_000_000, 50, Support{Rule: SupportMedoids, Count: 10_000}, "10000 medoids"},
		{500_000, 11, Support{Rule: SupportAll}, "all 500000 distinct rows"},
	} {
		var notice string
		f := supportChooser{Config: new(Config), rows: &pointSet{data: twoClasses, keys: make([]uint64, c.rows), points: vector.Rows{Width: c.width}}}
		f.Notice = func(text string) { notice = text }
		f.resolveAuto()
		if f.Support != c.want || !strings.HasPrefix(notice, "support: "+c.notice) {
			t.Errorf("%d rows of %d features get %+v, and the notice %q", c.rows, c.width, f.Support, notice)
		}
	}
}
