//go:build release

package checks

import (
	"regexp"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/engine/figure"
	"github.com/topolearn/topolearn/engine/stm"
)

// figureReportSize wants a page that says it sampled so many rows.
func figureReportSize(t *testing.T, model *stm.Model, data *dataset.Dataset, rows string) int {
	t.Helper()
	var page strings.Builder
	if err := figure.Report(t.Context(), &page, model, figure.ReportOptions{Data: data}); err != nil {
		t.Fatal(err)
	}
	sampled := regexp.MustCompile(`a sample of [\d,]+ of the ` + rows + ` rows`).FindString(page.String())
	t.Logf("%d bytes, %s", page.Len(), sampled)
	if sampled == "" || page.Len() >= 5_000_000 {
		t.Error("want under 5 MB, and a word on the sample")
	}
	return page.Len()
}

func TestReportDoesNotGrowWithTheRows(t *testing.T) {
	mnist, model := readAndFit(t, publicFile(t, "mnist/train-images-idx3-ubyte.gz"),
		read.Options{LabelsFile: publicFile(t, "mnist/train-labels-idx1-ubyte.gz")}, stm.Config{Grid: stm.Rect(10, 10)})
	size := figureReportSize(t, model, mnist, "60,000")

	const million, width = 1_000_000, 28 * 28
	pixels, labels := make([]uint8, 0, million*width), make([]string, million)
	for i := range labels {
		pixels, labels[i] = append(pixels, mnist.Bytes()[i%mnist.Len()*width:][:width]...), mnist.Label(i%mnist.Len())
	}
	repeated, err := dataset.New(pixels, width, dataset.Description{Schema: mnist.Schema(), Labels: labels, File: mnist.File(0)})
	if err != nil {
		t.Fatal(err)
	}
	if larger := figureReportSize(t, model, repeated, "1,000,000"); larger > size {
		t.Errorf("a million rows take %d bytes, and 60,000 take %d", larger, size)
	}
}
