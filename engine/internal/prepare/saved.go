package prepare

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/spelling"
)

// FormatVersion returns the earliest version of the model file that has all the
// steps, and all that the schema says.
func (p *Pipeline) FormatVersion() int {
	version := 1
	if isPastFormatOne(p.schema) {
		version = 2
	}
	for _, s := range p.steps {
		version = max(version, s.traits().version)
	}
	return version
}

// isPastFormatOne reports a schema by which the first release would misread later files.
func isPastFormatOne(s dataset.Schema) bool {
	// It merged letter cases, and took NA for a gap wherever it stood.
	areNewTexts := func(texts []string) bool {
		return spelling.DifferInCase(texts) || slices.ContainsFunc(texts, spelling.IsMissing)
	}
	isNewColumn := func(c dataset.Column) bool { return c.Pooled || c.Sign != "" || areNewTexts(c.Categories) }
	if s.Missing == dataset.MissingKeep || s.MissingValues != nil || s.PictureBits != 0 || s.Spillover == dataset.SpilloverRemoved {
		return true
	}
	return slices.ContainsFunc(s.Columns, isNewColumn) || !s.ExactLabels && areNewTexts(s.Classes)
}

type savedPipeline struct {
	Schema   dataset.Schema      `json:"schema"`
	Settings dataset.Preparation `json:"settings"`
	Steps    []savedStep         `json:"steps"`
	Filled   bool                `json:"filled,omitempty"`
	Reserve  *reserve            `json:"reserve,omitempty"`
}

type savedStep struct {
	Name       string          `json:"name"`
	Parameters json.RawMessage `json:"parameters"`
}

// MarshalJSON writes the pipeline as an ordered list of named steps.
func (p *Pipeline) MarshalJSON() ([]byte, error) {
	saved := savedPipeline{Schema: p.schema, Settings: p.settings, Steps: []savedStep{}, Filled: p.filled, Reserve: p.reserve}
	for _, s := range p.steps {
		parameters, err := json.Marshal(s)
		if err != nil {
			return nil, err
		}
		saved.Steps = append(saved.Steps, savedStep{s.traits().name, parameters})
	}
	return json.Marshal(saved)
}

// UnmarshalJSON refuses, by name, a step that it does not know.
func (p *Pipeline) UnmarshalJSON(text []byte) error {
	var saved savedPipeline
	if err := json.Unmarshal(text, &saved); err != nil {
		return err
	}
	if err := saved.Schema.Validate(); err != nil {
		return err
	}
	*p = *newPipeline(saved.Schema, saved.Settings)
	for _, s := range saved.Steps {
		restored, err := s.restore()
		if err != nil {
			return err
		}
		if err := p.add(restored); err != nil {
			return err
		}
	}
	p.filled = saved.Filled
	p.reserve = saved.Reserve
	if r := p.reserve; r != nil && (r.Before < 0 || r.Before >= len(p.widths) || len(r.Means) != p.widths[r.Before]) {
		return errors.New("the reserve needs a step that is there, and a mean for each of its inputs")
	}
	return nil
}

func (s savedStep) restore() (step, error) {
	for _, empty := range emptySteps() {
		if empty.traits().name == s.Name {
			return empty, json.Unmarshal(s.Parameters, empty)
		}
	}
	return nil, fmt.Errorf("unknown preparation step %q: open the model with a newer topolearn", s.Name)
}
