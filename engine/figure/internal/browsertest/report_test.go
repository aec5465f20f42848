package browsertest

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/topolearn/topolearn/internal/demodata"
)

func TestReportInABrowser(t *testing.T) {
	browser := startBrowser(t)
	buildProgram(t)
	run := func(name string, test func(*tab)) { t.Run(name, func(t *testing.T) { test(newTab(browser, t)) }) }
	run("faults are noticed", faultsAreNoticed)
	for name, d := range drags {
		run("a drag generates: "+name, d.equalsGenerate)
	}
	run("unit 0,4 is at the top right", topRightUnit)
	run("the keyboard works the map", keyboardOnAMap)
	run("a map without a grid", withoutAGrid)
	run("a table's explanations", func(b *tab) { equalsExplain(b, "iris.csv", "--columns 1..2 --holdout 0.3") })
	run("an image's explanations", func(b *tab) { equalsExplain(b, "digits.csv.gz", "--image-shape 8x8 --support random:200") })
	for name, test := range readingTests {
		run(name, test)
	}
	run("SVG and PDF look like the PNG", formatsAgree)
	run("markup stays text", markupStaysText)
	run("a redacted map has blanks", redactedMap)
	run("redacted pages and those without data", barePages)
}

func faultsAreNoticed(b *tab) {
	b.write("page.html", `<img src="absent.png"><script>console.error("x"); missing()</script>`)
	b.do(chromedp.Navigate(b.url()))
	faults := strings.Join(b.takeFaults(), "\n")
	for _, want := range []string{"request: ", "console: ", "exception: ", "log: "} {
		if !strings.Contains(faults, want) {
			b.Errorf("no %q among: %s", want, faults)
		}
	}
}

// drag drops the marker at some shares of the map's width and height, which lie over a point.
type drag struct {
	train       string
	right, down float64
	point       []float64
	// tolerance is relative. Images are held in single precision.
	tolerance float64
}

var drags = map[string]drag{
	"images":     {"stm digits.csv.gz --label class --image-shape 8x8 --grid 5x10", 0.73, 0.4, []float64{1.5, 6.8}, 1e-6},
	"table":      {"stm iris.csv --label class --grid 4x5", 0.5, 0.7, []float64{2.3, 2}, 1e-12},
	"hex torus":  {"som iris.csv --label class --grid 4x5 --lattice hex --torus", 0.86, 0.5, []float64{1.5, 3.98}, 1e-12},
	"cosine":     {"som iris.csv --label class --grid 4x5 --metric cosine --scale standard", 0.4, 0.5, []float64{1.5, 1.5}, 1e-12},
	"three axes": {"som iris.csv --label class --grid 3x3x2", 0.85, 0.3, []float64{0.4, 1.45, 1}, 1e-12},
	"wild":       {"som wild.csv --label class --grid 4x5", 0.8, 0.8, []float64{2.7, 3.5}, 1e-12},
	"prepared": {
		"som iris.csv --grid 4x5 --categorical class --transform log1p:1 --transform asinh:2:3 --transform logicle:1000:1.2:4:4 --column-weights 2=3 --pca 4",
		0.4, 0.5, []float64{1.5, 1.5}, 1e-12,
	},
}

// withWildValues gives most of the setosas a sepal width of -9999.
func withWildValues(iris string) string {
	lines := strings.Split(iris, "\n")
	for i := 1; i <= 35; i++ {
		cells := strings.Split(lines[i], ",")
		cells[1] = "-9999"
		lines[i] = strings.Join(cells, ",")
	}
	return strings.Join(lines, "\n")
}

