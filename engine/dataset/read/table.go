package read

import (
	"bytes"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/engine/internal/spelling"
	"github.com/topolearn/topolearn/internal/formula"
	"github.com/topolearn/topolearn/internal/option"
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
	in               *input
	roles            *roles
	numeric, textual []int

	// part and values are being filled. textBytes counts the part's cells of text.
	part      *contents
	values    matrix[float64]
	textBytes int
	// sums and lastRecord are those of the whole file so far.
	sums       runningSums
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
	tallies []tally
	sums    runningSums
	// lastRecord is the text of the last that is a row.
	lastRecord []byte
	// commentedRow is the line of a comment that could pass for a row, if there is one.
	commentedRow int
	err          error
}

func (in *input) readTable(text *records, l layout) error {
	roles, err := in.rolesOf(l.heading, firstRowsOfText(text, l))
	if err != nil {
		return err
	}
	if in.pass.labelsFile.isText() {
		in.cannotStream("a table whose labels are in another file of text")
	}
	t := &table{layout: l, in: in, roles: roles, numeric: roles.numeric(), textual: roles.textual(), part: newContents(roles)}
	t.sums.reset(len(t.numeric))
	if err := t.readBody(text); err != nil {
		return err
	}
	t.part.total = t.part.first + t.part.rows
	if l.declaredRows > 0 && t.part.total != l.declaredRows {
		return in.errorf(0, "the header declares %d rows but there are %d: copy the file again, or correct the header", l.declaredRows, t.part.total)
	}
	last := t.takePart()
	in.leaveOutTotals(last, t.lastRow())
	return in.deliver(last)
}

func (t *table) lastRow() lastRow {
	last := row{cells: t.split(nil, t.lastRecord)}
	cells := make([]string, len(t.names))
	for j := range cells {
		cells[j] = string(cellAt(last, j))
	}
	return lastRow{cells: cells, sums: &t.sums}
}

// split appends a record's cells to dst.
func (t *table) split(dst [][]byte, text []byte) [][]byte {
	cells := t.separator.split(dst, text)
	if t.sompak {
		return sompakCells(cells, len(t.names))
	}
	return cells
}

// readBody delivers all the parts but the last.
func (t *table) readBody(text *records) error {
	ring, size := make([]batch, min(runtime.GOMAXPROCS(0)+1, maxBatches)), batchBytes
	if t.in.partBytes > 0 {
		// Two bytes of text may be eight of a value, and a part should be several batches.
		size = max(1, min(size, t.in.partBytes/16))
	}
	for turn, idle := 0, 0; idle < len(ring); turn++ {
		b := &ring[turn%len(ring)]
		b.parsing.Wait()
		if b.err != nil {
			return b.err
		}
		if b.commentedRow > 0 && t.in.pass.isFirst("comments in "+t.in.name) {
			t.in.noticef("passed over line %d of %s, and any like it, as a comment; if it is a row, put its first cell in quotes", b.commentedRow, t.in.name)
		}
		if len(b.ends) > 0 && b.rows > 0 {
			if err := t.makeRoom(b); err != nil {
				return err
			}
			t.join(b)
		}
		b.fill(text, size)
		if len(b.ends) > 0 {
			b.parsing.Go(func() { b.err = t.parse(b) })
		} else {
			idle++
		}
	}
	return text.err()
}

// makeRoom delivers the part if the batch would overfill it, and judges a new
// one's size by the batch. Room to spare costs no memory until it is written
// to, whereas growing would hold two copies.
func (t *table) makeRoom(b *batch) error {
	const spare, stringHeaderCells = 1.5, 2
	columns := len(t.numeric) + stringHeaderCells*len(t.textual)
	if t.part.rows > 0 && t.in.partBytes > 0 && (t.part.rows+b.rows > t.in.partRows(columns) || t.textBytes > t.in.partBytes) {
		if err := t.in.deliver(t.takePart()); err != nil {
			return err
		}
	}
	if t.values == nil {
		rows := spare * float64(t.in.size) / float64(len(b.text)) * float64(b.rows)
		if t.in.partBytes > 0 && t.in.size > 0 {
			rows = min(rows, float64(t.in.partRows(columns)))
		}
		t.values = make(matrix[float64], 0, int(rows)*len(t.numeric))
	}
	return nil
}

