package main

import (
	"slices"

	"github.com/topolearn/topolearn/engine"
	"github.com/topolearn/topolearn/engine/mpi"
)

// joinJob makes this process a rank of an MPI job, with a card of its own if
// the machine has any and the user named none.
func (a *app) joinJob() (err error) {
	if a.job, err = mpi.Start(); err != nil {
		return err
	}
	a.quiet = a.job.Rank() > 0
	if rank, size := a.job.Local(); size > 1 && (a.deviceName == "auto" || a.deviceName == "cuda") {
		// The first device is the CPU.
		if cards := slices.DeleteFunc(engine.Devices()[1:], func(d engine.Device) bool { return !d.Usable }); len(cards) > 0 {
			a.deviceName = cards[rank%len(cards)].Name
		}
	}
	if a.job.Size() == 1 {
		a.notice("warning: the job has one rank: start the program with mpirun -n N")
	} else {
		a.noticef("ranks: %d", a.job.Size())
	}
	return nil
}
