//go:build gpu && cgo

package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/gpu"
)

// writeScript makes a program of some lines of shell.
func writeScript(t *testing.T, path, lines string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte("#!/bin/sh\n"+lines+"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAFailureOfPyTorchIsAnErrorAndKeepsOurTimes(t *testing.T) {
	if _, err := gpu.Cards(); err != nil && os.Getenv("TOPOLEARN_REQUIRE_GPU") != "1" {
		t.Skip(err)
	}
	ourTime := regexp.MustCompile(`\| \d+\.\d\d \| FAILED \|`)
	for name, python := range map[string]string{"a crash": "exit 1", "another model": `echo '{"seconds": {}, "floor": 1}'`} {
		var out strings.Builder
		p := peer{python: writeScript(t, filepath.Join(t.TempDir(), "python"), python)}
		err := p.compare(t.Context(), &out, workloads(true)[1:])
		if err == nil || len(ourTime.FindAllString(out.String(), -1)) != 2 {
			t.Errorf("%s: got %v, want an error, and our time in both rows of:\n%s", name, err, &out)
		}
	}
}

func TestAJobFailsOnAnotherModelOrOnTroubleWithTheCard(t *testing.T) {
	// The last argument of a call is the file to write.
	const prologue = `for output; do :; done; echo '{"device": "cpu"}'; `
	for want, program := range map[string]string{
		"":                                 `echo same > "$output"`,
		"cuda:0: the result differs":       `echo "$output" > "$output"`,
		"cuda:0: screen failed self-check": `echo same > "$output"; test "$output" = cpu.topo || echo screen failed self-check >&2`,
		"auto: warning: cuda:0 failed":     `echo same > "$output"; test "$output" != auto.topo || echo warning: cuda:0 failed >&2`,
	} {
		var out strings.Builder
		err := timeJobs(t.Context(), &out, writeScript(t, filepath.Join(t.TempDir(), "topolearn"), prologue+program), jobs(true)[:1])
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestNetworksAgreeOnlyWithinTheirBound(t *testing.T) {
	for got, want := range map[string]bool{
		"w\n1.0000000001\n": true, "w\n1.00001\n": false, "w\nNaN\n": false, "w\n": false, "v\n1\n": false,
	} {
		if (job{call: "train smnn"}).agree([]byte(got), []byte("w\n1\n")) != want {
			t.Errorf("%q: want agreement %t", got, want)
		}
	}
}
