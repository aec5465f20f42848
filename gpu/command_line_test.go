//go:build gpu && cgo

package gpu_test

import (
	"bytes"
	"math"
	"regexp"
	"strings"
	"testing"
)

func TestCommandLine(t *testing.T) {
	p := newProgram(t)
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
			p.wantCPUsModel(t, model+" long.csv --label class --epochs 2 --init random", []string{"cuda:0", "cuda:0,1", "cuda:1"}[i], "refuse")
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
	wantEvents(t, log, 1+strings.Count(device, ","), events...)
}

func (p program) checkNetwork(t *testing.T) {
	const call, bound = "smnn table.csv --label class --epochs 5", 1e-9
	log := emulatorLog(t)
	p.train(t, call+" --device cpu -o cpu.topo", "cpu")
	p.train(t, call+" --device cuda -o cuda.topo", "cuda:0")
	wantEvents(t, log, 1, "launch sparse_product", "launch row_gradients", "launch step_weights")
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

// wantEvents expects more of each event than the self-checks of so many cards make.
func wantEvents(t *testing.T, log driverLog, cards int, events ...string) {
	t.Helper()
	if !isEmulated(t) {
		return
	}
	for _, event := range events {
		if log.count(event) <= cards*countInOpening(t, event) {
			t.Errorf("the emulator never saw %q in training", event)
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
	t.Setenv("TOPOLEARN_PREFER_CARD", "1")
	if notices := p.train(t, smallRun, "cpu"); strings.Contains(notices, "staying on the cpu") {
		t.Errorf("having no card is no cause for a warning: %s", notices)
	}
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