func (d drag) equalsGenerate(b *tab) {
	b.write("wild.csv", withWildValues(string(demodata.IrisCSV)))
	b.show(d.train, strings.Fields(d.train)[1])
	before := b.text("#unit-name")
	fromX, fromY := b.onBoard(0.05, 0.9)
	toX, toY := b.onBoard(d.right, d.down)
	b.do(chromedp.Click("#as-text summary"), chromedp.DragAndDropXY(fromX, fromY, toX, toY, 3))
	lines := strings.Split(b.text("#text"), "\n")
	at := strings.TrimPrefix(b.text("#command"), "topolearn generate m.topo --at ")
	var point []float64
	b.check(json.Unmarshal([]byte("["+at+"]"), &point))
	if !slices.EqualFunc(point, d.point, func(a, b float64) bool { return math.Abs(a-b) <= 0.03 }) {
		b.Fatalf("the marker went from %q to %s, want %v", before, at, d.point)
	}
	var want map[string]any
	b.topolearn("generate m.topo --json --at "+at, &want)
	shown := map[string]string{}
	for _, line := range lines {
		if name, value, isTable := strings.Cut(line, "\t"); isTable {
			shown[name] = value
			continue
		}
		shades := evaluate[[]float64](b, `[...document.querySelector("#generated canvas").getContext("2d").getImageData(0, 0, 8, 8).data]`)
		brightest := evaluate[float64](b, `JSON.parse(document.getElementById("data").textContent).image.high`)
		for j, value := range strings.Split(line, ",") {
			name := fmt.Sprintf("pixel_%d_%d", j/8, j%8)
			shown[name] = value
			if !(math.Abs(shades[4*j]-255*want[name].(float64)/brightest) <= 0.501) {
				b.Errorf("%s has the shade %v, but is %v of %v", name, shades[4*j], want[name], brightest)
			}
		}
	}
	if len(shown) != len(want) {
		b.Fatalf("the page shows %d values, and generate %d", len(shown), len(want))
	}
	for name, value := range want {
		got, err := strconv.ParseFloat(shown[name], 64)
		if number, ok := value.(float64); shown[name] != value && !(ok && err == nil && math.Abs(got-number) <= d.tolerance*max(1, math.Abs(number))) {
			b.Errorf("%s is %s on the page, and %v by generate", name, shown[name], value)
		}
	}
	b.fitsAPhone()
}

// showCountingMap opens a 3x5 map whose unit u has the value u, but for 99 in unit 4.
func showCountingMap(b *tab) {
	b.write("units.csv", "value\n0\n1\n2\n3\n99\n5\n6\n7\n8\n9\n10\n11\n12\n13\n14\n")
	b.show("som units.csv --init units.csv --grid 3x5 --epochs 0 --scale none", "units.csv")
}

func topRightUnit(b *tab) {
	showCountingMap(b)
	b.do(chromedp.Focus("#layer"), chromedp.KeyEvent(kb.End))
	x, y := b.onBoard(0.95, 0.05)
	b.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, x, y))
	b.wantText("#unit-name", "Unit 4, at 0,4")
	b.wantText("#unit", "row 4")
	b.wantText("#unit", "99")
	const colour = `(c => [...c.getContext("2d").getImageData(0.95 * c.width, 0.1 * c.height, 1, 1).data])(document.getElementById("board"))`
	if got := evaluate[[]int](b, colour); !slices.Equal(got, []int{0xfd, 0xe7, 0x25, 0xff}) {
		b.Errorf("the top right is %v, want the scale's last colour", got)
	}
}

func keyboardOnAMap(b *tab) {
	showCountingMap(b)
	b.wantText("#unit-name", "Unit 7, at 1,2")
	b.do(chromedp.Focus("nav a:last-child"), chromedp.KeyEvent(kb.Tab+kb.ArrowDown), chromedp.KeyEvent(kb.Tab+kb.ArrowDown+kb.ArrowLeft))
	b.wantText("#meaning", "How many of the 15 rows")
	b.wantText("#unit-name", "Unit 11, at 2,1")
	b.do(chromedp.KeyEvent(kb.ArrowUp, chromedp.KeyModifiers(kb.ModifierShift)))
	if row := evaluate[string](b, `document.querySelector("#point input").value`); row != "1.9" {
		b.Errorf("a small step up from row 2 gives %s", row)
	}
}

func withoutAGrid(b *tab) {
	b.show("kmeans iris.csv --label class --units 4 --segments 2", "iris.csv")
	b.do(chromedp.Focus("#board"), chromedp.KeyEvent(kb.ArrowRight+kb.ArrowDown))
	b.wantText("#unit-name", "Unit 3")
	b.wantText("#segments", "petal_length")
	b.wantText("#segments", "setosa")
	b.fitsAPhone()
}

// explanation is what explain --json prints.
type explanation struct {
	Row                   int
	Label                 string
	Probabilities, Logits map[string]float64
	Vertices              []struct {
		Row          int
		Label        string
		Coordinate   float64
		Contribution map[string]float64
	}
}

func equalsExplain(b *tab, data, flags string) {
	b.show("smnn --label class "+data+" "+flags, data)
	b.wantText("#verdict", "but its label is")
	b.do(chromedp.Focus("#rows"))
	seen := map[int]bool{}
	for _, key := range []string{kb.Home, kb.ArrowDown, kb.End} {
		b.do(chromedp.KeyEvent(key))
		var row int
		_, err := fmt.Sscanf(b.text("#verdict"), "The answer for row %d", &row)
		b.check(err)
		seen[row] = true
		var want explanation
		b.topolearn(fmt.Sprintf("explain m.topo %s --json --row %d", data, row), &want)
		b.wantText("#verdict", " is "+want.Label+",")
		compareVotes(b, want)
	}
	if len(seen) != 3 {
		b.Errorf("three keys chose the rows %v", seen)
	}
	b.wantText("#verdict", "which is right")
	b.fitsAPhone()
	if hidden := evaluate[int](b, `(votes => votes.scrollWidth - votes.clientWidth)(document.getElementById("votes"))`); hidden > 0 {
		b.Errorf("a phone hides %d pixels of the votes", hidden)
	}
}

