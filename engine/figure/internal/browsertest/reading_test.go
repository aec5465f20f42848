package browsertest

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/topolearn/topolearn/internal/demodata"
)

// readingTests are things that a reader does with a page, each named for what must come of it.
var readingTests = map[string]func(*tab){
	"the demo says which rows were held out":      demoNamesItsHeldOutRows,
	"controls and picture agree after Back":       backKeepsTheChoices,
	"years and close values can be read":          yearsAndCloseValues,
	"a table's header and first column stay":      headersStay,
	"a phone shows what a drag generates":         generatedIsInViewOnAPhone,
	"the command that the page shows runs":        theCommandRuns,
	"every row of a unit can be reached":          everyRowCanBeReached,
	"voters are training rows, with their ids":    votersAreTrainingRows,
	"long names keep to the layout":               longNames,
	"a wild value and a constant column":          wildAndConstantColumns,
	"spectra are curves on one scale":             spectraShareAScale,
	"the threshold moves the table of confusion":  thresholdEqualsEval,
	"a row is found, with its text and reasons":   findAnAnswer,
	"a number has its comparables and interval":   aNumbersAnswer,
	"a row with no room for its reasons is found": findAListedAnswer,
}

// csvOf has a header, and a line for each of so many rows.
func csvOf(header string, rows int, line func(i int) string) string {
	lines := []string{header}
	for i := range rows {
		lines = append(lines, line(i))
	}
	return strings.Join(lines, "\n") + "\n"
}

func (b *tab) read(name string) string {
	b.Helper()
	contents, err := os.ReadFile(filepath.Join(b.folder, name))
	b.check(err)
	return string(contents)
}

func (b *tab) texts(selector string) []string {
	b.Helper()
	return evaluate[[]string](b, fmt.Sprintf("[...document.querySelectorAll(%q)].map(node => node.innerText)", selector))
}

// line returns the cells of the line that has a heading, among the tables within a selector.
func (b *tab) line(selector, heading string) []string {
	b.Helper()
	for _, text := range b.texts(selector + " tr") {
		if cells := strings.Split(text, "\t"); strings.TrimSpace(cells[0]) == heading {
			return cells[1:]
		}
	}
	b.Fatalf("%s has no line for %s", selector, heading)
	return nil
}

// find types into the search field, and takes the first match.
func (b *tab) find(words string) {
	b.Helper()
	evaluate[bool](b, `(document.getElementById("find").select(), true)`)
	b.do(chromedp.Focus("#find"), chromedp.KeyEvent(words+kb.Enter))
}

// readable is a copy of a canvas. Reading the canvas itself more than once would put a hint on the console.
func readable(selector string) string {
	return fmt.Sprintf(`(canvas => {
		const copy = new OffscreenCanvas(canvas.width, canvas.height);
		copy.getContext("2d", { willReadFrequently: true }).drawImage(canvas, 0, 0);
		return copy;
	})(document.querySelector(%q))`, selector)
}

func (b *tab) wantTrue(what, expression string) {
	b.Helper()
	if !evaluate[bool](b, expression) {
		b.Errorf("it is not so that %s", what)
	}
}

func demoNamesItsHeldOutRows(b *tab) {
	b.topolearn("demo -o .", nil)
	for model, held := range map[string]string{"iris-stm": "iris-held-out.csv", "customers-smnn": "customers-held-out.csv"} {
		b.write("page.html", b.read(model+".html"))
		b.open()
		rows := strings.Count(b.read(held), "\n") - 1
		b.wantText("header", fmt.Sprintf("the %d rows of %s, which were held out of training", rows, held))
		b.wantText("#scores", "the model never saw them")
	}
	// No customer that was held out votes, and each has the number that its file gives it.
	id, _, _ := strings.Cut(strings.Split(b.read("customers-held-out.csv"), "\n")[1+7], ",")
	b.write("page.html", b.read("customers-smnn.html"))
	b.open()
	b.find(id)
	b.wantText("#verdict", "row 7 ("+id+")")
	for _, voter := range regexp.MustCompile(`C\d+`).FindAllString(b.text("#votes"), -1) {
		if strings.Contains(b.read("customers-held-out.csv"), voter) {
			b.Errorf("%s was held out, and votes", voter)
		}
	}
}

