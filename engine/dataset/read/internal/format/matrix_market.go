package format

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/engine/internal/spelling"
)

// matrixMarket is a file of that format, as far as it has been read.
type matrixMarket struct {
	sparseMatrix
	text *lines
	// dense says that the file lists every value, column by column, with no indices.
	dense bool
	// pattern says that it lists indices with no values, which are all 1.
	pattern bool
	// mirror is the factor between a cell and that across the diagonal, which
	// the file leaves out: 1 or -1, or 0 if the matrix has no symmetry.
	mirror float64
	// declared is the number of entries that the header promises.
	declared int
}

func isMatrixMarket(in *Input) bool {
	const bannerBytes = 64
	keyword, _ := cutKeyword(bytes.TrimSpace(textHead(in, bannerBytes)))
	// A damaged banner must be refused, or the entries would pass for a table of three columns.
	return strings.Contains(keyword, "%matrixmarket")
}

func readMatrixMarket(in *Input, to Sink) error {
	text, err := newLines(in)
	if err != nil {
		return err
	}
	m := &matrixMarket{text: text}
	m.entries.partBytes = in.PartBytes
	defer m.entries.close()
	if err := m.read(in); err != nil {
		// The line at fault may be the stump of a file that could not be read to its end.
		return cmp.Or(text.err(), err)
	}
	return m.deliver(in, to, 0, m.array())
}

func (m *matrixMarket) read(in *Input) error {
	if err := m.readBanner(); err != nil {
		return err
	}
	if err := m.readSize(in); err != nil {
		return err
	}
	return m.readEntries()
}

// readBanner reads a line such as "%%MatrixMarket matrix coordinate real general".
func (m *matrixMarket) readBanner() error {
	var words []string
	for len(words) == 0 && m.text.nextOfAnyKind() {
		words = strings.Fields(strings.ToLower(string(m.text.text)))
	}
	if slices.Contains(words, "complex") {
		return m.text.errorf("the matrix has complex values, which cannot be read: save their real parts, or their sizes")
	}
	allowed := [][]string{
		{"matrix"},
		{"coordinate", "array"},
		{"real", "double", "integer", "unsigned-integer", "pattern"},
		{"general", "symmetric", "skew-symmetric", "hermitian"},
	}
	if len(words) != 1+len(allowed) {
		return m.text.errorf("the banner is not whole: write it as in %q", "%%MatrixMarket matrix coordinate real general")
	}
	for k, word := range words[1:] {
		if !slices.Contains(allowed[k], word) {
			return m.text.errorf("the banner has %s, which cannot be read: give %s", quote.List(word), strings.Join(allowed[k], " or "))
		}
	}
	m.dense = words[2] == "array"
	m.pattern = words[3] == "pattern"
	m.mirror = map[string]float64{"symmetric": 1, "hermitian": 1, "skew-symmetric": -1}[words[4]]
	if m.dense && m.pattern {
		return m.text.errorf("an array cannot be a pattern: correct the banner")
	}
	return nil
}

func (m *matrixMarket) readSize(in *Input) error {
	if !m.text.next() {
		return in.NoRows()
	}
	wanted, what := 3, "rows, columns and entries"
	if m.dense {
		wanted, what = 2, "rows and columns"
	}
	size := leadingCounts(m.text.text)
	if len(size) != wanted || len(bytes.Fields(m.text.text)) != wanted {
		return m.text.errorf("%s is not the matrix's size: give the numbers of its %s", quote.List(string(m.text.text)), what)
	}
	m.rows, m.columns = size[0], size[1]
	if err := m.checkSize(in); err != nil {
		return err
	}
	switch {
	case m.mirror != 0 && m.rows != m.columns:
		return m.text.errorf("a matrix of %d by %d cannot be symmetric: correct the banner or the size", m.rows, m.columns)
	case !m.dense:
		m.declared = size[2]
	case m.mirror == 0:
		m.declared = m.rows * m.columns
	default:
		longest := m.rows - m.topOf(0)
		m.declared = longest * (longest + 1) / 2
	}
	return nil
}

// topOf is the first row that a dense file lists of a column. It has only the lower
// triangle of a symmetric matrix, and not even the diagonal of a skew-symmetric one.
func (m *matrixMarket) topOf(column int) int {
	switch m.mirror {
	case 1:
		return column
	case -1:
		return column + 1
	}
	return 0
}

func (m *matrixMarket) readEntries() error {
	row, column := m.topOf(0), 0
	count := 0
	var fields [][]byte
	for ; m.text.next(); count++ {
		if count == m.declared {
			return m.text.errorf("there are more than the %d entries that the header declares: copy the file again, or correct the header", m.declared)
		}
		fields = slices.AppendSeq(fields[:0], bytes.FieldsSeq(m.text.text))
		value, err := m.valueOf(fields)
		if err == nil && !m.dense {
			row, column, err = m.placeOf(fields)
		}
		if err != nil {
			return err
		}
		m.entries.add(row, column, value)
		if m.mirror != 0 && row != column {
			m.entries.add(column, row, m.mirror*value)
		}
		row++
		if row == m.rows {
			column++
			row = m.topOf(column)
		}
	}
	if count < m.declared {
		return m.text.in.Errorf(0, "the header declares %d entries but there are %d: copy the file again, or correct the header", m.declared, count)
	}
	return m.text.err()
}

// valueOf also checks that the line has as many fields as the banner implies.
func (m *matrixMarket) valueOf(fields [][]byte) (float64, error) {
	wanted, what := 3, "a row, a column and a number"
	if m.dense {
		wanted, what = 1, "one number"
	} else if m.pattern {
		wanted, what = 2, "a row and a column"
	}
	if len(fields) == wanted {
		if m.pattern {
			return 1, nil
		}
		switch value, found := (spelling.Notation{}).Parse(fields[wanted-1]); found {
		case spelling.Number, spelling.Missing:
			return value, nil
		case spelling.TooLarge:
			// It is refused with its row and column, unless the column is left out.
			return math.Inf(1), nil
		}
	}
	return 0, m.text.errorf("%s is not %s: correct it", quote.List(string(m.text.text)), what)
}

// placeOf turns the file's indices, which count from 1, into ones from 0.
func (m *matrixMarket) placeOf(fields [][]byte) (row, column int, err error) {
	row, rowErr := strconv.Atoi(string(fields[0]))
	column, columnErr := strconv.Atoi(string(fields[1]))
	if rowErr != nil || columnErr != nil || row < 1 || row > m.rows || column < 1 || column > m.columns {
		return 0, 0, m.text.errorf("%s is not in the matrix: give a row from 1 to %d and a column from 1 to %d", quote.List(string(m.text.text)), m.rows, m.columns)
	}
	return row - 1, column - 1, nil
}
