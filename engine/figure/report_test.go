package figure_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/engine/figure"
	"github.com/topolearn/topolearn/engine/smnn"
	"github.com/topolearn/topolearn/engine/stm"
	"github.com/topolearn/topolearn/internal/demodata"
)

func TestRedactLeavesOutIDsAndValues(t *testing.T) {
	text := "name,salary,age,town,class\n"
	for i := range 40 {
		text += fmt.Sprintf("person-%d,%d.125,%d,town-%d,%c\n", i, 70000+i*i, 20+i%7, i%3, 'a'+i%2)
	}
	data := table(text, read.Options{Label: "class", ID: "name", Columns: []string{"salary", "age"}, Keep: []string{"all"}})
	categorical := table(text, read.Options{Label: "class", ID: "name", Categorical: []string{"town"}})
	for _, c := range []struct {
		model figure.Model
		data  *dataset.Dataset
	}{
		{must(stm.Fit(t.Context(), data, stm.Config{Grid: stm.Rect(2, 2), Segments: 2})), data},
		{must(smnn.Fit(t.Context(), categorical, smnn.Config{})), categorical},
	} {
		whole, redacted := report(t, c.model, figure.ReportOptions{Data: c.data}), report(t, c.model, figure.ReportOptions{Data: c.data, Redact: true})
		wantIn(t, redacted, "This report is redacted")
		for _, secret := range []string{`person-\d`, `7\d{4}\.125`, `town-\d`} {
			if pattern := regexp.MustCompile(secret); !pattern.MatchString(whole) || pattern.MatchString(redacted) {
				t.Errorf("%T: want %s in the whole report, and not in the redacted one", c.model, secret)
			}
		}
		if strings.Contains(redacted, "Support of the SMNN") {
			t.Error("the redacted report plots the rows")
		}
	}
}

func TestRedactLeavesOutImages(t *testing.T) {
	data := must(must(demodata.Digits()).Subset([]int{0, 1, 2, 3, 10, 11, 12, 13}))
	for _, model := range []figure.Model{must(stm.Fit(t.Context(), data, stm.Config{Grid: stm.Rect(2, 2)})), must(smnn.Fit(t.Context(), data, smnn.Config{}))} {
		for _, redact := range []bool{false, true} {
			if page := report(t, model, figure.ReportOptions{Data: data, Redact: redact}); strings.Contains(page, `"shades":`) == redact {
				t.Errorf("%T: with Redact %v, the page is wrong about images", model, redact)
			}
		}
	}
}

func TestAReportSamplesAndSaysSo(t *testing.T) {
	// Rows lie on a grid of 200 by 200 or more, and one in ten has the wrong label.
	rows := func(count int) *dataset.Dataset {
		values, labels := make([]float64, 0, 3*count), make([]string, count)
		for i := range labels {
			values = append(values, float64(i%200), float64(i*7%199), float64(i%3))
			labels[i] = fmt.Sprint((i%200 < 100) != (i%10 == 0))
		}
		return must(dataset.New(values, 3, dataset.Description{Labels: labels, File: "folder/rows.csv"}))
	}
	som := must(stm.Fit(t.Context(), rows(2000), stm.Config{Grid: stm.Rect(10, 10)}))
	few, many := report(t, som, figure.ReportOptions{Data: rows(10_000)}), report(t, som, figure.ReportOptions{Data: rows(99_000)})
	wantIn(t, many, "a sample of", "of the 99,000 rows of rows.csv")
	if len(many) > len(few)*102/100 || strings.Contains(many, "folder/") {
		t.Errorf("the page grew from %d to %d bytes, or names a folder", len(few), len(many))
	}
	network := must(smnn.Fit(t.Context(), rows(40), smnn.Config{}))
	wantIn(t, report(t, network, figure.ReportOptions{Data: rows(4000)}), "a sample of rows.csv: 1,000 of its")
}

func TestSegmentsAreProfiledWithAndWithoutData(t *testing.T) {
	units := table("v\n0\n10\n100\n", read.Options{})
	rows := table("v\n1\n1\n1\n13\n100\n", read.Options{})
	model := must(stm.Fit(t.Context(), rows, stm.Config{
		Grid: stm.Rect(1, 3), Prototypes: units, Epochs: stm.NoEpochs, Segments: 2, Preparation: dataset.Preparation{Scale: dataset.ScaleNone},
	}))
	wantIn(t, report(t, model, figure.ReportOptions{Data: rows}), `"rows":4,"share":0.8,"values":[4]`)
	wantIn(t, report(t, model, figure.ReportOptions{}), `"rows":4,"share":0.8,"values":[2.5]`)
	wantIn(t, report(t, model, figure.ReportOptions{Data: rows, Redact: true}), `"rows":1,"share":0.2,"values":[null]`)
}
