package checkpoint

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/topolearn/topolearn/internal/collective"
	"github.com/topolearn/topolearn/internal/fileout"
	"github.com/topolearn/topolearn/internal/modelfile"
	"github.com/topolearn/topolearn/internal/option"
)

var errUnreadable = errors.New("it is damaged or is not a checkpoint: give the file that " + option.Checkpoint + " wrote")

// Check refuses a file to resume that is no checkpoint, and a path that cannot
// be written or holds anything but a checkpoint. It is quick, so call it before
// any long work. The paths are those of [Options], and may both be empty. Every
// rank must call it, and gets the first one's answer.
func Check(ctx context.Context, ranks collective.Ranks, path, resume string) error {
	if path == "" && resume == "" {
		return nil
	}
	return onFirstRank(ctx, ranks, func() error {
		if resume != "" && !startsAfresh(path, resume) {
			if err := checkResumable(resume); err != nil {
				return fmt.Errorf("cannot resume %s: %w", resume, err)
			}
		}
		return checkReplaceable(cmp.Or(path, resume))
	})
}

// startsAfresh reports whether one file is given for both jobs, and holds nothing yet.
func startsAfresh(path, resume string) bool { return path == resume && holdsNothing(path) }

// holdsNothing is true of an empty file too, such as mktemp makes.
func holdsNothing(path string) bool {
	file, err := os.Stat(path)
	if err != nil {
		return errors.Is(err, fs.ErrNotExist)
	}
	return path == os.DevNull || file.Mode().IsRegular() && file.Size() == 0
}

func checkResumable(path string) error {
	kind, err := modelfile.KindOf(path)
	switch {
	case errors.Is(err, modelfile.ErrNotModel):
		return errUnreadable
	case err == nil && kind != modelfile.CheckpointKind:
		return errors.New("it is a finished model: give the file that " + option.Checkpoint + " wrote")
	}
	return err
}

func checkReplaceable(path string) error {
	if err := fileout.Check(path); err != nil || holdsNothing(path) {
		return err
	}
	kind, err := modelfile.KindOf(path)
	switch {
	case errors.Is(err, modelfile.ErrNotModel):
		return fmt.Errorf("%s is not a checkpoint, so it is not replaced: give "+option.Checkpoint+" another name", path)
	case err == nil && kind != modelfile.CheckpointKind:
		return fmt.Errorf("%s is a finished model, so it is not replaced: give "+option.Checkpoint+" another name", path)
	}
	return err
}

// onFirstRank gives every rank the error of work that only the first does, so
// that none is left waiting for it.
func onFirstRank(ctx context.Context, ranks collective.Ranks, work func() error) error {
	var failure error
	message := ""
	if collective.IsFirst(ranks) {
		failure = work()
	}
	if failure != nil {
		message = failure.Error()
	}
	messages, err := collective.Gather(ctx, ranks, message)
	err = cmp.Or(failure, err)
	if err == nil && messages[0] != "" {
		return errors.New(messages[0])
	}
	return err
}
