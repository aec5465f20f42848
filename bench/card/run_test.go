//go:build gpu && cgo

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// standIn takes the place of each of the kit's programs. It prints its call, and
// fails if that holds the words in FAIL.
const standIn = `test "$*" != describe || { echo "$CARD"; exit; }
echo "ptx=$CUDA_FORCE_PTX_JIT $*"
case "$*" in *"${FAIL:-nothing}"*) exit 3 ;; esac`

// runKit runs the script as on a real card, which takes branches that the
// emulator does not. It returns the exit status and all the logs.
func runKit(t *testing.T, environment ...string) (int, string) {
	t.Helper()
	kit := t.TempDir()
	for _, name := range []string{"tests", "card", "topolearn", "compute-sanitizer", "python3", "nvidia-smi"} {
		writeScript(t, filepath.Join(kit, name), standIn)
	}
	const steps = `cp run "$1" && cd "$1" && tar -czf programs.tar.gz tests card topolearn && PATH=$1:$PATH ./run --logs 'my logs' >/dev/null
status=$?; cat 'my logs'/*; exit $status`
	script := exec.CommandContext(t.Context(), "sh", "-c", steps, "sh", kit)
	script.Env = append(append(os.Environ(), "PYTHON=", "CARD=A card, compute capability 9.0"), environment...)
	logs, err := script.CombinedOutput()
	if script.ProcessState == nil {
		t.Fatal(err)
	}
	return script.ProcessState.ExitCode(), string(logs)
}

func TestTheScriptsVerdict(t *testing.T) {
	for setting, c := range map[string]struct {
		status int
		words  []string
	}{
		"FAIL=":          {0, []string{"Verdict: passed\n", "ptx=1 -test.run", "--tool initcheck", "-test.v"}},
		"FAIL=racecheck": {1, []string{"Verdict: FAILED in racecheck;", "epochs: passed"}},
		"FAIL=pytorch":   {1, []string{"Verdict: FAILED in pytorch;", "epochs: passed"}},
		"FAIL=find_spec": {0, []string{"Verdict: passed, but for what did not run: pytorch\n"}},
		// There is no PTX for Turing.
		"CARD=A card, compute capability 7.5": {0, []string{"Verdict: passed\n", "ptx: does not apply"}},
	} {
		status, logs := runKit(t, setting)
		for _, words := range c.words {
			if status != c.status || !strings.Contains(logs, words) {
				t.Errorf("%s: got exit %d, want %d and %q in:\n%s", setting, status, c.status, words, logs)
			}
		}
	}
}
