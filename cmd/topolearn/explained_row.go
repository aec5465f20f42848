package main

import (
	"github.com/topolearn/topolearn/engine/dataset"
)

// explainedRow opens every explanation.
type explainedRow struct {
	Row   int    `json:"row"`
	ID    string `json:"id,omitempty"`
	Model string `json:"model"`
	// Missing names the columns in which the row has no value.
	Missing []string `json:"missing,omitempty"`
}

func newExplainedRow(m view, data *dataset.Dataset, i int) explainedRow {
	r := explainedRow{Row: data.Position(i), Model: m.Checksum(), Missing: data.Lacking(i)}
	if data.IDs() != nil {
		r.ID = data.IDs()[i]
	}
	return r
}

// name is how a row is spoken of in text.
func (r explainedRow) name() string {
	if r.ID == "" {
		return "Row " + rounded(float64(r.Row))
	}
	return "Row " + rounded(float64(r.Row)) + " (" + r.ID + ")"
}

func (r explainedRow) describeGaps(p *page) {
	if r.Missing != nil {
		p.linef("These values are missing: %s.", abridged(r.Missing))
	}
}

// skippedRow stands for a row that was dropped for a missing value.
type skippedRow struct{ explainedRow }

func (r skippedRow) describe(p *page) { p.linef("%s lacks a value, so it has no answer.", r.name()) }
