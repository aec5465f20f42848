package main

import (
	"os"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/topolearn/topolearn/internal/fcstest"
)

// writeFCS is "fcs FILE VALUES [SPILLOVER]". The channels are Time, FL1 (CD4) and FL2 (CD8).
func writeFCS(ts *testscript.TestScript, _ bool, args []string) {
	values, ok := parseNumbers(strings.ReplaceAll(args[1], ";", ","), ",")
	if !ok {
		ts.Fatalf("%q is not a list of numbers", args[1])
	}
	file := fcstest.File{
		Channels: []fcstest.Channel{{Detector: "Time"}, {Detector: "FL1", Marker: "CD4"}, {Detector: "FL2", Marker: "CD8"}},
		Values:   values,
		Keywords: map[string]string{"$SPILLOVER": strings.Join(args[2:], "")},
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), file.Bytes(), 0o666))
}
