package figure_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/engine/figure"
	"github.com/topolearn/topolearn/engine/smnn"
	"github.com/topolearn/topolearn/engine/stm"
)

// crowdsAndALoner is 12 rows of one class and 50 of another, each of weight 1, and one far row of a third.
func crowdsAndALoner(weight int) *dataset.Dataset {
	text := "v,class,w\n"
	for i := range 12 {
		text += fmt.Sprintf("%d,low,1\n", i)
	}
	for i := range 50 {
		text += fmt.Sprintf("%d,high,1\n", 1000+i)
	}
	return table(text+fmt.Sprintf("9000,secret,%d\n", weight), read.Options{Label: "class", Weights: "w"})
}

func wantNotIn(t *testing.T, text string, unwanted ...string) {
	t.Helper()
	for _, part := range unwanted {
		if strings.Contains(text, part) {
			t.Errorf("the page holds %q", part)
		}
	}
}

func TestARedactedMapDoesNotShowOneRowsWeight(t *testing.T) {
	rows := crowdsAndALoner(777)
	model := must(stm.Fit(t.Context(), rows, stm.Config{Kind: stm.KMeans, Units: 3, Segments: 3}))
	// The copies of the loner would be a crowd of their own.
	later := must(rows.Subset([]int{0, 1, 2, 3, 4, 12, 13, 14, 15, 16, 62, 62, 62, 62, 62}))
	for _, data := range []*dataset.Dataset{nil, rows, later} {
		page := contentsOf(t, report(t, model, figure.ReportOptions{Data: data, Redact: true}))
		wantIn(t, page.text, "rows that count as 839 by their weights")
		// 777 is 92.6% of 839.
		wantNotIn(t, page.text, "92.6%", "839 labelled rows")
		if page.holds(777) || page.holds(777.0/839) {
			t.Error("the page holds the loner's weight")
		}
	}
	wantIn(t, report(t, model, figure.ReportOptions{Data: rows, Redact: true}), "63 labelled rows", "counts once, whatever its weight")
	wantIn(t, report(t, model, figure.ReportOptions{Data: rows}), "839 labelled rows", "counts for its weight")
}

func TestARedactedNetworkDoesNotTakeCopiesForRows(t *testing.T) {
	rows := crowdsAndALoner(9)
	model := must(smnn.Fit(t.Context(), rows, smnn.Config{}))
	wantIn(t, report(t, model, figure.ReportOptions{}), "secret", "learnt from 63 rows", "as many times as its weight")
	for _, data := range []*dataset.Dataset{nil, rows} {
		page := contentsOf(t, report(t, model, figure.ReportOptions{Data: data, Redact: true}))
		wantIn(t, page.text, "five rows are: high")
		wantNotIn(t, page.text, "secret", ">9</text>")
	}
}

func TestARedactedNetworkKnowsOfWeightsThatHaveNoName(t *testing.T) {
	rows := table("v,class\n"+strings.Repeat("0,low\n1,low\n", 3)+"90,secret\n", read.Options{Label: "class"})
	model := must(smnn.Fit(t.Context(), must(rows.WithRowWeights([]float64{1, 1, 1, 1, 1, 1, 9})), smnn.Config{}))
	wantNotIn(t, contentsOf(t, report(t, model, figure.ReportOptions{Redact: true})).text, "secret")
}

func TestSharesInTrainingLeaveClassWeightsOutAsDriftDoes(t *testing.T) {
	text := "v,class\n" + strings.Repeat("0,common\n1,common\n2,common\n", 5) + strings.Repeat("100,rare\n", 5)
	model := must(stm.Fit(t.Context(), table(text, read.Options{Label: "class"}), stm.Config{Kind: stm.KMeans, Units: 2, Balanced: true}))
	later := table("v\n0.5\n99\n", read.Options{})
	wantIn(t, report(t, model, figure.ReportOptions{Data: later}), "25.0% of them", "<td>50.0%</td><td>75.0%</td>", "<td>50.0%</td><td>25.0%</td>")
}
