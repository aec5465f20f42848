//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

// Linux counts a parent's peak memory as its new child's too. So each side is
// started by a fresh, small copy of this program, called with launchWord.
const launchWord = "launch"

// finished is a process that has run.
type finished struct {
	Output             string
	Seconds, Megabytes float64
}

// launch runs a command, and prints how it finished as JSON.
func launch(command []string) (status int) {
	process := exec.Command(command[0], command[1:]...)
	process.Stderr = os.Stderr
	began := time.Now()
	output, err := process.Output()
	seconds := time.Since(began).Seconds()
	if err == nil {
		kilobytes := process.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
		err = json.NewEncoder(os.Stdout).Encode(finished{string(output), seconds, float64(kilobytes) * 1024 / 1e6})
	}
	if err != nil {
		log.Print(err)
		return 1
	}
	return 0
}

// execute runs a command by way of launch.
func (b *bench) execute(command ...any) (f finished, err error) {
	self, err := os.Executable()
	if err != nil {
		return f, err
	}
	process := exec.Command(self, append([]string{launchWord}, words(command)...)...)
	process.Env = b.environment()
	var complaints strings.Builder
	process.Stderr = &complaints
	printed, err := process.Output()
	if err != nil {
		return f, fmt.Errorf("%s: %w\n%s", strings.Join(words(command), " "), err, &complaints)
	}
	err = json.Unmarshal(printed, &f)
	return f, err
}

func (b *bench) environment() []string {
	// OpenBLAS's idle threads would otherwise spin while OpenMP's want the cores.
	environment := append(os.Environ(), "OPENBLAS_THREAD_TIMEOUT=4")
	for _, library := range []string{"OMP", "OPENBLAS", "MKL"} {
		environment = append(environment, fmt.Sprintf("%s_NUM_THREADS=%d", library, b.threads))
	}
	return environment
}

func words(command []any) (all []string) {
	for _, word := range command {
		all = append(all, fmt.Sprint(word))
	}
	return all
}
