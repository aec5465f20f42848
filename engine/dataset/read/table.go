package read

import (
	"runtime"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/internal/csvout"
	"github.com/topolearn/topolearn/internal/quote"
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
	err     error
}

func (in *input) readTable(text *records, l layout) (*dataset.Dataset, error) {
	roles, err := in.assignRoles(l.heading)
	if err != nil {
		return nil, err
	}
	t := table{l, in, roles, roles.numeric(), roles.textual()}
	c, err := t.readBody(text)
	if err != nil {
		return nil, err
	}
	if l.declaredRows > 0 && c.rows != l.declaredRows {
		return nil, in.errorf(0, "the header declares %d rows but there are %d: copy the file again, or correct the header", l.declaredRows, c.rows)
	}
	return in.assemble(c)
}

func (t *table) readBody(text *records) (*contents, error) {
	c := newContents(t.roles)
	var values matrix[float64]
	ring := make([]batch, min(runtime.GOMAXPROCS(0)+1, maxBatches))
	for turn, idle := 0, 0; idle < len(ring); turn++ {
		b := &ring[turn%len(ring)]
		if b.parsing.Wait(); b.err != nil {
			return nil, b.err
		}
		if len(b.ends) > 0 {
			if values == nil {
				values = make(matrix[float64], 0, t.expectedValues(b))
			}
			values = append(values, b.values...)
			t.join(c, b)
		}
		if b.fill(text); len(b.ends) > 0 {
			b.parsing.Go(func() { b.err = t.parse(b) })
		} else {
			idle++
		}
	}
	c.values = values
	return c, text.err()
}

// expectedValues judges the matrix by the first batch. Room to spare costs no
// memory until it is written to, whereas growing would hold two copies.
func (t *table) expectedValues(first *batch) int {
	const spare = 1.5
	return int(spare * float64(t.in.size) / float64(len(first.text)) * float64(len(first.values)))
}

func (t *table) join(c *contents, b *batch) {
	for k, j := range t.textual {
		c.texts[j] = append(c.texts[j], b.texts[k]...)
	}
	for k := range b.tallies {
		c.tallies[k].merge(&b.tallies[k], c.rows)
	}
	c.rows += b.rows
}

func (b *batch) fill(text *records) {
	b.text, b.ends, b.lines = b.text[:0], b.ends[:0], b.lines[:0]
	for len(b.text) < batchBytes {
		next, ok := text.next()
		if !ok {
			return
		}
		b.text = append(b.text, next.text...)
		b.ends, b.lines = append(b.ends, len(b.text)), append(b.lines, next.line)
	}
}

func (t *table) parse(b *batch) error {
	b.rows, b.values, b.texts = 0, b.values[:0], make([][]string, len(t.textual))
	b.tallies = slices.Grow(b.tallies[:0], len(t.numeric))[:len(t.numeric)]
	clear(b.tallies)
	var cells [][]byte
	start := 0
	for at, end := range b.ends {
		r := record{b.lines[at], b.text[start:end]}
		start = end
		cells = t.separator.split(cells[:0], r.text)
		width := len(t.names)
		if t.sompak {
			cells = sompakCells(cells, width)
		}
		filled := filledWidth(cells)
		ragged := filled > width || len(cells) < width
		if filled == 0 || isComment(r.text) && (ragged || t.separator == spaces || isRemark(r.text)) {
			continue
		}
		if ragged {
			return t.in.errorf(r.line, "the table has %d columns but this row has %d: correct it, and quote any text that holds the separator", width, len(cells))
		}
		if err := t.parseRow(b, r.line, cells); err != nil {
			return err
		}
	}
	return nil
}

func (t *table) parseRow(b *batch, line int, cells [][]byte) error {
	for k, j := range t.numeric {
		value, found := t.notation.parse(cells[j])
		b.values = append(b.values, value)
		if found == number {
			b.tallies[k][number].count++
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
			text = csvout.Unguard(string(cells[j]))
		}
		b.texts[k] = append(b.texts[k], text)
	}
	b.rows++
	return nil
}

// cellText is a cell without its outer spaces, or the guard against formulas.
func cellText(cell []byte) string { return csvout.Unguard(strings.TrimSpace(string(cell))) }

func (in *input) notUnicode(line, column int, cell []byte) error {
	err := in.errorf(line, "%s is not UTF-8: save the file as CSV UTF-8, or name its encoding, as in --encoding windows-1252", quote.List(string(cell)))
	err.Column = column + 1
	return err
}
