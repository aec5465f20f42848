package format

import (
	"bytes"
	"runtime"
	"slices"
	"sync"

	"github.com/topolearn/topolearn/engine/dataset/read/internal/sniff"
	"github.com/topolearn/topolearn/engine/internal/spelling"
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
	// commentedRow is the line of a comment that could pass for a row, if there is one.
	commentedRow int
	err          error
}

func (t *table) lastRow() *LastRow {
	row := sniff.Row{Cells: t.split(nil, t.lastRecord)}
	last := t.sums
	for j := range t.Names {
		last.Cells = append(last.Cells, string(row.Cell(j)))
	}
	return &last
}

// split appends a record's cells to dst.
func (t *table) split(dst [][]byte, text []byte) [][]byte {
	cells := t.Separator.Split(dst, text)
	if t.tidy != nil {
		return t.tidy(cells, len(t.Names))
	}
	return cells
}

// readBody delivers all the parts but the last.
func (t *table) readBody() error {
	ring := make([]batch, min(runtime.GOMAXPROCS(0)+1, maxBatches))
	size := batchBytes
	if t.in.PartBytes > 0 {
		// Two bytes of text may be eight of a value, and a part should be several batches.
		size = max(1, min(size, t.in.PartBytes/16))
	}
	for turn, idle := 0, 0; idle < len(ring); turn++ {
		b := &ring[turn%len(ring)]
		b.parsing.Wait()
		if b.err != nil {
			return b.err
		}
		if b.commentedRow > 0 {
			t.in.NoticeOnce("comments in "+t.in.Name, "passed over line %d of %s, and any like it, as a comment; if it is a row, put its first cell in quotes", b.commentedRow, t.in.Name)
		}
		if len(b.ends) > 0 && b.rows > 0 {
			if err := t.makeRoom(b); err != nil {
				return err
			}
			t.join(b)
		}
		b.fill(t.in.text, size)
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

func (b *batch) fill(text *sniff.Records, size int) {
	b.text = b.text[:0]
	b.ends = b.ends[:0]
	b.lines = b.lines[:0]
	for len(b.text) < size {
		next, ok := text.Next()
		if !ok {
			return
		}
		b.text = append(b.text, next.Text...)
		b.ends, b.lines = append(b.ends, len(b.text)), append(b.lines, next.Line)
	}
}

func (t *table) parse(b *batch) error {
	b.rows = 0
	b.commentedRow = 0
	b.values = b.values[:0]
	b.texts = make([][]string, len(t.wanted.Textual))
	b.tallies = slices.Grow(b.tallies[:0], len(t.wanted.Numeric))[:len(t.wanted.Numeric)]
	clear(b.tallies)
	var cells [][]byte
	start := 0
	for at, end := range b.ends {
		r := sniff.Record{Line: b.lines[at], Text: b.text[start:end]}
		start = end
		cells = t.split(cells[:0], r.Text)
		width := len(t.Names)
		filled := sniff.FilledWidth(cells)
		ragged := filled > width || len(cells) < width
		if filled == 0 {
			continue
		}
		if sniff.IsComment(r.Text) && (ragged || t.Separator == sniff.Spaces || sniff.IsRemark(cells[0]) && len(bytes.Fields(cells[0])) > 1) {
			if !ragged && b.commentedRow == 0 && slices.ContainsFunc(cells[1:], spelling.IsNumeric) {
				b.commentedRow = r.Line
			}
			continue
		}
		if ragged {
			return t.in.Errorf(r.Line, "the table has %d columns but this row has %d: correct it, and quote any text that holds the separator", width, len(cells))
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
