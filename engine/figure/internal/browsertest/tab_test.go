package browsertest

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/topolearn/topolearn/internal/demodata"
)

// need skips the test if the search for something failed or under -short, unless TOPOLEARN_REQUIRE_BROWSER is set.
func need(t *testing.T, what, debianPackage string, searchErr error) {
	t.Helper()
	if (searchErr != nil || testing.Short()) && os.Getenv("TOPOLEARN_REQUIRE_BROWSER") == "" {
		t.Skipf("this needs %s, and is left out under -short", what)
	} else if searchErr != nil {
		t.Fatalf("%s was not found (%v): install Debian's %s package", what, searchErr, debianPackage)
	}
}

func needProgram(t *testing.T, program, debianPackage string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	need(t, program, debianPackage, err)
	return path
}

func startBrowser(t *testing.T) context.Context {
	t.Helper()
	path := needProgram(t, "chromium", "chromium")
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(cancel)
	// No name resolves, so even a faulty page reaches nothing.
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.NoSandbox,
		chromedp.StartTimeout(time.Minute), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"))...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	if err := chromedp.Do(ctx); err != nil {
		t.Fatal(err)
	}
	return ctx
}

// buildProgram puts topolearn first on the PATH.
func buildProgram(t *testing.T) {
	t.Helper()
	folder := t.TempDir()
	if output, err := exec.Command("go", "build", "-o", folder, "github.com/topolearn/topolearn/cmd/topolearn").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	t.Setenv("PATH", folder+string(os.PathListSeparator)+os.Getenv("PATH"))
}

// tab is a browser's tab, and a folder in which the program runs.
type tab struct {
	*testing.T
	ctx    context.Context
	folder string

	lock sync.Mutex
	// faults holds each console message, and each request but the page's own.
	faults []string
}

// newTab starts with iris.csv and digits.csv.gz. Any fault fails the test.
func newTab(browser context.Context, t *testing.T) *tab {
	ctx, cancel := chromedp.NewContext(browser)
	b := &tab{T: t, ctx: ctx, folder: t.TempDir()}
	b.write("iris.csv", string(demodata.IrisCSV))
	b.write("digits.csv.gz", string(demodata.DigitsCSV))
	b.check(chromedp.Listen(ctx, b.watch))
	t.Cleanup(func() {
		defer cancel()
		for _, fault := range b.takeFaults() {
			t.Error(fault)
		}
	})
	return b
}

func (b *tab) watch(event any) {
	b.lock.Lock()
	defer b.lock.Unlock()
	switch event := event.(type) {
	case *network.EventRequestWillBeSent:
		if url := event.Request.URL; !strings.HasPrefix(url, "data:") && url != b.url() {
			b.faults = append(b.faults, "request: "+url)
		}
	case *runtime.EventExceptionThrown:
		b.faults = append(b.faults, fmt.Sprint("exception: ", event.ExceptionDetails.Exception.Description))
	case *runtime.EventConsoleAPICalled:
		b.faults = append(b.faults, fmt.Sprint("console: ", event.Type))
	case *log.EventEntryAdded:
		b.faults = append(b.faults, "log: "+event.Entry.Text)
	}
}

func (b *tab) takeFaults() []string {
	// Events come before the reply to any later command.
	_, err := chromedp.Run(b.ctx, chromedp.Evaluate[int]("0"))
	b.check(err)
	b.lock.Lock()
	defer b.lock.Unlock()
	faults := slices.Clone(b.faults)
	b.faults = nil
	return faults
}

func (b *tab) check(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b *tab) write(name, contents string) {
	b.check(os.WriteFile(filepath.Join(b.folder, name), []byte(contents), 0o666))
}

func (b *tab) url() string { return "file://" + filepath.Join(b.folder, "page.html") }

// topolearn runs the program, and decodes what it prints into a result unless that is nil.
func (b *tab) topolearn(arguments string, result any) {
	b.Helper()
	var errors strings.Builder
	command := exec.Command("topolearn", strings.Fields(arguments)...)
	command.Dir, command.Stderr = b.folder, &errors
	output, err := command.Output()
	if err != nil {
		b.Fatalf("%s: %v\n%s", arguments, err, &errors)
	}
	if result != nil {
		b.check(json.Unmarshal(output, result))
	}
}

// show trains m.topo, and opens its report.
func (b *tab) show(train, report string) {
	b.Helper()
	b.topolearn("train -o m.topo "+train, nil)
	b.topolearn("report -o page.html m.topo "+report, nil)
	b.open()
}

// open shows page.html afresh, on a desktop's screen.
func (b *tab) open() {
	b.Helper()
	b.do(chromedp.EmulateViewport(1280, 1000), chromedp.Navigate("about:blank"), chromedp.Navigate(b.url()))
	b.waitUntilDrawn()
}

// untilDrawn resolves to whether the page's script came to its end within ten seconds.
const untilDrawn = `(async () => {
	const isDrawn = () => document.querySelector("main:not([aria-busy])") !== null;
	for (let tries = 0; tries < 1000 && !isDrawn(); tries++) await new Promise(done => setTimeout(done, 10));
	return isDrawn();
})()`

func (b *tab) waitUntilDrawn() {
	b.Helper()
	if !evaluate[bool](b, untilDrawn) {
		b.Fatalf("the page was never drawn: %v", b.takeFaults())
	}
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	b.check(chromedp.Do(b.ctx, steps...))
}

func evaluate[T any](b *tab, expression string) T {
	b.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	b.check(err)
	return value
}

func (b *tab) text(selector string) string {
	b.Helper()
	return evaluate[string](b, fmt.Sprintf("document.querySelector(%q).innerText", selector))
}

func (b *tab) wantText(selector, want string) {
	b.Helper()
	if !strings.Contains(b.text(selector), want) {
		b.Errorf("%s lacks %q: it says %q", selector, want, b.text(selector))
	}
}

// onBoard returns the screen's point at some shares of the map's width and height.
func (b *tab) onBoard(right, down float64) (x, y float64) {
	box := evaluate[struct{ X, Y, Width, Height float64 }](b, `document.getElementById("board").getBoundingClientRect().toJSON()`)
	return box.X + right*box.Width, box.Y + down*box.Height
}

// fitsAPhone checks that the page needs no sideways scrolling at 360 pixels.
func (b *tab) fitsAPhone() {
	b.Helper()
	b.do(chromedp.EmulateViewport(360, 740))
	const width = `new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => done(document.documentElement.scrollWidth))))`
	if got := evaluate[int](b, width); got > 360 {
		b.Errorf("the page is %d pixels wide on a phone of 360", got)
	}
}
