package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// onTerminal returns what a command shows on a pseudo-terminal of its own.
func onTerminal(t *testing.T, args ...string) string {
	r := longRun{T: t}
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Skip(err)
	}
	defer func() { _ = screen.Close() }()
	r.check(unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(screen.Fd()), unix.TIOCGPTN)
	r.check(err)
	terminal, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	r.check(err)
	process := exec.CommandContext(t.Context(), "topolearn", args...)
	process.Stdout = terminal
	r.check(process.Start())
	r.check(terminal.Close())
	// The read fails once the command has closed its end.
	shown, _ := io.ReadAll(screen)
	r.check(process.Wait())
	return strings.ReplaceAll(string(shown), "\r\n", "\n")
}

func TestRowsAreHarmlessOnATerminalAndExactInAPipe(t *testing.T) {
	writeSteeringRows(t)
	onTerminal(t, "train", "kmeans", "rows.csv", "--label", "class", "--id", "name", "--header", "yes", "-o", "m.topo")
	for format, lines := range map[string]int{"--json=false": 5, "--json": 4} {
		shown := onTerminal(t, "predict", "m.topo", "rows.csv", format)
		if controls.MatchString(shown) || strings.Count(shown, "\n") != lines {
			t.Errorf("%s showed %q", format, shown)
		}
	}
	piped, err := exec.CommandContext(t.Context(), "topolearn", "predict", "m.topo", "rows.csv").Output()
	if err != nil || !strings.Contains(string(piped), "p"+steering) {
		t.Errorf("got %q, %v", piped, err)
	}
}
