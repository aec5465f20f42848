package main

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"github.com/topolearn/topolearn/engine/model"
)

func (m *mapTrainer) inputFiles() []string { return []string{m.startFile, m.anchorsFile} }

func (s *smnnTrainer) inputFiles() []string { return []string{s.supportFile} }

// keptCheckpoint is the file that training saves in as it goes, if any.
func (t *training) keptCheckpoint() string { return cmp.Or(*t.checkpoint, *t.resume) }

// checkOutputs refuses a model or a checkpoint that could not be written, or
// that would cost another file.
func (t *training) checkOutputs(ctx context.Context, paths []string) error {
	for _, path := range []string{*t.checkpoint, *t.resume} {
		if path != "" && samePlace(path, t.output) {
			return wrongCallf("%s is both the checkpoint and the model: give each its own name", t.output)
		}
	}
	inputs := append(t.data.inputs(paths), t.inputFiles()...)
	if err := checkModelOutput(t.output, inputs...); err != nil {
		return err
	}
	if isInput(t.keptCheckpoint(), inputs) {
		return wrongCallf("%s is both an input and the checkpoint: give the checkpoint another name", t.keptCheckpoint())
	}
	if _, err := os.Stat(*t.resume); err != nil && *t.resume != "" && *t.resume != *t.checkpoint {
		return fmt.Errorf("there is no checkpoint %s: give it to --checkpoint as well, to start afresh when there is none", *t.resume)
	}
	return model.CheckCheckpoint(ctx, *t.checkpoint, *t.resume)
}
