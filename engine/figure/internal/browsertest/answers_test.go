package browsertest

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/topolearn/topolearn/internal/demodata"
)

// writeCustomers puts 200 customers in old.csv, and the next 40 in new.csv.
func (b *tab) writeCustomers() {
	lines := strings.SplitAfter(string(demodata.CustomersCSV()), "\n")
	b.write("old.csv", strings.Join(lines[:201], ""))
	b.write("new.csv", lines[0]+strings.Join(lines[201:241], ""))
}

// classScores is some of what eval --json prints.
type classScores struct {
	Accuracy  float64
	Confusion [][]int
	Baseline  struct{ Accuracy float64 }
}

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

func thresholdEqualsEval(b *tab) {
	b.writeCustomers()
	var trained struct{ Train classScores }
	b.topolearn("train smnn old.csv --label status -o m.topo --json", &trained)
	b.topolearn("report m.topo new.csv -o page.html", nil)
	b.open()
	wantCounts := func(scores classScores) {
		b.Helper()
		var want []string
		// The class to detect comes second in eval, and first on the page.
		for _, rows := range slices.Backward(slices.Concat(scores.Confusion...)) {
			want = append(want, strconv.Itoa(rows))
		}
		if got := b.texts("#confusion td b"); !slices.Equal(got, want) {
			b.Errorf("at %s the page counts %v, want %v", b.text("#level"), got, want)
		}
	}
	var half, low classScores
	b.topolearn("eval m.topo new.csv --json", &half)
	b.topolearn("eval m.topo new.csv --json --threshold 0.1", &low)
	want := []string{percent(trained.Train.Accuracy), percent(trained.Train.Baseline.Accuracy), percent(half.Accuracy), percent(half.Baseline.Accuracy)}
	if got := b.texts("#scores tbody tr:first-child td")[:4]; !slices.Equal(got, want) || slices.Equal(half.Confusion[0], low.Confusion[0]) {
		b.Errorf("the accuracies and their baselines are %v, want %v, and other counts at a low threshold", got, want)
	}
	wantCounts(half)
	b.do(chromedp.Focus("#threshold"), chromedp.KeyEvent(kb.Home+strings.Repeat(kb.ArrowRight, 9)))
	b.wantText("#level", "10%")
	wantCounts(low)
	b.wantTrue("there are pictures of ROC and calibration",
		`["ROC curve", "Calibration"].every(title => [...document.images].some(image => image.alt.startsWith(title) && image.naturalWidth > 0))`)
	b.wantText("#importance", "contract")
	b.fitsAPhone()

	// The training rows would flatter the model, so the slider starts on the cross-validated counts.
	b.topolearn("report m.topo old.csv -o page.html", nil)
	b.open()
	b.wantText("#scores .notice", "flatter")
	wantCounts(trained.Train)
}

func findAnAnswer(b *tab) {
	b.writeCustomers()
	b.show("smnn old.csv --label status", "new.csv")
	b.find("C1213")
	b.wantText("#verdict", "row 12 (C1213)")
	b.wantText("#explanation .text", "last_contact: "+strings.Split(strings.Split(b.read("new.csv"), "\n")[13], ",")[7])
	var want struct {
		Reasons []struct {
			Column string
			Effect float64
		}
	}
	b.topolearn("explain m.topo new.csv --row 12 --json --reason-samples 512", &want)
	columns := b.texts("#reasons tbody th")
	effects := evaluate[[]float64](b, `[...document.querySelectorAll("#reasons td[title]")].map(cell => Number(cell.title))`)
	if len(effects) != 6 || len(want.Reasons) != 6 {
		b.Fatalf("the page has %d reasons, and explain %d", len(effects), len(want.Reasons))
	}
	for k, reason := range want.Reasons {
		if columns[k] != reason.Column || !(math.Abs(effects[k]-reason.Effect) < 1e-7) {
			b.Errorf("the page has %s at %v, and explain %v", columns[k], effects[k], reason)
		}
	}
}

func aNumbersAnswer(b *tab) {
	b.writeCustomers()
	b.show("smnn old.csv --target joined", "new.csv")
	b.find("row 3")
	var want struct {
		Prediction, Low, High float64
		Vertices              []struct{ ID string }
	}
	b.topolearn("explain m.topo new.csv --row 3 --json --no-reasons", &want)
	var prediction, low, high float64
	_, err := fmt.Sscanf(b.text("#verdict"), "The predicted joined for row 3 (C1204) is %g, likely from %g to %g;", &prediction, &low, &high)
	b.check(err)
	if !(max(math.Abs(prediction-want.Prediction), math.Abs(low-want.Low), math.Abs(high-want.High)) <= 0.051) || len(want.Vertices) == 0 {
		b.Errorf("the page says %q, and explain %v", b.text("#verdict"), want)
	}
	for _, vertex := range want.Vertices {
		b.wantText("#votes", vertex.ID)
	}
	b.wantText("#scores", "always answering the training rows' mean")
	b.wantTrue("predictions are drawn against the true values", `[...document.images].some(image => image.alt.startsWith("Residuals"))`)
	b.fitsAPhone()
}

// The page explains a thousand of the rows that are right. Images get no reasons, which keeps this quick.
func findAListedAnswer(b *tab) {
	line := func(i int) string { return fmt.Sprintf("ид-%d,%d,0,%d", i, i%2*200+i%13, 10+i%2*50) }
	b.write("old.csv", csvOf("name,a,b,y", 24, line))
	b.write("new.csv", csvOf("name,a,b,y", 1100, line))
	for flag, answer := range map[string]string{"--label": "%d, with a probability of", "--target": "%d, likely from"} {
		b.show("smnn old.csv --id name --image-shape 1x2 "+flag+" y", "new.csv")
		explained := strings.Join(b.texts("#rows option"), "\n")
		i := 0
		for strings.Contains(explained, fmt.Sprintf("(ид-%d)", i)) {
			i++
		}
		b.find(fmt.Sprint("row ", i))
		b.wantText("#verdict", fmt.Sprintf("The answer for row %d (ид-%d) is "+answer, i, i, 10+i%2*50))
		b.wantText("#explanation", "no room")
	}
}
