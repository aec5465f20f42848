package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/mpi"
	"github.com/topolearn/topolearn/internal/collective"
)

// joinJob makes this process a rank of an MPI job. If it comes to need a card and
// the user named none, the ranks of a machine take its cards in turn.
func (a *app) joinJob() (err error) {
	if a.job, err = mpi.Start(); err != nil {
		return err
	}
	a.quiet = a.job.Rank() > 0
	placeOnMachine, _ := a.job.Local()
	a.deviceOptions.FirstCard = uint(placeOnMachine)
	a.deviceOptions.Failure = a.reportCardFailure
	return nil
}

// reportCardFailure speaks even on a quiet rank, as no other knows of its card.
func (a *app) reportCardFailure(text string) {
	a.log.line(fmt.Sprintf("rank %d: %s", a.job.Rank(), text))
}

// checkRanks refuses what several ranks cannot share.
func (t *training) checkRanks(paths []string) error {
	switch need := t.wholeRowsFor(); {
	case t.job == nil || t.job.Size() == 1:
	case need.oneProcess:
		return wrongCallf("%s takes the rows in turn, so ranks cannot share it: leave out --mpi, or %s", need.setting, need.mend)
	case slices.Contains(paths, "-"):
		return wrongCallf("only one rank could read standard input: give --mpi a file")
	}
	return nil
}

// describeJob names each rank's device, if there is a job.
func (t *training) describeJob(ctx context.Context, awaitDevice func() (backend.Backend, error)) error {
	if t.job == nil {
		return nil
	}
	device, err := awaitDevice()
	if err != nil {
		return err
	}
	devices, err := collective.Gather(ctx, t.job, device.Name())
	if err != nil {
		return err
	}
	t.noticef("ranks: %d, on %s", len(devices), abridged(devices))
	if len(devices) == 1 {
		t.notice("warning: the job has one rank: start the program with mpirun -n N")
	}
	// mpirun shows nothing that its ranks print once it has been interrupted.
	if checkpoint := cmp.Or(*t.checkpoint, *t.resume); checkpoint != "" {
		t.noticef("if the job is ended, repeat the command with --resume %s", checkpoint)
	}
	return nil
}