// leaveAndGoBack follows a link to another page. A listener for unload has the browser load this one afresh.
func (b *tab) leaveAndGoBack() {
	b.Helper()
	b.write("other.html", "<title>Another page</title>")
	evaluate[bool](b, `(addEventListener("unload", () => {}), window.isOld = true)`)
	b.do(chromedp.Click(`nav a[href="#settings"]`), chromedp.Navigate("file://"+filepath.Join(b.folder, "other.html")))
	evaluate[bool](b, `(setTimeout(() => history.back()), true)`)
	// While the browser is between the two pages, any command fails.
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if isBack, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool](`location.hash === "#settings"`)); isBack {
			break
		}
	}
	b.waitUntilDrawn()
	b.wantTrue("the page was loaded afresh", "!window.isOld")
	if faults := b.takeFaults(); len(faults) != 1 || !strings.HasSuffix(faults[0], "other.html") {
		b.Errorf("want only the request for the other page, and got %v", faults)
	}
}

const (
	// mapState is the controls of a map's page, and what they have drawn.
	mapState = `JSON.stringify([
		["#layer", "#point input"].map(selector => document.querySelector(selector).value),
		["meaning", "legend", "unit-name", "generated"].map(id => document.getElementById(id).innerText),
		document.getElementById("board").toDataURL(),
	])`
	networkState = `JSON.stringify([
		["rows", "threshold"].map(id => document.getElementById(id).value),
		["verdict", "level", "confusion"].map(id => document.getElementById(id).innerText),
	])`
)

func backKeepsTheChoices(b *tab) {
	for _, c := range []struct{ train, state, first, second string }{
		{"stm --grid 4x4", mapState, "#layer", "#board"},
		{"smnn", networkState, "#rows", "#threshold"},
	} {
		b.show(c.train+" iris.csv --label class", "iris.csv")
		start := evaluate[string](b, c.state)
		b.do(chromedp.Focus(c.first), chromedp.KeyEvent(kb.End), chromedp.Focus(c.second), chromedp.KeyEvent(kb.ArrowDown))
		chosen := evaluate[string](b, c.state)
		b.leaveAndGoBack()
		if again := evaluate[string](b, c.state); again != chosen || chosen == start {
			b.Errorf("%s: the page began as %.300s, was left as %.300s, and is now %.300s", c.train, start, chosen, again)
		}
	}
}

func yearsAndCloseValues(b *tab) {
	b.write("rows.csv", "year,reading\n2009,1.00001\n2010,1.00002\n2011,1.00003\n2019,1.00007\n2020,1.00008\n2021,1.00009\n")
	b.show("som rows.csv --grid 2 --sigma 0 --columns year,reading", "rows.csv")
	b.find("row 0")
	for column, want := range map[string][]string{"year": {"2009", "2010", "2010", "2011"}, "reading": {"1.00001", "1.00002", "1.00002", "1.00003"}} {
		if got := slices.Sorted(slices.Values(b.line("#members", column))); !slices.Equal(got, want) {
			b.Errorf("the prototype and the rows show %s as %v, want %v", column, got, want)
		}
	}
	b.do(chromedp.Focus("#layer"), chromedp.KeyEvent(kb.End))
	if ends := b.texts("#legend .ends span"); !slices.Equal(ends, []string{"1.00002", "1.00008"}) {
		b.Errorf("the scale runs over %v", ends)
	}
	b.topolearn("plot m.topo --kind prototypes -o key.svg", nil)
	if key := b.read("key.svg"); !strings.Contains(key, "year: 2010 to 2020") || !strings.Contains(key, "reading: 1 to 1.0001") {
		b.Errorf("the picture's key has %q", regexp.MustCompile(`\w+: [\d., ]+to[\d., ]+`).FindAllString(key, -1))
	}
}

func headersStay(b *tab) {
	b.show("kmeans digits.csv.gz --label class --units 3", "digits.csv.gz")
	// What is at the box's top right and at its bottom left, once it is scrolled to the far corner.
	got := evaluate[[]string](b, `(box => {
		box.scrollIntoView();
		box.scrollTo(1e6, 1e6);
		const { left, top } = box.getBoundingClientRect();
		const scope = (x, y) => document.elementFromPoint(left + x, top + y).closest("th")?.scope ?? "no heading";
		return [String(box.scrollLeft > 100 && box.scrollTop > 100), scope(box.clientWidth - 10, 10), scope(10, box.clientHeight - 10)];
	})(document.querySelector("#members .table"))`)
	if !slices.Equal(got, []string{"true", "col", "row"}) {
		b.Errorf("scrolled, the top edge and the left edge: %v", got)
	}
}

