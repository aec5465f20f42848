package main

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"github.com/spf13/pflag"

	"github.com/topolearn/topolearn/engine/model"
)

// longRunFlags are what train and update share for a long run: checkpoints, and ranks.
type longRunFlags struct {
	// checkpoint and resume point into the engine's settings.
	checkpoint, resume *string
	onRanks            bool
}

func (f *longRunFlags) register(flags *pflag.FlagSet) {
	flags.StringVar(f.checkpoint, "checkpoint", "", "a `file` to save training in as it goes, and when it is interrupted")
	flags.StringVar(f.resume, "resume", "", "a checkpoint `file` to go on from, and to keep saving in; give the same inputs and settings")
	flags.BoolVar(&f.onRanks, "mpi", false, "share the rows among the ranks that mpirun started")
}

// keptCheckpoint is the file that training saves in as it goes, if any.
func (f *longRunFlags) keptCheckpoint() string { return cmp.Or(*f.checkpoint, *f.resume) }

// checkOutputs refuses a model or a checkpoint that could not be written, or that would cost another file.
func (f *longRunFlags) checkOutputs(ctx context.Context, output string, inputs []string) error {
	checkpoint, resume := *f.checkpoint, *f.resume
	for _, path := range []string{checkpoint, resume} {
		if path != "" && samePlace(path, output) {
			return wrongCallf("%s is both the checkpoint and the model: give each its own name", output)
		}
	}
	if err := checkModelOutput(output, inputs...); err != nil {
		return err
	}
	if kept := f.keptCheckpoint(); isInput(kept, inputs) {
		return wrongCallf("%s is both an input and the checkpoint: give the checkpoint another name", kept)
	}
	if _, err := os.Stat(resume); err != nil && resume != "" && resume != checkpoint {
		return fmt.Errorf("there is no checkpoint %s: give it to --checkpoint as well, to start afresh when there is none", resume)
	}
	return model.CheckCheckpoint(ctx, checkpoint, resume)
}
