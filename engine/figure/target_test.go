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

// houses has prices that rest on areas of 1,000 to 6,900, and not on ages.
func houses(file string, first int) *dataset.Dataset {
	text := "name,area,age,price\n"
	for i := first; i < 60; i += 2 {
		text += fmt.Sprintf("house%d,%d,%d,%d\n", i, 1000+100*i, i*7%13, 500+i*i/10)
	}
	return must(read.From(strings.NewReader(text), file, read.Options{Target: "price", ID: "name"}))
}

func TestAModelWithATargetHasPicturesAndReports(t *testing.T) {
	north := houses("north.csv", 0)
	m := must(smnn.Fit(t.Context(), must(dataset.Join(north.Schema(), north, houses("south.csv", 1))), smnn.Config{}))
	wantIn(t, words(t, must(figure.Plot(t.Context(), m, figure.Options{Data: north}))), "The predicted price at each point", "\narea\n", "\n6000\n")
	importance := words(t, must(figure.Plot(t.Context(), m, figure.Options{Kind: figure.Importance})))
	wantIn(t, importance, "rows of the support", "area \nage \n")
	wantIn(t, words(t, must(figure.Explanation(t.Context(), m, north, 5))), "Why the predicted price for row 5 (house10) is", "north.csv", "has 510")
	for _, kind := range []figure.Kind{figure.Confusion, figure.UMatrix, figure.Hits} {
		if _, err := figure.Plot(t.Context(), m, figure.Options{Kind: kind}); err == nil || !strings.Contains(err.Error(), "residuals") {
			t.Errorf("the %s picture gives the error %v", kind, err)
		}
	}

	wantIn(t, report(t, m, figure.ReportOptions{Data: north}), "learnt from 60 rows", "never saw", `"prediction":`, "row 5 of north.csv (house10)")
	redacted := report(t, m, figure.ReportOptions{Data: north, Redact: true})
	wantIn(t, redacted, "On 30 rows of the data, it misses by")
	for _, secret := range []string{"north", "south", "house", "<img", "application/json"} {
		if strings.Contains(redacted, secret) {
			t.Errorf("the redacted page holds %q", secret)
		}
	}
	few := report(t, m, figure.ReportOptions{Data: must(north.Subset([]int{0, 1, 2, 3})), Redact: true})
	if strings.Contains(few, "rows of the data, it misses") {
		t.Error("the redacted page scores four rows")
	}
}

func TestTheReportOfAFirstReleaseModelSaysThatItsWeightsSawTheRows(t *testing.T) {
	page := report(t, must(smnn.Load("../smnn/testdata/local.topo")), figure.ReportOptions{Redact: true})
	wantIn(t, page, "by weights that had seen it")
}

func TestAMapWithATargetIsScoredAndDrawn(t *testing.T) {
	north, south := houses("north.csv", 0), houses("south.csv", 1)
	m := must(stm.Fit(t.Context(), north, stm.Config{Grid: stm.Rect(2, 2)}))
	wantIn(t, report(t, m, figure.ReportOptions{Data: south}), "On 30 rows of south.csv, it misses by", "Predicted price", "Residuals of the 2×2 STM", "always answering")
	redacted := report(t, m, figure.ReportOptions{Data: south, Redact: true})
	if strings.Contains(redacted, "Residuals of") || strings.Contains(redacted, "Predicted price") {
		t.Error("the redacted page shows the errors of single rows, or the units' numbers")
	}
}

func TestAnExplanationGivesNoTargetToARowThatHasNone(t *testing.T) {
	m := must(smnn.Fit(t.Context(), houses("north.csv", 0), smnn.Config{}))
	rows := table("area,age,price\n2000,3,\n3000,4,540\n", read.Options{Like: new(m.Schema())})
	for i, hasTarget := range []bool{false, true} {
		text := strings.Join(strings.Fields(words(t, must(figure.Explanation(t.Context(), m, rows, i)))), " ")
		if strings.Contains(text, "The row's own is") != hasTarget {
			t.Errorf("row %d has the caption %.300q", i, text)
		}
	}
}
