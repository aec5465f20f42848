//go:build gpu && cgo

package gpu_test

import (
	"bytes"
	"encoding/binary"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// TestCommandLine runs the program that `make build-cuda` wrote.
func TestCommandLine(t *testing.T) {
	needCard(t)
	path, err := filepath.Abs("../bin/topolearn")
	must(t, err)
	p := program{path: path, folder: t.TempDir()}
	p.writeData(t)
	t.Run("maps are the CPU's byte for byte", p.checkMaps)
	t.Run("streamed and shared maps are too", p.checkStreamedAndShared)
	t.Run("so is the rest of the family", p.checkFamily)
	t.Run("networks train on the card", p.checkNetwork)
	t.Run("no driver", p.checkWithoutDriver)
	t.Run("troubled cards", p.checkTroubledCards)
	t.Run("a failed self-check warns", p.checkWarning)
	t.Run("small work leaves the driver alone", p.checkDriverIsNotLoaded)
}

var (
	batchMaps = []string{"kmeans --units 19", "som --grid 5x7", "stm --grid 9x8"}
	dataSets  = []string{"table.csv --label class", "images.idx --labels labels.idx"}
)

func (p program) checkMaps(t *testing.T) {
	for _, data := range dataSets {
		for _, model := range batchMaps {
			t.Run(model+" "+data, func(t *testing.T) {
				p.wantCPUsModel(t, model+" "+data, "cuda:0", "launch screen", "launch move_rows", "launch move_prototypes")
			})
		}
	}
}

func (p program) checkStreamedAndShared(t *testing.T) {
	needEmulator(t)
	t.Setenv("TOPOLEARN_EMULATOR_CARDS", "2")
	for i, model := range batchMaps {
		t.Run(model+" on two cards", func(t *testing.T) { p.wantCPUsModel(t, model+" "+dataSets[i%2], "cuda:0,1", "retain 1") })
		t.Run(model+" streamed", func(t *testing.T) {
			// The self-check needs most of this.
			t.Setenv("TOPOLEARN_EMULATOR_MEMORY", "360000")
			p.wantCPUsModel(t, model+" long.csv --label class --epochs 2 --init random", []string{"cuda:0", "cuda:0,1", "cuda:1"}[i], "stream")
		})
	}
}

func (p program) checkFamily(t *testing.T) {
	for _, model := range []string{
		"som --grid 5x7 --mode online --batch-size 100",
		"kmeans --units 17 --init random --mode online --batch-size 100",
		"som --grid 5x7 --metric cosine",
		"stm --grid 6x7 --lattice hex",
		"som --grid 6x7 --torus",
		"som --grid 3x3x3 --kernel bubble",
		"stm --grid 6x7 --winner class",
		"stm --grid 6x7 --refine 1",
		"lvq --units 18 --batch-size 100",
		"lvq --units 18 --rule lvq1 --batch-size 100",
	} {
		t.Run(model, func(t *testing.T) { p.wantCPUsModel(t, model+" "+dataSets[0], "cuda:0", "launch screen") })
	}
}

// wantCPUsModel trains twice, and expects the given events in the emulator's log.
func (p program) wantCPUsModel(t *testing.T, call, device string, events ...string) {
	t.Helper()
	if !strings.Contains(call, "--epochs") {
		call += " --epochs 3"
	}
	log := emulatorLog(t)
	p.train(t, call+" --device cpu -o cpu.topo", "cpu")
	p.train(t, call+" --device "+device+" -o cuda.topo", device)
	if !bytes.Equal(p.read(t, "cuda.topo"), p.read(t, "cpu.topo")) {
		t.Error("the model files differ")
	}
	wantEvents(t, log, events...)
}

func (p program) checkNetwork(t *testing.T) {
	const call, bound = "smnn table.csv --label class --epochs 5", 1e-9
	log := emulatorLog(t)
	p.train(t, call+" --device cpu -o cpu.topo", "cpu")
	p.train(t, call+" --device cuda -o cuda.topo", "cuda:0")
	wantEvents(t, log, "launch sparse_product", "launch row_gradients", "launch step_weights")
	t.Setenv("TOPOLEARN_EMULATOR_SEED", "2")
	p.train(t, call+" --device cuda -o again.topo", "cuda:0")
	if !bytes.Equal(p.read(t, "cuda.topo"), p.read(t, "again.topo")) {
		t.Error("a second run, on another schedule, wrote another file")
	}
	got, want := p.weights(t, "cuda.topo"), p.weights(t, "cpu.topo")
	if len(got) != len(want) || len(want) != dataRows*dataClasses {
		t.Fatalf("got %d and %d weights, want %d", len(got), len(want), dataRows*dataClasses)
	}
	for i := range want {
		if !(math.Abs(got[i]-want[i]) <= bound*max(1, math.Abs(want[i]))) {
			t.Fatalf("weight %d is %v on the card and %v on the CPU", i, got[i], want[i])
		}
	}
}

func wantEvents(t *testing.T, log driverLog, events ...string) {
	t.Helper()
	for _, event := range events {
		// The self-check screens twice on each card.
		if least := 1 + 2*strings.Count(event, "screen"); isEmulated(t) && log.count(event) < least {
			t.Errorf("the emulator never saw %q", event)
		}
	}
	log.wantNoLeak()
}

const smallRun = "som table.csv --label class --grid 3x3 --epochs 1 -o model.topo"

func (p program) checkWithoutDriver(t *testing.T) {
	t.Setenv("LD_LIBRARY_PATH", "")
	// A machine that does have a driver can only be made to have no card.
	t.Setenv("CUDA_VISIBLE_DEVICES", "")
	const reason = "no NVIDIA driver .* install|driver shows no card"
	p.train(t, smallRun, "cpu")
	p.wantRefusal(t, "cuda", reason)
	if out := p.succeed(t, "devices"); !regexp.MustCompile(reason).MatchString(out) {
		t.Errorf("devices gives no reason: %s", out)
	}
}

func (p program) checkTroubledCards(t *testing.T) {
	needEmulator(t)
	p.wantRefusal(t, "cuda:1", "there is no card 1")
	for _, trouble := range []struct{ setting, value, reason string }{
		{"INIT_ERROR", "100", "shows no card"},
		{"INIT_ERROR", "803", "differ in version"},
		{"INIT_ERROR", "999", "starting the NVIDIA driver: CUDA error Unknown"},
		{"VERSION", "10020", "too old"},
		{"CAPABILITY", "61", "compute capability 6.1"},
	} {
		t.Run(trouble.reason, func(t *testing.T) {
			t.Setenv("TOPOLEARN_EMULATOR_"+trouble.setting, trouble.value)
			p.wantRefusal(t, "cuda", trouble.reason)
		})
	}
	t.Setenv("TOPOLEARN_EMULATOR_MEMORY", "1000")
	p.wantRefusal(t, "cuda", "out of memory")
}

func (p program) checkWarning(t *testing.T) {
	needEmulator(t)
	t.Setenv("TOPOLEARN_EMULATOR_FAULT", "fragment screen_halves")
	_, warnings, status := p.run(t, "train "+smallRun+" --device cuda")
	if listed := p.succeed(t, "devices"); status != 0 || !strings.Contains(warnings, "self-check") || !strings.Contains(listed, "self-check") {
		t.Errorf("got exit %d, errors %q and devices %q; want a warning in both", status, warnings, listed)
	}
}

func (p program) checkDriverIsNotLoaded(t *testing.T) {
	needEmulator(t)
	log := emulatorLog(t)
	p.train(t, smallRun+" --device cpu", "cpu")
	p.train(t, smallRun, "cpu")
	onCPU := log.count("init")
	p.train(t, smallRun+" --device cuda", "cuda:0")
	if onCPU != 0 || log.count("init") != 1 {
		t.Errorf("the driver started %d times for the CPU and %d in all, want 0 and 1", onCPU, log.count("init"))
	}
}

// program is the built topolearn, and the folder where it runs.
type program struct{ path, folder string }

func (p program) run(t *testing.T, arguments string) (stdout, stderr string, status int) {
	t.Helper()
	var out, errs strings.Builder
	command := exec.Command(p.path, strings.Fields(arguments)...)
	command.Dir, command.Stdout, command.Stderr = p.folder, &out, &errs
	if err := command.Run(); !errors.As(err, new(*exec.ExitError)) {
		must(t, err)
	}
	return out.String(), errs.String(), command.ProcessState.ExitCode()
}

func (p program) succeed(t *testing.T, arguments string) string {
	t.Helper()
	stdout, stderr, status := p.run(t, arguments)
	if status != 0 {
		t.Fatalf("topolearn %s: exit %d: %s", arguments, status, stderr)
	}
	return stdout
}

func (p program) train(t *testing.T, arguments, wantDevice string) {
	t.Helper()
	var report struct{ Device string }
	must(t, json.Unmarshal([]byte(p.succeed(t, "train "+arguments+" --json")), &report))
	if report.Device != wantDevice {
		t.Fatalf("train %s ran on %q, want %s", arguments, report.Device, wantDevice)
	}
}

// wantRefusal expects exit 1, the reason once and last, and the output untouched.
func (p program) wantRefusal(t *testing.T, device, reason string) {
	t.Helper()
	const earlier = "an earlier model"
	p.write(t, "model.topo", []byte(earlier))
	stdout, stderr, status := p.run(t, "train "+smallRun+" --device "+device)
	lines, pattern := strings.Split(strings.TrimSpace(stderr), "\n"), regexp.MustCompile(reason)
	if status != 1 || stdout != "" || len(pattern.FindAllString(stderr, -1)) != 1 || !pattern.MatchString(lines[len(lines)-1]) {
		t.Errorf("got exit %d, output %q and errors %q; want exit 1 and one error with %q", status, stdout, stderr, reason)
	}
	if string(p.read(t, "model.topo")) != earlier {
		t.Error("the existing output file was changed")
	}
}

func (p program) weights(t *testing.T, model string) (weights []float64) {
	table, err := csv.NewReader(strings.NewReader(p.succeed(t, "export "+model+" support"))).ReadAll()
	must(t, err)
	for _, record := range table[1:] {
		for column, name := range table[0] {
			if strings.HasPrefix(name, "w_") {
				weight, err := strconv.ParseFloat(record[column], 64)
				must(t, err)
				weights = append(weights, weight)
			}
		}
	}
	return weights
}

// No size is a multiple of a tile, a warp or a team.
const dataRows, dataClasses, imageHeight, imageWidth = 331, 3, 7, 5

// writeData writes overlapping classes as a table of floats and as IDX images.
func (p program) writeData(t *testing.T) {
	idxHeader := func(sizes ...uint32) []byte {
		header, err := binary.Append([]byte{0, 0, 8, byte(len(sizes))}, binary.BigEndian, sizes)
		must(t, err)
		return header
	}
	images, labels := idxHeader(dataRows, imageHeight, imageWidth), idxHeader(dataRows)
	var table []byte
	for column := range imageHeight * imageWidth {
		table = fmt.Appendf(table, "x%d,", column)
	}
	table = append(table, "class\n"...)
	header := len(table)
	random := rand.New(rand.NewPCG(1, 2))
	for range dataRows {
		class := random.IntN(dataClasses)
		for column := range imageHeight * imageWidth {
			value := 100 + 20*float64((class+column)%dataClasses) + 30*random.NormFloat64()
			table, images = fmt.Appendf(table, "%g,", value), append(images, byte(min(255, max(0, value))))
		}
		table, labels = fmt.Appendf(table, "c%d\n", class), append(labels, byte(class))
	}
	p.write(t, "table.csv", table)
	p.write(t, "long.csv", append(table, bytes.Repeat(table[header:], 7)...))
	p.write(t, "images.idx", images)
	p.write(t, "labels.idx", labels)
}

func (p program) write(t *testing.T, name string, content []byte) {
	must(t, os.WriteFile(filepath.Join(p.folder, name), content, 0o600))
}

func (p program) read(t *testing.T, name string) []byte {
	content, err := os.ReadFile(filepath.Join(p.folder, name))
	must(t, err)
	return content
}
