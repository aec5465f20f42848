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

// checkTrainingOutputs refuses a model or a checkpoint that could not be written, or
// that would cost another file.
func checkTrainingOutputs(ctx context.Context, output, checkpoint, resume string, inputs []string) error {
	for _, path := range []string{checkpoint, resume} {
		if path != "" && samePlace(path, output) {
			return wrongCallf("%s is both the checkpoint and the model: give each its own name", output)
		}
	}
	if err := checkModelOutput(output, inputs...); err != nil {
		return err
	}
	if kept := cmp.Or(checkpoint, resume); isInput(kept, inputs) {
		return wrongCallf("%s is both an input and the checkpoint: give the checkpoint another name", kept)
	}
	if _, err := os.Stat(resume); err != nil && resume != "" && resume != checkpoint {
		return fmt.Errorf("there is no checkpoint %s: give it to --checkpoint as well, to start afresh when there is none", resume)
	}
	return model.CheckCheckpoint(ctx, checkpoint, resume)
}
