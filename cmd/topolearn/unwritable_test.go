//go:build unix

package main

import (
	"os"
	"strings"
	"testing"
)

// lockedFolder returns a folder in which no file can be made.
func lockedFolder(t *testing.T) string {
	if os.Geteuid() != 0 {
		folder := t.TempDir()
		if err := os.Chmod(folder, 0o500); err != nil {
			t.Fatal(err)
		}
		return folder
	}
	if _, err := os.Stat("/proc/self"); err != nil {
		t.Skip("root may write in any folder here")
	}
	return "/proc"
}

// The inputs are absent, so a command that tried to read one would say that instead.
func TestAFolderThatCannotBeWrittenIsFoundBeforeAnyInputIsRead(t *testing.T) {
	w, locked := newWorkspace(t), lockedFolder(t)
	w.check(os.Symlink(locked, w.path("locked")))
	for _, call := range []string{
		"train som absent.csv -o locked/m.topo",
		"train smnn absent.csv -o locked/m.topo",
		"train som absent.csv --checkpoint locked/run.ckpt -o new.topo",
		"segment absent.topo --segments 2 -o locked/m.topo",
		"predict absent.topo absent.csv -o locked/out.csv",
		"profile absent.topo absent.csv -o locked/out.csv",
		"explain absent.topo absent.csv --row 0 -o locked/out.png",
		"generate absent.topo --samples 2 -o locked/out.csv",
		"export absent.topo units -o locked/out.csv",
		"plot absent.topo -o locked/out.png",
		"report absent.topo -o locked/out.html",
		"demo -o locked",
	} {
		process := w.shell("topolearn " + call)
		_ = process.Run()
		if process.ProcessState.ExitCode() != 1 || !strings.Contains(said(process), "no file can be made in the folder locked") {
			t.Errorf("%s: %v: %s", call, process.ProcessState, said(process))
		}
	}
	process := w.shell("cd locked && topolearn export " + w.path("m.topo") + " units -o -")
	if err := process.Run(); err != nil {
		t.Errorf("standard output needs no folder, but got %v: %s", err, said(process))
	}
}
