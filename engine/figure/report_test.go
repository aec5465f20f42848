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
	few, many := report(t, som, figure.ReportOptions{Data: rows(49_000)}), report(t, som, figure.ReportOptions{Data: rows(99_000)})
	wantIn(t, many, "a sample of", "of the 99,000 rows of rows.csv")
	// A row past the sample is only listed, which takes a few bytes.
	if len(many) > len(few)+4*50_000 || strings.Contains(many, "folder/") {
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
}