// compareVotes wants every digit: a cell's title holds them all.
func compareVotes(b *tab, want explanation) {
	got := evaluate[[][]string](b, `[...document.querySelectorAll("#votes tr")].map(row => [...row.cells].map(cell => cell.title || cell.innerText))`)
	if len(got) != 3+len(want.Vertices) || len(got[0]) < 4 {
		b.Fatalf("the page shows %v for %d vertices", got, len(want.Vertices))
	}
	same := func(text string, value float64) {
		if shown, err := strconv.ParseFloat(text, 64); err != nil || shown != value {
			b.Errorf("row %d: the page has %s, and explain %v", want.Row, text, value)
		}
	}
	for k, heading := range got[0][2:] {
		class := strings.TrimPrefix(heading, "to ")
		same(got[1][2+k], want.Probabilities[class])
		same(got[2][2+k], want.Logits[class])
		for v, vertex := range want.Vertices {
			line := got[3+v]
			if line[0] != fmt.Sprintf("training row %d\n%s", vertex.Row, vertex.Label) {
				b.Errorf("row %d: the page has %v, and explain row %d of class %s", want.Row, line, vertex.Row, vertex.Label)
			}
			same(line[1], vertex.Coordinate)
			same(line[2+k], vertex.Contribution[class])
		}
	}
}

func markupStaysText(b *tab) {
	const markup = "</script><img src=x onerror=alert(1)>"
	b.write("odd.csv", strings.NewReplacer("setosa", markup+" label", "sepal_width", markup+" column").Replace(string(demodata.IrisCSV)))
	for train, places := range map[string][2]string{
		"stm --grid 4x4 --segments 3": {"#segments", "#generated"},
		"smnn":                        {"#votes", "#explanation"},
	} {
		b.show(train+" odd.csv --label class", "odd.csv")
		b.wantText(places[0], markup+" label")
		b.wantText(places[1], markup+" column")
		b.wantText("header", markup+" label")
		const strays = `[...document.images].filter(image => !image.src.startsWith("data:") || image.naturalWidth === 0).length`
		if count := evaluate[int](b, strays); count != 0 {
			b.Errorf("%s: %d images are broken, or not ours", train, count)
		}
		b.fitsAPhone()
	}
}

// The units win five rows round 2, five round 102, and one at 777.
func redactedMap(b *tab) {
	b.write("start.csv", "value\n0\n100\n700\n")
	b.write("rows.csv", "value\n0\n1\n2\n3\n4\n100\n101\n102\n103\n104\n777\n")
	b.show("som rows.csv --init start.csv --grid 3 --sigma 0 --scale none", "rows.csv --redact")
	b.wantText("#unit", "102")
	b.wantText("#legend", "redacted")
	b.do(chromedp.Focus("#board"))
	for range 5 {
		b.do(chromedp.KeyEvent(kb.ArrowLeft, chromedp.KeyModifiers(kb.ModifierShift)))
	}
	b.wantText("#generated", "52")
	b.do(chromedp.KeyEvent(kb.ArrowRight + kb.ArrowRight))
	b.wantText("#unit-name", "Unit 2")
	b.wantText("#unit", "Left blank")
	b.wantText("#generated", "Left blank")
	b.fitsAPhone()
}

func barePages(b *tab) {
	for _, c := range [][4]string{
		{"smnn iris.csv --label class", "iris.csv --redact", "main", "It gives the right class"},
		{"smnn iris.csv --label class", "", "main", "Give the report some data"},
		{"som digits.csv.gz --label class --image-shape 8x8 --grid 3x3 --segments 2", "digits.csv.gz --redact", "#segments", "Mean image"},
		{"lvq digits.csv.gz --label class --image-shape 8x8 --segments 2", "--redact", "header", "Because the map was trained online"},
		{"som iris.csv --label class --grid 20x20", "--redact", "#unit", "Left blank"},
		{"som iris.csv --categorical class --grid 3x3 --segments 2", "", "#segments", "setosa"},
	} {
		b.show(c[0], c[1])
		b.wantText(c[2], c[3])
	}
}
