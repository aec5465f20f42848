//go:build mpi

package mpi_test

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

const labelled = "rows.npy --labels labels.npy"

// streamedSMNN has more rows than a network ever holds in so little memory.
var streamedSMNN = "smnn --label class --support random:50 --pca 2 --locality 0.1 --scale standard --max-memory 1MB" + strings.Repeat(" rows.csv", 12)

func TestRanksTrainTheModelOfOneProcess(t *testing.T) {
	writeRows(t)
	for call, sizes := range map[string][]int{
		"stm " + labelled + " --grid 6x6":                              {1, 2, 3},
		"stm rows.csv --label class --holdout 0.2 --lattice hex":       {3},
		"som part-*.npy --scale robust --max-memory 100KB":             {2},
		"kmeans rows.csv --label class --units 7 --restarts 2 --pca 3": {3},
		"smnn " + labelled + " --support medoids:50":                   {3},
		streamedSMNN: {2},
	} {
		want := alone(t, call+" --epochs 5")
		for _, ranks := range sizes {
			t.Run(fmt.Sprint(ranks, " ", call), func(t *testing.T) {
				output := startTraining(t, ranks, call+" --epochs 5").succeeds()
				if strings.Contains(output, "a sample of") != (call == streamedSMNN) {
					t.Errorf("want only one network to stream:\n%s", output)
				}
				wantModel(t, "ranks.topo", want)
				if strings.Count(output, "Saved as") != 1 || strings.Count(output, fmt.Sprintf("ranks: %d, on ", ranks)) != 1 {
					t.Errorf("want rank 0 alone to print:\n%s", output)
				}
			})
		}
	}
}

func TestWhatRanksCannotShareIsAWrongCall(t *testing.T) {
	writeRows(t)
	startTraining(t, 2, "lvq "+labelled).fails(2, "LVQ takes the rows in turn")
	startTraining(t, 2, "som -").fails(2, "standard input")
	startTraining(t, 2, "som rows.npy --checkpoint ranks.topo").fails(2, "both the checkpoint and the model")
}

// awaitEpoch returns once the checkpoint holds an epoch more than it did.
func (j *job) awaitEpoch(after int) int {
	j.t.Helper()
	stage := regexp.MustCompile(`epoch (\d+) of`)
	for ; j.ctx.Err() == nil; time.Sleep(time.Millisecond) {
		file, _ := os.ReadFile("run.ckpt")
		if found := stage.FindSubmatch(file); found != nil {
			if epoch, _ := strconv.Atoi(string(found[1])); epoch > after {
				return epoch
			}
		}
	}
	j.fails(0, "a checkpoint")
	return 0
}

func (j *job) signalRank(rank int, signal syscall.Signal) {
	j.t.Helper()
	text, err := os.ReadFile(fmt.Sprint("pid.", rank))
	check(j.t, err)
	pid, err := strconv.Atoi(strings.TrimSpace(string(text)))
	check(j.t, err)
	check(j.t, syscall.Kill(pid, signal))
}

func TestAJobThatIsEndedSaysWhyAndResumes(t *testing.T) {
	writeRows(t)
	const settings = " --labels labels.npy --grid 6x6 --epochs 12000"
	const call = "stm rows.npy" + settings + " --checkpoint run.ckpt --resume run.ckpt"
	want := alone(t, "stm rows.npy"+settings)

	killed := startTraining(t, 2, call)
	epoch := killed.awaitEpoch(0)
	killed.signalRank(1, syscall.SIGKILL)
	began := time.Now()
	// The status depends on whether mpirun or the other rank notices first.
	if err := killed.Wait(); err == nil || killed.ctx.Err() != nil || !regexp.MustCompile(`signal 9|unexpectedly disconnected|reset by peer`).Match(killed.output.Bytes()) {
		t.Fatalf("got %v, want the cause in:\n%s", err, &killed.output)
	}
	t.Logf("a killed rank ended the job in %v", time.Since(began))

	began = time.Now()
	startTraining(t, 3, "stm bad.npy"+settings+" --resume run.ckpt").fails(1, "bad.npy, row 2999")
	t.Logf("a job with a bad cell lasted %v", time.Since(began))
	startTraining(t, 3, "stm bad.csv --label class --resume run.ckpt").fails(1, `bad.csv, line 3002, column 3`)

	asked := startTraining(t, 3, call)
	epoch = asked.awaitEpoch(asked.awaitEpoch(epoch))
	asked.signalRank(2, syscall.SIGTERM)
	asked.fails(1, "rank 2: interrupted")

	cancelled := startTraining(t, 2, call)
	cancelled.awaitEpoch(cancelled.awaitEpoch(epoch))
	check(t, cancelled.Process.Signal(syscall.SIGTERM))
	cancelled.fails(1, "repeat the command with --resume run.ckpt")

	if _, err := os.Stat("ranks.topo"); err == nil {
		t.Error("a job that was ended saved a model")
	}
	startTraining(t, 1, call).fails(0, "resuming after epoch")
	wantModel(t, "ranks.topo", want)
}
