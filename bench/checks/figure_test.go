//go:build release

package checks

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/engine/figure"
	"github.com/topolearn/topolearn/engine/smnn"
	"github.com/topolearn/topolearn/engine/stm"
)

const figureMillion = 1_000_000

func figureBrowser(t *testing.T) context.Context {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("this needs chromium")
	}
	// No name resolves, so even a faulty page reaches nothing.
	ctx, cancel := chromedp.NewExecAllocator(t.Context(), append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.NoSandbox,
		chromedp.StartTimeout(time.Minute), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"))...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	if err := chromedp.Do(ctx, chromedp.EmulateViewport(1280, 900)); err != nil {
		t.Fatal(err)
	}
	return ctx
}

// figureDrawnAt is the milliseconds from the start of the navigation to the first frame after the page's script has ended.
const figureDrawnAt = `new Promise(done => {
	const look = () => document.querySelector("main:not([aria-busy])") ? requestAnimationFrame(() => done(performance.now())) : setTimeout(look, 5);
	look();
})`

// figureOpeningTime is the best of three, in milliseconds. The first also pays for the browser's own start.
func figureOpeningTime(ctx context.Context, t *testing.T, path string) float64 {
	t.Helper()
	var times []float64
	for range 3 {
		if err := chromedp.Do(ctx, chromedp.Navigate("about:blank"), chromedp.Navigate("file://"+path)); err != nil {
			t.Fatal(err)
		}
		milliseconds, err := chromedp.Run(ctx, chromedp.Evaluate[float64](figureDrawnAt, chromedp.EvalAwaitPromise))
		if err != nil {
			t.Fatal(err)
		}
		times = append(times, milliseconds)
	}
	t.Logf("opened in %.0f ms", times)
	return slices.Min(times)
}

// figureCheckReport wants a page under a size that opens within two seconds, and in which the last row can be found.
func figureCheckReport(t *testing.T, model figure.Model, data *dataset.Dataset, mostBytes int) {
	t.Helper()
	var page bytes.Buffer
	if err := figure.Report(t.Context(), &page, model, figure.ReportOptions{Data: data}); err != nil {
		t.Fatal(err)
	}
	if page.Len() >= mostBytes {
		t.Errorf("the page has %d bytes, want under %d", page.Len(), mostBytes)
	}
	path := filepath.Join(t.TempDir(), "page.html")
	if err := os.WriteFile(path, page.Bytes(), 0o666); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(figureBrowser(t), time.Minute)
	defer cancel()
	milliseconds := figureOpeningTime(ctx, t, path)
	if !(milliseconds < 2000) {
		t.Errorf("the page opened in %.0f ms, want under 2,000", milliseconds)
	}
	last := fmt.Sprint("row ", data.Len()-1)
	if err := chromedp.Do(ctx, chromedp.Focus("#find"), chromedp.KeyEvent(last+kb.Enter)); err != nil {
		t.Fatal(err)
	}
	shown, err := chromedp.Run(ctx, chromedp.Evaluate[bool](fmt.Sprintf(`document.querySelector(".marked, #verdict").innerText.includes(%q)`, last)))
	if err != nil || !shown {
		t.Errorf("%s cannot be found (%v)", last, err)
	}
	t.Logf("%d rows: %d bytes, open in %.0f ms", data.Len(), page.Len(), milliseconds)
}

func TestReportOfMNISTIsSmallAndOpensQuickly(t *testing.T) {
	mnist, model := readAndFit(t, publicFile(t, "mnist/train-images-idx3-ubyte.gz"),
		read.Options{LabelsFile: publicFile(t, "mnist/train-labels-idx1-ubyte.gz")}, stm.Config{Grid: stm.Rect(10, 10)})
	figureCheckReport(t, model, mnist, 5_000_000)
}

// figureTable has ids, and ten columns of noise of which two set the class. No row repeats, so none compresses for free.
func figureTable(t *testing.T, rows int) *dataset.Dataset {
	t.Helper()
	const width = 10
	random := rand.New(rand.NewPCG(uint64(rows), 0))
	values := make([]float32, rows*width)
	for k := range values {
		values[k] = float32(random.NormFloat64())
	}
	var labels, ids []string
	for i := range rows {
		labels = append(labels, fmt.Sprint(values[i*width]+values[i*width+1] > float32(random.NormFloat64())))
		ids = append(ids, fmt.Sprintf("C%07d", i))
	}
	data, err := dataset.New(values, width, dataset.Description{Labels: labels, IDs: ids, File: "rows.csv"})
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestReportOfAMillionRowsIsSmallAndOpensQuickly(t *testing.T) {
	training, million := figureTable(t, 2000), figureTable(t, figureMillion)
	t.Run("map", func(t *testing.T) {
		model, err := stm.Fit(t.Context(), training, stm.Config{Grid: stm.Rect(10, 10)})
		if err != nil {
			t.Fatal(err)
		}
		figureCheckReport(t, model, million, 10_000_000)
	})
	t.Run("SMNN", func(t *testing.T) {
		model, err := smnn.Fit(t.Context(), training, smnn.Config{})
		if err != nil {
			t.Fatal(err)
		}
		figureCheckReport(t, model, million, 10_000_000)
	})
}
