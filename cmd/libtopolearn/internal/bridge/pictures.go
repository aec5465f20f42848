package bridge

import (
	"bytes"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/figure"
	"github.com/topolearn/topolearn/engine/model"
)

type plotOptions struct {
	Kind   figure.Kind
	Color  string
	Format figure.Format
}

// plot gives the bytes of a picture's file.
func (c *call) plot(o plotOptions) (any, error) {
	data, err := c.shownRows(o.Color != "" || o.Kind == "profile")
	if err != nil {
		return nil, err
	}
	picture, err := figure.Plot(c.ctx, c.model, figure.Options{Kind: o.Kind, Color: o.Color, Data: data, Backend: c.device})
	if err != nil {
		return nil, err
	}
	var file bytes.Buffer
	err = picture.Write(&file, o.Format)
	return send(c, file.Bytes()), err
}

type reportOptions struct{ Redact bool }

// report gives the bytes of a page of HTML.
func (c *call) report(o reportOptions) (any, error) {
	data, err := c.shownRows(!o.Redact)
	if err != nil {
		return nil, err
	}
	var page bytes.Buffer
	err = figure.Report(c.ctx, &page, c.model, figure.ReportOptions{Data: data, Redact: o.Redact, Backend: c.device})
	return send(c, page.Bytes()), err
}

// shownRows is nil if the request has none. others asks for the columns that a map was not
// trained on, and its weights. A redacted page has neither, since it must not take one heavy row for several.
func (c *call) shownRows(others bool) (*dataset.Dataset, error) {
	if c.Rows == nil {
		return nil, nil
	}
	if _, isMap := c.model.(model.Map); isMap && others {
		c.keepOtherColumns()
		c.weighAsInTraining()
	}
	return c.modelRows()
}
