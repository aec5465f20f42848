package format

import (
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset/read/internal/sniff"
	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/engine/internal/spelling"
	"github.com/topolearn/topolearn/internal/fileout"
)

// frameBlockRows are turned from columns into rows at a time, so that they stay in the cache.
const frameBlockRows = 256

// Frame is a table in memory, column by column.
type Frame []FrameColumn

// FrameColumn is as a Column in package read.
type FrameColumn struct {
	Name    string
	Numbers []float64
	Texts   []string
	Codes   []int32
	Nominal bool
}

func (c FrameColumn) rows() int { return len(c.Numbers) + len(c.Codes) }

// cells spells out the rows from first up to end.
func (c FrameColumn) cells(first, end int) []string {
	cells := make([]string, end-first)
	for i := range cells {
		if c.Numbers != nil {
			cells[i] = fileout.Number(c.Numbers[first+i])
		} else if code := c.Codes[first+i]; code >= 0 {
			cells[i] = c.Texts[code]
		}
	}
	return cells
}

// Read gives the sink all the rows as one part.
func (f Frame) Read(in *Input, to Sink) error {
	rows, err := f.check(in)
	if err != nil {
		return err
	}
	wanted, err := to.Choose(f.heading(), &sniff.FirstRows{Cells: f.firstCells})
	if err != nil {
		return err
	}
	part := wanted.newPart(0)
	part.Rows = rows
	part.Total = rows
	for _, j := range wanted.Textual {
		part.Texts[j] = f[j].cells(0, rows)
	}
	values := f.numbers(wanted, part)
	part.Values = values
	part.Last = &LastRow{}
	part.Last.reset(len(wanted.Numeric))
	part.Last.add(values)
	for _, column := range f {
		part.Last.Cells = append(part.Last.Cells, column.cells(rows-1, rows)...)
	}
	return to.Take(part)
}

// check returns the number of rows.
func (f Frame) check(in *Input) (rows int, err error) {
	if len(f) == 0 {
		return 0, in.NoRows()
	}
	for _, c := range f {
		isUnknown := func(code int32) bool { return code < -1 || int(code) >= len(c.Texts) }
		switch {
		case c.Numbers != nil && c.Codes != nil:
			return 0, in.Errorf(0, "column %s has both numbers and codes: give one of them", quote.List(c.Name))
		case c.rows() != f[0].rows():
			return 0, in.Errorf(0, "there are %d rows but column %s has %d cells: give one for each row", f[0].rows(), quote.List(c.Name), c.rows())
		case slices.ContainsFunc(c.Codes, isUnknown):
			return 0, in.Errorf(0, "column %s has a code that is none of its %d texts: give -1 for a gap", quote.List(c.Name), len(c.Texts))
		}
	}
	rows, _, err = in.CheckShape([]int{f[0].rows(), len(f)})
	return rows, err
}

func (f Frame) heading() sniff.Heading {
	var names []string
	for _, column := range f {
		names = append(names, column.Name)
	}
	h := sniff.UnnamedHeading(len(f))
	if slices.Max(names) != "" {
		h = sniff.NamedHeading(names)
	}
	h.HasNulls = true
	for j, column := range f {
		if column.Nominal {
			h.Nominal = append(h.Nominal, j)
		}
	}
	return h
}

func (f Frame) firstCells(j int) []string {
	if f[j].Numbers != nil {
		// Spelling numbers out is slow, so a wide table gives fewer of them.
		return f[j].cells(0, sniff.CountOfFirstRows(f[j].rows(), len(f)))
	}
	return f[j].cells(0, min(f[j].rows(), sniff.MostFirstRows))
}

// numbers returns the columns that are wanted as numbers, row after row, and fills in the part's tallies.
func (f Frame) numbers(wanted Wanted, part *Part) matrix[float64] {
	width := len(wanted.Numeric)
	values := make(matrix[float64], part.Rows*width)
	readings := make([][]textReading, width)
	for k, j := range wanted.Numeric {
		readings[k] = readTexts(f[j].Texts, wanted.Markers)
	}
	for first := 0; first < part.Rows; first += frameBlockRows {
		end := min(first+frameBlockRows, part.Rows)
		for k, j := range wanted.Numeric {
			seen := &part.Tallies[k]
			numbers, codes := f[j].Numbers, f[j].Codes
			for i := first; i < end; i++ {
				if numbers != nil {
					values[i*width+k] = numbers[i]
					seen.NoteValue(numbers[i], i)
					continue
				}
				reading := &readings[k][codes[i]+1]
				values[i*width+k] = reading.value
				seen.Note(reading.kind, sniff.Position{Row: i}, reading.cell)
			}
		}
	}
	return values
}

// textReading is a text as a cell of a column of numbers.
type textReading struct {
	cell  []byte
	value float64
	kind  spelling.Kind
}

// readTexts returns the reading of a gap, and then that of each text.
func readTexts(texts []string, markers spelling.Markers) []textReading {
	readings := []textReading{{value: math.NaN(), kind: spelling.Missing}}
	for _, text := range texts {
		cell := []byte(text)
		value, kind := spelling.Notation{}.Read(cell, markers)
		readings = append(readings, textReading{cell, value, kind})
	}
	return readings
}