func generatedIsInViewOnAPhone(b *tab) {
	b.show("stm digits.csv.gz --label class --image-shape 8x8 --grid 6x6", "")
	b.do(chromedp.EmulateViewport(390, 700))
	const picture = `document.querySelector("#generated canvas")`
	for k, edge := range []string{"start", "center", "end"} {
		evaluate[bool](b, fmt.Sprintf(`new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => {
			document.getElementById("board").scrollIntoView({ block: %q });
			done(true);
		})))`, edge))
		before := evaluate[string](b, picture+".toDataURL()")
		fromX, fromY := b.onBoard(0.5, 0.95)
		toX, toY := b.onBoard(0.1+0.4*float64(k), 0.9)
		b.do(chromedp.DragAndDropXY(fromX, fromY, toX, toY, 2))
		if evaluate[string](b, picture+".toDataURL()") == before {
			b.Errorf("with the map at the screen's %s, a drag changes nothing", edge)
		}
		b.wantTrue("the picture is in view with the map at the screen's "+edge, `(canvas => {
			const { left, top, bottom } = canvas.getBoundingClientRect();
			return [top + 1, bottom - 1].every(y => document.elementFromPoint(left + 1, y) === canvas);
		})(`+picture+`)`)
	}
}

func theCommandRuns(b *tab) {
	shell := needProgram(b.T, "sh", "dash")
	run := func(line string) string {
		command := exec.Command(shell, "-c", line)
		command.Dir = b.folder
		output, err := command.Output()
		if err != nil {
			b.Fatalf("%s: %v", line, err)
		}
		return string(output)
	}
	b.topolearn("train som iris.csv --label class --grid 3x4 -o m.topo", nil)
	b.check(os.Mkdir(filepath.Join(b.folder, "models"), 0o777))
	for _, name := range []string{"models/my map.topo", "-it's $HOME.topo"} {
		b.write(name, b.read("m.topo"))
		report := exec.Command("topolearn", "report", "-o", "page.html", "--", name)
		report.Dir = b.folder
		b.check(report.Run())
		b.open()
		b.do(chromedp.Click("#as-text summary"), chromedp.Click("#copy"))
		if got, want := run(evaluate[string](b, "getSelection().toString()")), run("topolearn generate m.topo --at 1,1"); got != want {
			b.Errorf("%s prints %q, want %q", b.text("#command"), got, want)
		}
	}
}

// The rows' notes are long enough that the page holds only some of them in full.
func everyRowCanBeReached(b *tab) {
	const rows = 1300
	b.write("rows.csv", csvOf("name,v,note,second,third,fourth", rows, func(i int) string {
		return fmt.Sprintf("id-%d,%d,<b>note %[1]d%[3]s,%[3]s,%[3]s,%[3]s", i, i%100+1000*(i%2), strings.Repeat(".x", 240))
	}))
	b.show("kmeans rows.csv --id name --columns v --units 2", "rows.csv")
	b.wantText(".aside", "Every other row is listed")
	names := evaluate[[]string](b, `(() => {
		const names = new Set();
		for (let page = ""; page !== document.getElementById("leaf").value; document.getElementById("later").click()) {
			page = document.getElementById("leaf").value;
			for (const name of document.querySelectorAll("#members li > b")) names.add(name.textContent);
		}
		return [...names];
	})()`)
	var first int
	_, err := fmt.Sscanf(names[0], "row %d", &first)
	b.check(err)
	for i := first % 2; i < rows; i += 2 {
		if name := fmt.Sprintf("row %d (id-%[1]d)", i); !slices.Contains(names, name) || len(names) != rows/2 {
			b.Fatalf("the unit's pages have %d rows, and must have %s", len(names), name)
		}
	}
	// The unit's last row is only listed, and its first is held in full. The third is of the other unit, and is found by its text.
	var last int
	_, err = fmt.Sscanf(names[len(names)-1], "row %d", &last)
	b.check(err)
	for words, i := range map[string]int{fmt.Sprint("id-", last): last, fmt.Sprint("id-", first): first, fmt.Sprintf("NOTE %d.", last-1): last - 1} {
		b.find(words)
		b.wantText(".marked", fmt.Sprintf("row %d (id-%[1]d)", i))
		b.wantText(".marked", fmt.Sprintf("<b>note %d.", i))
	}
	b.find("nobody")
	b.wantText("#outcome", "0 rows found")
}

func votersAreTrainingRows(b *tab) {
	b.write("old.csv", "name,x,class\nold-a,0,low\nold-b,10,low\nold-c,20,high\nold-d,30,high\n")
	b.write("new.csv", "name,x,class\nnew-a,24,high\n")
	b.show("smnn old.csv --label class --id name --method paper", "new.csv")
	b.wantText("#verdict", "for row 0 (new-a)")
	want := []string{"Probability", "Total", "training row 2 (old-c)\nhigh", "training row 3 (old-d)\nhigh"}
	if got := b.texts("#votes tbody th"); !slices.Equal(got, want) {
		b.Errorf("the votes are of %q", got)
	}
}

