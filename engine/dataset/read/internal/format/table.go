package format

import (
	"cmp"
	"runtime"
	"slices"
	"sync"

	"github.com/topolearn/topolearn/engine/dataset/read/internal/sniff"
)

const (
	batchBytes = 256 << 10
	// More batches than this at once would only wait for the one reader.
	maxBatches = 8
)

// table parses the body of a text table. One goroutine cuts it into batches of
// records, others parse those, and the results are joined in order.
type table struct {
	layout
	in     *Input
	to     Sink
	wanted Wanted

	// part and values are being filled. textBytes counts the part's cells of text.
	part      *Part
	values    matrix[float64]
	textBytes int
	// sums and lastRecord are those of the whole file so far.
	sums       LastRow
	lastRecord []byte
}

// batch is some records and what they hold. Its buffers are used again, so that
// reading leaves no garbage to double the memory.
type batch struct {
	text        []byte
	ends, lines []int
	parsing     sync.WaitGroup

	rows    int
	values  []float64
	texts   [][]string
	tallies []sniff.Tally
	sums    LastRow
	// lastRecord is the text of the last that is a row.
	lastRecord []byte
	assumed    assumedLines
	err        error
}

func (t *table) lastRow() *LastRow {
	row := t.rowOf(sniff.Record{Text: t.lastRecord})
	last := t.sums
	for j := range t.Names {
		last.Cells = append(last.Cells, string(row.Cell(j)))
	}
	return &last
}

// readBody delivers all the parts but the last.
func (t *table) readBody() error {
	ring := make([]batch, min(runtime.GOMAXPROCS(0)+1, maxBatches))
	size := batchBytes
	if t.in.PartBytes > 0 {
		// Two bytes of text may be eight of a value, and a part should be several batches.
		size = max(1, min(size, t.in.PartBytes/16))
	}
	records := bodyRecords{layout: t.layout, in: t.in}
	for turn, idle := 0, 0; idle < len(ring); turn++ {
		b := &ring[turn%len(ring)]
		b.parsing.Wait()
		if b.err != nil {
			return b.err
		}
		b.assumed.tell(t.in)
		if len(b.ends) > 0 && b.rows > 0 {
			if err := t.makeRoom(b); err != nil {
				return err
			}
			t.join(b)
		}
		records.fill(b, size)
		if len(b.ends) > 0 {
			b.parsing.Go(func() { b.err = t.parse(b) })
		} else {
			idle++
		}
	}
	return t.in.text.Err()
}

// makeRoom delivers the part if the batch would overfill it, and judges a new
// one's size by the batch. Room to spare costs no memory until it is written
// to, whereas growing would hold two copies.
func (t *table) makeRoom(b *batch) error {
	const spare, stringHeaderCells = 1.5, 2
	columns := len(t.wanted.Numeric) + stringHeaderCells*len(t.wanted.Textual)
	if t.part.Rows > 0 && t.in.PartBytes > 0 && (t.part.Rows+b.rows > t.in.partRows(columns) || t.textBytes > t.in.PartBytes) {
		if err := t.to.Take(t.takePart()); err != nil {
			return err
		}
	}
	if t.values == nil {
		rows := spare * float64(t.in.Length) / float64(len(b.text)) * float64(b.rows)
		if t.in.PartBytes > 0 && t.in.Length > 0 {
			rows = min(rows, float64(t.in.partRows(columns)))
		}
		t.values = make(matrix[float64], 0, int(rows)*len(t.wanted.Numeric))
	}
	return nil
}

// takePart returns the part so far, and begins the next.
func (t *table) takePart() *Part {
	full := t.part
	full.Values, full.Notation = t.values, t.Notation

	t.part = t.wanted.newPart(full.First + full.Rows)
	t.values = nil
	t.textBytes = 0
	return full
}

func (t *table) join(b *batch) {
	c := t.part
	t.values = append(t.values, b.values...)
	for k, j := range t.wanted.Textual {
		for _, cell := range b.texts[k] {
			t.textBytes += len(cell)
		}
		c.Texts[j] = append(c.Texts[j], b.texts[k]...)
	}
	for k := range b.tallies {
		c.Tallies[k].Merge(&b.tallies[k], c.Rows)
	}
	c.Rows += b.rows
	t.sums.merge(&b.sums)
	t.lastRecord = append(t.lastRecord[:0], b.lastRecord...)
}

// truncate keeps the first records.
func (b *batch) truncate(records int) {
	b.ends = b.ends[:records]
	b.lines = b.lines[:records]
	b.text = b.text[:b.start(records)]
}

func (b *batch) start(record int) int {
	if record == 0 {
		return 0
	}
	return b.ends[record-1]
}

func (b *batch) add(r sniff.Record) {
	b.text = append(b.text, r.Text...)
	b.ends = append(b.ends, len(b.text))
	b.lines = append(b.lines, r.Line)
}

func (b *batch) record(at int) sniff.Record {
	return sniff.Record{Line: b.lines[at], Text: b.text[b.start(at):b.ends[at]]}
}

func (t *table) parse(b *batch) error {
	b.rows = 0
	b.assumed = assumedLines{}
	b.values = b.values[:0]
	b.texts = make([][]string, len(t.wanted.Textual))
	b.tallies = slices.Grow(b.tallies[:0], len(t.wanted.Numeric))[:len(t.wanted.Numeric)]
	clear(b.tallies)
	var cells [][]byte
	for at := range b.ends {
		r := b.record(at)
		var doubled bool
		cells, doubled = t.Tabs.Mend(t.split(cells[:0], r.Text))
		if doubled {
			b.assumed.doubledTab = cmp.Or(b.assumed.doubledTab, r.Line)
		}
		isRow, err := t.isRow(r, cells, &b.assumed)
		if err != nil {
			return err
		}
		if !isRow {
			continue
		}
		if err := t.parseRow(b, r.Line, cells); err != nil {
			return err
		}
		b.lastRecord = r.Text
	}
	b.sums.reset(len(t.wanted.Numeric))
	b.sums.add(b.values)
	return nil
}
