package bridge

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/engine/stm"
	"github.com/topolearn/topolearn/internal/fileout"
)

// rows is data in the caller's memory: a frame's Columns, a Matrix, or Sparse rows.
type rows struct {
	// Name appears in errors.
	Name    string
	Columns []frameColumn
	Matrix  *array
	Sparse  *sparseRows
	// Labels, or targets under Read.Target, and Weights go with those two. In a frame they are columns.
	Labels  *frameColumn
	Weights *array
}

// frameColumn is a [read.Column].
type frameColumn struct {
	Name           string
	Numbers, Codes *array
	Texts          []string
	Nominal        bool
}

// modelRows reads the request's rows as its model takes them.
func (c *call) modelRows() (*dataset.Dataset, error) {
	options := c.Read
	options.Like = new(c.model.Schema())
	if data := c.plainRows(*options.Like); data != nil {
		return data, nil
	}
	return c.read(c.Rows, options)
}

// answeredRows is modelRows for an operation that gives every row a line.
func (c *call) answeredRows() (*dataset.Dataset, error) {
	c.Read.Totals = "no"
	return c.modelRows()
}

// mapAndRows is for an operation that gives every row a line, and that only a map has.
func (c *call) mapAndRows() (*stm.Model, *dataset.Dataset, error) {
	m, err := c.asMap()
	if err != nil {
		return nil, nil, err
	}
	data, err := c.answeredRows()
	return m, data, err
}

// keepOtherColumns keeps a frame's columns that the map was not trained on, so that they can be described.
func (c *call) keepOtherColumns() {
	c.Read.KeepOthers = c.hasFrame() && c.model.Schema().ImageShape == nil
}

// weighAsInTraining has a map count a frame's rows by the column of weights that trained it, if the frame has that.
func (c *call) weighAsInTraining() { c.Read.LikeWeights = c.hasFrame() }

func (c *call) hasFrame() bool { return c.Rows != nil && c.Rows.Columns != nil }

func (c *call) read(r *rows, options read.Options) (*dataset.Dataset, error) {
	options.Notice = c.news.notice
	switch {
	case r == nil:
		return nil, fmt.Errorf("%s needs rows", c.Do)
	case r.Columns != nil && (r.Labels != nil || r.Weights != nil):
		return nil, errors.New("a frame's labels and weights are among its columns: name them in the options for reading")
	case r.Columns != nil:
		return c.readFrame(r, options)
	}
	data, err := c.readMatrix(r, options)
	if err != nil || r.Weights == nil {
		return data, err
	}
	weights, err := received[float64](c, r.Weights)
	if err != nil {
		return nil, err
	}
	return data.WithRowWeights(weights)
}

func (c *call) readFrame(r *rows, options read.Options) (_ *dataset.Dataset, err error) {
	columns := make([]read.Column, len(r.Columns))
	for j, given := range r.Columns {
		columns[j], err = c.column(given)
		if err != nil {
			return nil, err
		}
	}
	return read.Frame(columns, r.Name, options)
}

func (c *call) column(given frameColumn) (read.Column, error) {
	numbers, numbersErr := received[float64](c, given.Numbers)
	codes, codesErr := received[int32](c, given.Codes)
	return read.Column{Name: given.Name, Numbers: numbers, Codes: codes, Texts: given.Texts, Nominal: given.Nominal}, cmp.Or(numbersErr, codesErr)
}

func (c *call) readMatrix(r *rows, options read.Options) (*dataset.Dataset, error) {
	labels, labelsErr := c.cells(r.Labels)
	m, err := c.matrixOf(r)
	if err := cmp.Or(labelsErr, err); err != nil {
		return nil, err
	}
	return m.read(labels, r.Name, options)
}

// cells spells out a column, if there is one.
func (c *call) cells(given *frameColumn) ([]string, error) {
	if given == nil {
		return nil, nil
	}
	column, err := c.column(*given)
	if err != nil {
		return nil, err
	}
	cells := make([]string, 0, len(column.Numbers)+len(column.Codes))
	for _, number := range column.Numbers {
		cells = append(cells, fileout.Number(number))
	}
	for _, code := range column.Codes {
		switch {
		case code == -1:
			cells = append(cells, "")
		case code < 0 || int(code) >= len(column.Texts):
			return nil, fmt.Errorf("the code %d is none of the %d labels: give -1 for a gap", code, len(column.Texts))
		default:
			cells = append(cells, column.Texts[code])
		}
	}
	return cells, nil
}
