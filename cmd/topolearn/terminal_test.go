package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// steering holds an escape sequence, a bell, the one-character CSI, a backspace and an override of direction.
const steering = "\x1b[2J\a\u009b\b\u202e"

var controls = regexp.MustCompile("[\x00-\x09\x0b-\x1f\x7f-\u009f\u202e]")

// writeSteeringRows moves to a new folder, and writes a table with control characters in each kind of text.
func writeSteeringRows(t *testing.T) {
	t.Chdir(t.TempDir())
	table := "name,\"x@\nforged\",y,class\n" + "p@,0,1,a@\nq@,1,0,a@\nr@,9,8,b@\ns@,8,9,b@\n"
	if err := os.WriteFile("rows.csv", []byte(strings.ReplaceAll(table, "@", steering)), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestUsersTextCannotSteerTheTerminal(t *testing.T) {
	writeSteeringRows(t)
	for _, call := range []string{
		"train smnn rows.csv --label class --id name --header yes -o m.topo",
		"info m.topo",
		"eval m.topo rows.csv",
		"explain m.topo rows.csv --row 0",
		"info absent" + steering + ".topo",
		"info m.topo --" + steering,
	} {
		// Some of these calls fail, and should.
		output, _ := exec.CommandContext(t.Context(), "topolearn", strings.Fields(call)...).CombinedOutput()
		if text := string(output); controls.MatchString(text) || strings.Contains(text, "\nforged") || !strings.Contains(text, "\ufffd[2J") {
			t.Errorf("%q printed %q", call, text)
		}
	}
}

func TestBytesThatAreNotTextAreReplaced(t *testing.T) {
	if got, want := harmlessLine("a\x9b\xffé\u200fש\tb"), "a\ufffd\ufffdé\u200fש b"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