func longNames(b *tab) {
	column, class := strings.Repeat("Column", 40), strings.Repeat("A class with a long name ", 10)+strings.Repeat("W", 60)
	b.write("long.csv", strings.NewReplacer("sepal_width", column, "virginica", class).Replace(string(demodata.IrisCSV)))
	for _, train := range []string{"stm --grid 4x4 --label class", "som --grid 4x4 --categorical class", "smnn --label class"} {
		b.show(train+" long.csv", "long.csv")
		b.find("row 133")
		for _, width := range []int{1280, 390} {
			b.do(chromedp.EmulateViewport(int64(width), 800))
			// A cell may take a third of a phone's width, and four lines.
			broken := evaluate[[]string](b, `new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => done([
				...document.documentElement.scrollWidth > innerWidth ? ["the page"] : [],
				...[...document.querySelectorAll("th, td")].filter(cell => /ColumnColumn|long name/.test(cell.textContent))
					.filter(cell => cell.offsetWidth > Math.min(480, 0.45 * innerWidth) || cell.offsetHeight > 130).map(cell => cell.outerHTML.slice(0, 90)),
			]))))`)
			if len(broken) > 0 {
				b.Errorf("%s, at %d pixels: these are too large: %q", train, width, broken)
			}
		}
		titles := evaluate[[]string](b, `[...document.querySelectorAll("table [title]")].map(node => node.title)`)
		if !slices.Contains(titles, column) || !slices.Contains(titles, class) {
			b.Errorf("%s: pointing shows neither whole name, or only one", train)
		}
	}
}

// Unit u has the value u, but for 999,999 in unit 4.
func wildAndConstantColumns(b *tab) {
	b.write("units.csv", strings.Replace(csvOf("same,value", 15, func(i int) string { return fmt.Sprint("7,", i) }), "7,4\n", "7,999999\n", 1))
	b.show("som units.csv --columns same,value --init units.csv --grid 3x5 --epochs 0 --scale none", "units.csv")
	if layers := b.texts("#layer option"); slices.Contains(layers, "same") || !slices.Contains(layers, "value") {
		b.Errorf("the layers are %q", layers)
	}
	b.do(chromedp.Focus("#layer"), chromedp.KeyEvent(kb.End))
	if ends := b.texts("#legend .ends span"); !slices.Equal(ends, []string{"0", "14 or more"}) {
		b.Errorf("the scale runs over %q", ends)
	}
	colours := evaluate[int](b, `(board => new Set(Array.from({ length: 15 }, (_, unit) =>
		String(board.getContext("2d").getImageData((unit % 5 + 0.2) * board.width / 5, (Math.floor(unit / 5) + 0.2) * board.height / 3, 1, 1).data),
	)).size)(`+readable("#board")+`)`)
	if colours != 14 {
		b.Errorf("the units have %d colours, want one for each but the wild one", colours)
	}
	b.topolearn("plot m.topo --kind components -o planes.svg", nil)
	if planes := b.read("planes.svg"); strings.Contains(planes, ">same<") || !strings.Contains(planes, ">value<") || !strings.Contains(planes, ">10<") {
		b.Error("the picture has a panel for the constant column, or no scale from 0 to 14")
	}
}

// Two spectra have their peak at one place, and one is half as high as the other.
func spectraShareAScale(b *tab) {
	var names []string
	for j := range 41 {
		names = append(names, fmt.Sprint("nm", 400+5*j))
	}
	b.write("spectra.csv", csvOf(strings.Join(names, ","), 2, func(i int) string {
		var cells []string
		for j := range names {
			cells = append(cells, strconv.FormatFloat(float64(4+4*i)*math.Exp(-float64((j-20)*(j-20))/30), 'f', 4, 64))
		}
		return strings.Join(cells, ",")
	}))
	b.show("som spectra.csv --init spectra.csv --grid 2 --epochs 0", "")
	// The curve's height over the scale's foot, at its peak and near its end.
	heights := `(canvas => [0.5, 0.9].map(along => {
		const strip = canvas.getContext("2d").getImageData(along * canvas.width, 0, 1, canvas.height).data;
		return 0.92 * canvas.height - 2 - (strip.findIndex(level => level > 0) >> 2);
	}))(` + readable("#members .curves") + `)`
	low := evaluate[[]float64](b, heights)
	b.do(chromedp.Focus("#board"), chromedp.KeyEvent(kb.ArrowRight))
	high := evaluate[[]float64](b, heights)
	if !(math.Abs(high[0]/low[0]-2) < 0.1 && math.Abs(high[1]-low[1]) < 2 && high[1] < 4) {
		b.Errorf("the curves have the heights %v and %v", low, high)
	}
	b.topolearn("plot m.topo --kind prototypes -o curves.svg", nil)
	if picture := b.read("curves.svg"); !strings.Contains(picture, "as a curve") || !strings.Contains(picture, "0 to 8.") {
		b.Error("the picture does not give the curves one scale")
	}
}
