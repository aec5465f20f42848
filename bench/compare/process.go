//go:build linux

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
)

// Linux counts a parent's peak memory as its new child's too. So each side is
// started by a fresh, small copy of this program, called with launchWord.
const launchWord = "launch"

// report is what a side prints, with what its launcher adds.
type report struct {
	Seconds   float64 `json:"fit_seconds"`
	Epochs    int     `json:"epochs"`
	Version   string  `json:"version"`
	Megabytes float64 `json:"peak_megabytes"`
}

func launch(command []string) (status int) {
	process := exec.Command(command[0], command[1:]...)
	process.Stdout, process.Stderr = os.Stdout, os.Stderr
	if err := process.Run(); err != nil {
		log.Print(err)
		return 1
	}
	fmt.Printf(`{"peak_megabytes": %g}`, 1024*float64(process.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)/1e6)
	return 0
}

// execute runs a command with extra environment variables, and reads its JSON.
func (b *bench) execute(environment []string, command ...any) (r report, err error) {
	self, err := os.Executable()
	if err != nil {
		return r, err
	}
	process := exec.Command(self, launchWord)
	for _, word := range command {
		process.Args = append(process.Args, fmt.Sprint(word))
	}
	process.Env = append(os.Environ(), environment...)
	for _, library := range []string{"OMP", "OPENBLAS", "MKL"} {
		process.Env = append(process.Env, fmt.Sprintf("%s_NUM_THREADS=%d", library, b.threads))
	}
	var complaints bytes.Buffer
	process.Stderr = &complaints
	output, err := process.Output()
	for decoder := json.NewDecoder(bytes.NewReader(output)); err == nil && decoder.More(); {
		err = decoder.Decode(&r)
	}
	if err != nil {
		return r, fmt.Errorf("%s: %w\n%s", strings.Join(process.Args[2:], " "), err, &complaints)
	}
	return r, nil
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
