package enginetest

import (
	"context"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"syscall"
	"time"
)

// MPIJob returns the command that runs a program on so many ranks. transport is
// Open MPI's name for it: tcp, or sm for shared memory.
func MPIJob(ctx context.Context, transport string, ranks int, program ...string) *exec.Cmd {
	job := exec.CommandContext(ctx, "mpirun", slices.Concat([]string{
		"-n", strconv.Itoa(ranks), "--host", "localhost:" + strconv.Itoa(runtime.NumCPU()), "--oversubscribe", "--bind-to", "none", "--allow-run-as-root",
		"--mca", "pml", "ob1", "--mca", "btl", "self," + transport, "--mca", "btl_tcp_if_include", "lo",
	}, program)...)
	// Given the chance, mpirun ends its ranks.
	job.Cancel, job.WaitDelay = func() error { return job.Process.Signal(syscall.SIGTERM) }, 5*time.Second
	return job
}
