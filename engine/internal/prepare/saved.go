package prepare

import (
	"encoding/json"
	"fmt"

	"github.com/topolearn/topolearn/engine/dataset"
)

// FormatVersion returns the earliest version of the model file that has all the steps.
func (p *Pipeline) FormatVersion() int {
	version := 1
	for _, s := range p.steps {
		version = max(version, s.traits().version)
	}
	return version
}

type savedPipeline struct {
	Schema   dataset.Schema      `json:"schema"`
	Settings dataset.Preparation `json:"settings"`
	Steps    []savedStep         `json:"steps"`
}

type savedStep struct {
	Name       string          `json:"name"`
	Parameters json.RawMessage `json:"parameters"`
}

// MarshalJSON writes the pipeline as an ordered list of named steps.
func (p *Pipeline) MarshalJSON() ([]byte, error) {
	saved := savedPipeline{Schema: p.schema, Settings: p.settings, Steps: []savedStep{}}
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
