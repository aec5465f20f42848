//go:build linux

package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// Linux counts a parent's peak memory as its new child's too. So each side is
// started by a fresh, small copy of this program, called with launchWord.
const launchWord = "launch"

// launch prints a command's peak kilobytes on a line, and then its output.
func launch(command []string) (status int) {
	process := exec.Command(command[0], command[1:]...)
	process.Stderr = os.Stderr
	output, err := process.Output()
	if err != nil {
		log.Print(err)
		return 1
	}
	fmt.Printf("%d\n%s", process.ProcessState.SysUsage().(*syscall.Rusage).Maxrss, output)
	return 0
}

// execute runs a command with extra environment variables.
func (b *bench) execute(environment []string, command ...any) (output string, peakMegabytes float64, err error) {
	self, err := os.Executable()
	if err != nil {
		return "", 0, err
	}
	process := exec.Command(self, launchWord)
	for _, word := range command {
		process.Args = append(process.Args, fmt.Sprint(word))
	}
	process.Env = append(os.Environ(), environment...)
	for _, library := range []string{"OMP", "OPENBLAS", "MKL"} {
		process.Env = append(process.Env, fmt.Sprintf("%s_NUM_THREADS=%d", library, b.threads))
	}
	var printed, complaints strings.Builder
	process.Stdout, process.Stderr = &printed, &complaints
	if err := process.Run(); err != nil {
		return "", 0, fmt.Errorf("%s: %w\n%s", strings.Join(process.Args[2:], " "), err, &complaints)
	}
	peak, output, _ := strings.Cut(printed.String(), "\n")
	kilobytes, err := strconv.ParseFloat(peak, 64)
	return output, kilobytes * 1024 / 1e6, err
}

// blas is a way to give Python a library for matrix products.
type blas struct {
	name        string
	environment []string
}

// blasChoices returns Python's own, and MKL too where conda has put it beside that.
func (b *bench) blasChoices() []blas {
	// OpenBLAS's idle threads would otherwise spin while OpenMP's want the cores.
	own := []string{"OPENBLAS_THREAD_TIMEOUT=4"}
	python, _ := exec.LookPath(b.python) // If it is missing, its first run says so.
	libraries := filepath.Join(filepath.Dir(python), "..", "lib")
	linked, _ := filepath.EvalSymlinks(filepath.Join(libraries, "libblas.so.3"))
	mkl, _ := filepath.Glob(filepath.Join(libraries, "libmkl_rt.so*"))
	if len(mkl) == 0 || !strings.Contains(linked, "openblas") {
		return []blas{{"default BLAS", own}}
	}
	return []blas{{"OpenBLAS", own}, {"MKL", append(own, "LD_PRELOAD="+mkl[0], "MKL_THREADING_LAYER=GNU")}}
}