// takePart returns the part so far, and begins the next.
func (t *table) takePart() *contents {
	full := t.part
	full.values, full.notation = t.values, t.notation

	t.part = newContents(t.roles)
	t.values = nil
	t.textBytes = 0
	t.part.first = full.first + full.rows
	return full
}

func (t *table) join(b *batch) {
	c := t.part
	t.values = append(t.values, b.values...)
	for k, j := range t.textual {
		for _, cell := range b.texts[k] {
			t.textBytes += len(cell)
		}
		c.texts[j] = append(c.texts[j], b.texts[k]...)
	}
	for k := range b.tallies {
		c.tallies[k].merge(&b.tallies[k], c.rows)
	}
	c.rows += b.rows
	t.sums.merge(&b.sums)
	t.lastRecord = append(t.lastRecord[:0], b.lastRecord...)
}

func (b *batch) fill(text *records, size int) {
	b.text = b.text[:0]
	b.ends = b.ends[:0]
	b.lines = b.lines[:0]
	for len(b.text) < size {
		next, ok := text.next()
		if !ok {
			return
		}
		b.text = append(b.text, next.text...)
		b.ends, b.lines = append(b.ends, len(b.text)), append(b.lines, next.line)
	}
}

func (t *table) parse(b *batch) error {
	b.rows = 0
	b.commentedRow = 0
	b.values = b.values[:0]
	b.texts = make([][]string, len(t.textual))
	b.tallies = slices.Grow(b.tallies[:0], len(t.numeric))[:len(t.numeric)]
	clear(b.tallies)
	var cells [][]byte
	start := 0
	for at, end := range b.ends {
		r := record{b.lines[at], b.text[start:end]}
		start = end
		cells = t.split(cells[:0], r.text)
		width := len(t.names)
		filled := filledWidth(cells)
		ragged := filled > width || len(cells) < width
		if filled == 0 {
			continue
		}
		if isComment(r.text) && (ragged || t.separator == spaces || isRemark(cells[0]) && len(bytes.Fields(cells[0])) > 1) {
			if !ragged && b.commentedRow == 0 && slices.ContainsFunc(cells[1:], spelling.IsNumeric) {
				b.commentedRow = r.line
			}
			continue
		}
		if ragged {
			return t.in.errorf(r.line, "the table has %d columns but this row has %d: correct it, and quote any text that holds the separator", width, len(cells))
		}
		if err := t.parseRow(b, r.line, cells); err != nil {
			return err
		}
		b.lastRecord = r.text
	}
	b.sums.reset(len(t.numeric))
	b.sums.add(b.values)
	return nil
}

func (t *table) parseRow(b *batch, line int, cells [][]byte) error {
	for k, j := range t.numeric {
		value, found := t.notation.Parse(cells[j])
		b.values = append(b.values, value)
		if found == spelling.Number {
			b.tallies[k][spelling.Number].count++
		} else {
			b.tallies[k].note(found, place{line, b.rows}, cells[j])
		}
	}
	for k, j := range t.textual {
		if !utf8.Valid(cells[j]) {
			return t.in.notUnicode(line, j, cells[j])
		}
		text := cellText(cells[j])
		if j == t.roles.label {
			text = formula.Unguard(string(cells[j]))
		}
		b.texts[k] = append(b.texts[k], text)
	}
	b.rows++
	return nil
}

// cellText is a cell without its outer spaces, or the guard against formulas.
func cellText(cell []byte) string { return formula.Unguard(strings.TrimSpace(string(cell))) }

func (in *input) notUnicode(line, column int, cell []byte) error {
	err := in.errorf(line, "%s is not UTF-8: save the file as CSV UTF-8, or name its encoding, as in "+option.Encoding+" windows-1252", quote.List(string(cell)))
	err.Column = column + 1
	return err
}
