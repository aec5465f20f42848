package main

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/topolearn/topolearn/internal/demodata"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"topolearn": main}) }

// TestScripts runs testdata/script. Each script starts with iris.csv and digits.csv.gz.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script", RequireUniqueNames: true,
		Setup: func(env *testscript.Env) error {
			return errors.Join(
				os.WriteFile(filepath.Join(env.WorkDir, "iris.csv"), demodata.IrisCSV, 0o666),
				os.WriteFile(filepath.Join(env.WorkDir, "digits.csv.gz"), demodata.DigitsCSV, 0o666))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"fails": fails, "between": between, "damage": damage, "fcs": writeFCS},
	})
}

// fails is "fails STATUS ARGS...": topolearn exits with that status and does not panic.
func fails(ts *testscript.TestScript, _ bool, args []string) {
	var exit *exec.ExitError
	if err := ts.Exec("topolearn", args[1:]...); !errors.As(err, &exit) || strconv.Itoa(exit.ExitCode()) != args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
	if log := ts.ReadFile("stderr"); strings.Count("\n"+log, "\ntopolearn: ") != 1 || strings.Contains(log, "goroutine ") {
		ts.Fatalf("want one error message")
	}
}

// between is "between LOW a.b.0 HIGH": that number in the last output's first JSON value lies in the range.
func between(ts *testscript.TestScript, _ bool, args []string) {
	var value any
	ts.Check(json.NewDecoder(strings.NewReader(ts.ReadFile("stdout"))).Decode(&value))
	for _, key := range strings.Split(args[1], ".") {
		switch parent := value.(type) {
		case map[string]any:
			value = parent[key]
		case []any:
			index, err := strconv.Atoi(key)
			ts.Check(err)
			value = parent[index]
		}
	}
	low, err := strconv.ParseFloat(args[0], 64)
	ts.Check(err)
	high, err := strconv.ParseFloat(args[2], 64)
	ts.Check(err)
	if number, ok := value.(float64); !ok || !(number >= low && number <= high) {
		ts.Fatalf("%s is %v, want %g to %g", args[1], value, low, high)
	}
}

// damage is "damage FILE CUT ALTERED": it writes one copy without the last byte, and one with that byte changed.
func damage(ts *testscript.TestScript, _ bool, args []string) {
	file := []byte(ts.ReadFile(args[0]))
	file[len(file)-1] ^= 1
	ts.Check(errors.Join(os.WriteFile(ts.MkAbs(args[1]), file[:len(file)-1], 0o666), os.WriteFile(ts.MkAbs(args[2]), file, 0o666)))
}
