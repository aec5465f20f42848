package mpi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync/atomic"
	"time"
)

const (
	// patience is how long a rank that has failed waits for the others to hear of it.
	patience = 2 * time.Second
	// alertness is how long a rank waits without sleeping, since a sleep takes a millisecond or more.
	alertness = 20 * time.Millisecond
	// grace is how long an interrupted call still waits for the others, which most
	// often had the same signal. mpirun kills its ranks a quarter of a second after it.
	grace = 100 * time.Millisecond
)

// library is the few calls that are made of MPI.
type library interface {
	place() place
	// beginRoll asks each rank what it has come for; pollRoll is nil until all have answered.
	beginRoll(own answer)
	pollRoll() []answer
	gather(own []byte, answers []answer) [][]byte
	sum(own, blocks []int64)
	finalise()
	abort()
}

// place is a process's number in the job, and among those on its machine.
type place struct{ rank, size, localRank, localSize int }

// answer is what a rank has come for, and the length of what it brings.
type answer struct{ purpose, length int64 }

const (
	gathering = iota
	summing
	finishing
	failing
)

// Job implements dataset.Ranks. It serves one goroutine at a time.
type Job struct {
	library
	// ended is the failure that all ranks have heard of.
	ended error
	// stranded says that this rank stopped waiting, so the others may wait for it.
	stranded bool
}

var started atomic.Bool

// Start joins the job that mpirun or srun began, or else makes a job of one
// rank. A process can do so once.
func Start() (*Job, error) {
	if started.Swap(true) {
		return nil, errors.New("MPI has been started once, and cannot be again")
	}
	l, err := openLibrary()
	if err != nil {
		return nil, err
	}
	return &Job{library: l}, nil
}

// Rank returns this process's number, from 0.
func (j *Job) Rank() int { return j.place().rank }

// Size returns the number of ranks.
func (j *Job) Size() int { return j.place().size }

// Local returns this process's number among those on its machine, and how many they are.
func (j *Job) Local() (rank, size int) { return j.place().localRank, j.place().localSize }

// Gather implements dataset.Ranks.
func (j *Job) Gather(ctx context.Context, own []byte) ([][]byte, error) {
	answers, err := j.meet(ctx, answer{gathering, int64(len(own))}, nil)
	if err != nil {
		return nil, err
	}
	total := int64(0)
	for _, a := range answers {
		total += a.length
	}
	if total >= math.MaxInt32 {
		return nil, fmt.Errorf("the ranks have %d bytes to exchange at once, and MPI's limit is 2 GiB: use a smaller model or fewer columns", total)
	}
	return j.gather(own, answers), nil
}

// Sum implements dataset.Ranks.
func (j *Job) Sum(ctx context.Context, own, blocks []int64) error {
	if len(blocks) != len(own)*j.Size() || len(blocks) > math.MaxInt32 {
		return fmt.Errorf("cannot sum %d values in %d blocks of %d: MPI's limit is 2^31 in all", len(blocks), j.Size(), len(own))
	}
	_, err := j.meet(ctx, answer{summing, int64(len(own))}, nil)
	if err == nil && len(own) > 0 {
		j.sum(own, blocks)
	}
	return err
}

// Finish leaves the job, and returns the error that ended it on any rank. report
// is given that error on rank 0 alone. But if the others have not heard of cause
// within two seconds, report is given it here, and MPI ends every process.
func (j *Job) Finish(cause error, report func(error)) error {
	ctx := context.Background()
	own := answer{purpose: finishing}
	message := []byte(nil)
	if cause != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, patience)
		defer cancel()
		message = []byte(cause.Error())
		own = answer{failing, int64(len(message))}
	}
	heard := j.ended != nil
	_, err := j.meet(ctx, own, message)
	if j.stranded {
		if cause != nil && j.Rank() > 0 {
			// Rank 0 may be saving a checkpoint.
			<-ctx.Done()
		}
		report(onRank(j.Rank(), cmp.Or(cause, err)))
		j.abort()
	}
	if cause != nil && (heard || j.Rank() == 0) {
		// It may say more than the others heard, and keeps its type.
		err = cause
	}
	if err != nil && j.Rank() == 0 {
		report(err)
	}
	j.finalise()
	return err
}

// meet opens every call. No data moves until all the ranks have come for the
// same thing, so one that fails between calls can take its place in the next.
func (j *Job) meet(ctx context.Context, own answer, failure []byte) ([]answer, error) {
	if j.stranded {
		return nil, context.Canceled
	}
	if err := cmp.Or(j.ended, ctx.Err()); err != nil {
		return nil, err
	}
	answers, err := j.callRoll(ctx, own)
	j.stranded = err != nil
	if j.stranded {
		return nil, err
	}
	if rank := slices.IndexFunc(answers, func(a answer) bool { return a.purpose == failing }); rank >= 0 {
		for other := range answers {
			if answers[other].purpose != failing {
				answers[other].length = 0
			}
		}
		j.ended = onRank(rank, errors.New(string(j.gather(failure, answers)[rank])))
	} else if slices.ContainsFunc(answers, func(a answer) bool { return a.purpose != own.purpose || a.purpose == summing && a != own }) {
		j.ended = errors.New("the ranks are out of step: give each the same program, command and files")
	}
	return answers, j.ended
}

// callRoll sleeps in a long wait, leaving the cores to ranks that are behind.
func (j *Job) callRoll(ctx context.Context, own answer) ([]answer, error) {
	began := time.Now()
	lastWanted := began
	for j.beginRoll(own); ; {
		if answers := j.pollRoll(); answers != nil {
			return answers, nil
		}
		if ctx.Err() == nil {
			lastWanted = time.Now()
		} else if time.Since(lastWanted) > grace {
			return nil, ctx.Err()
		}
		if time.Since(began) > alertness {
			time.Sleep(time.Millisecond)
		}
	}
}

func onRank(rank int, err error) error {
	if rank == 0 {
		return err
	}
	return fmt.Errorf("rank %d: %w", rank, err)
}
