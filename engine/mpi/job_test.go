//go:build mpi

package mpi_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/topolearn/topolearn/engine/mpi"
	"github.com/topolearn/topolearn/internal/collective"
)

// plays are what this program does when it is started as a rank.
var plays = map[string]func(context.Context, *mpi.Job) error{
	"exchange": func(ctx context.Context, job *mpi.Job) error {
		rank := int64(job.Rank())
		messages, err := job.Gather(ctx, []byte("ab")[:rank])
		if got := fmt.Sprintf("%q", messages); err != nil || got != `["" "a" "ab"]` {
			return fmt.Errorf("gathered %s: %w", got, err)
		}
		own := make([]int64, 2)
		err = job.Sum(ctx, own, []int64{0, rank << 60, 1, rank << 60, 2, rank << 60})
		if local, size := job.Local(); err != nil || !slices.Equal(own, []int64{3 * rank, 3 << 60}) || local != job.Rank() || size != 3 {
			return fmt.Errorf("summed %v as %d of %d: %w", own, local, size, err)
		}
		if _, err := mpi.Start(); err == nil {
			return errors.New("started twice")
		}
		return nil
	},
	"join more than one call can carry": func(ctx context.Context, job *mpi.Job) error {
		const each = 1<<27 + 1000
		own := make([]int64, each)
		for i := 0; i < each; i += 999 {
			own[i] = int64(job.Rank()*each + i)
		}
		all, err := collective.ConcatNumbers(ctx, job, own)
		for i := 0; i < each && err == nil; i += 999 {
			if all[i] != int64(i) || all[each+i] != int64(each+i) {
				return fmt.Errorf("number %d of the ranks is %d and %d", i, all[i], all[each+i])
			}
		}
		return err
	},
	"fail while the others wait": failLast(func(ctx context.Context, job *mpi.Job) error {
		return job.Sum(ctx, make([]int64, 1), make([]int64, 3))
	}),
	"fail after the others end":  failLast(func(context.Context, *mpi.Job) error { return nil }),
	"fail while the others work": failLast(func(context.Context, *mpi.Job) error { time.Sleep(time.Hour); return nil }),
	"fall out of step": func(ctx context.Context, job *mpi.Job) error {
		return job.Sum(ctx, make([]int64, job.Rank()), make([]int64, 3*job.Rank()))
	},
}

func failLast(others func(context.Context, *mpi.Job) error) func(context.Context, *mpi.Job) error {
	return func(ctx context.Context, job *mpi.Job) error {
		if job.Rank() == job.Size()-1 {
			return errors.New("the planted fault")
		}
		return others(ctx, job)
	}
}

func TestMain(m *testing.M) {
	switch name := os.Args[len(os.Args)-1]; {
	case name == "example":
		Example()
	case plays[name] != nil:
		job, err := mpi.Start()
		if err != nil {
			log.Fatal(err)
		}
		if job.Finish(plays[name](context.Background(), job), func(err error) { log.Print(err) }) != nil {
			os.Exit(1)
		}
	default:
		m.Run()
	}
}

func TestRanksGatherAndSum(t *testing.T) {
	start(t, 3, os.Args[0], "exchange").succeeds()
}

func TestOneRanksErrorEndsAllAndIsReportedOnce(t *testing.T) {
	for play, want := range map[string]string{
		"fail while the others wait": "rank 2: the planted fault",
		"fail after the others end":  "rank 2: the planted fault",
		"fail while the others work": "rank 2: the planted fault",
		"fall out of step":           "out of step",
	} {
		t.Run(play, func(t *testing.T) {
			if output := start(t, 3, os.Args[0], play).fails(1, want); strings.Count(output, want) != 1 {
				t.Errorf("want one report in:\n%s", output)
			}
		})
	}
}

func TestTheExampleTrainsTheProgramsMap(t *testing.T) {
	writeRows(t)
	start(t, 2, os.Args[0], "example").succeeds()
	wantModel(t, "map.topo", alone(t, "som part-*.npy --grid 4x4"))
}
