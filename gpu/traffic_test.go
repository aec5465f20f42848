//go:build gpu && cgo

package gpu_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine"
	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/stm"
	"github.com/topolearn/topolearn/gpu"
)

// scatteredTable has float32 values, and so many classes, which may be none.
func scatteredTable(t *testing.T, rows, columns, classes int) *dataset.Dataset {
	random := rand.New(rand.NewPCG(1, 2))
	values := make([]float32, rows*columns)
	for row := range slices.Chunk(values, columns) {
		for j := range row {
			row[j] = 3 + float32(1+j)*random.Float32()
		}
	}
	var description dataset.Description
	for row := 0; classes > 0 && row < rows; row++ {
		description.Labels = append(description.Labels, fmt.Sprint("class ", row%classes))
	}
	data, err := dataset.New(values, columns, description)
	must(t, err)
	return data
}

func openDevice(t *testing.T, name string) backend.Backend {
	needEmulator(t)
	t.Setenv("TOPOLEARN_PREFER_CARD", "1")
	device, err := engine.Open(name, engine.Options{})
	must(t, err)
	t.Cleanup(func() { must(t, device.Close()) })
	// This has auto start the card, so that its self-check is over.
	openMap(t, device, lineSpec(1, 9), 0, 10)
	return device
}

func batchConfigs() map[string]stm.Config {
	return map[string]stm.Config{
		"k-means": {Kind: stm.KMeans, Units: 20, Start: stm.StartKMeansPlusPlus, Tolerance: stm.NoTolerance, Epochs: 3},
		"SOM":     {Kind: stm.SOM, Grid: stm.Rect(5, 5), Epochs: 3},
		"STM":     {Kind: stm.STM, Grid: stm.Rect(5, 5), Epochs: 3},
	}
}

// Every copy and fill counts as a submission, and every copy that blocks as a wait.
func TestABatchEpochIsOneSubmissionAndOneWait(t *testing.T) {
	data := scatteredTable(t, 150, 17, 10)
	for _, name := range []string{"cuda", "auto"} {
		device := openDevice(t, name)
		for kind, config := range batchConfigs() {
			t.Run(kind+" under "+name, func(t *testing.T) {
				log := emulatorLog(t)
				config.Backend = device
				config.Progress = func(p stm.Progress) {
					// The log of the first also holds the opening of the session.
					submitted, waits := log.after("submit"), log.count("wait")
					if p.Epoch > 1 && (!slices.Equal(submitted, []string{"graph"}) || waits != 1) {
						t.Errorf("epoch %d submitted %q and waited %d times, want one graph and once", p.Epoch, submitted, waits)
					}
					if p.Epoch > 2 && log.count("build") > 0 {
						t.Errorf("epoch %d built its graph anew", p.Epoch)
					}
					if blurs := log.count("launch read_sums"); blurs != 1 {
						t.Errorf("epoch %d made %d blurs, want one for all labels", p.Epoch, blurs)
					}
					log.clear()
				}
				model, err := stm.Fit(t.Context(), data, config)
				must(t, err)
				if epochs := len(model.History().Errors); epochs != config.Epochs {
					t.Errorf("only %d epochs ran", epochs)
				}
			})
		}
	}
}

func TestEpochsGoStepByStepIfTheDriverMakesNoGraph(t *testing.T) {
	needEmulator(t)
	t.Setenv("TOPOLEARN_EMULATOR_GRAPH_ERROR", "801")
	var notices []string
	config := batchConfigs()["STM"]
	data := scatteredTable(t, 60, 5, 3)
	want, err := stm.Fit(t.Context(), data, config)
	must(t, err)
	config.Backend = openWith(t, gpu.Options{Notice: func(text string) { notices = append(notices, text) }})
	got, err := stm.Fit(t.Context(), data, config)
	must(t, err)
	if got.Checksum() != want.Checksum() || len(notices) != 1 || !strings.Contains(notices[0], "step by step") {
		t.Errorf("got model %s and notices %q, want %s and one notice", got.Checksum(), notices, want.Checksum())
	}
}

// wantOneUpload expects the rows to have gone up once, and through pinned memory.
func wantOneUpload(t *testing.T, log driverLog, dataBytes int) {
	t.Helper()
	pinned := float64(log.total("stream")) / float64(dataBytes)
	all := pinned + float64(log.total("write"))/float64(dataBytes)
	t.Logf("uploaded %.3f times the data", all)
	if pinned < 1 || all > 1.05 {
		t.Errorf("uploaded %.3f times the data, %.3f of it pinned; want 1 to 1.05", all, pinned)
	}
}

func TestAFitWithItsScoresUploadsTheRowsOnce(t *testing.T) {
	const rows, columns = 3000, 50
	device := openDevice(t, "cuda")
	data := scatteredTable(t, rows, columns, 3)
	for kind, config := range batchConfigs() {
		t.Run(kind, func(t *testing.T) {
			log := emulatorLog(t)
			config.Backend = device
			config.Epochs = 2
			_, _, err := stm.FitAndScore(t.Context(), data.Large(), config, nil)
			must(t, err)
			wantOneUpload(t, log, 4*rows*columns)
		})
	}
}

// With so many rows, k-means++ draws from a sample and then measures them all.
// The card is idle, which makes no difference to that and saves a minute.
func TestAStartFromASampleUploadsTheRowsOnce(t *testing.T) {
	const rows, columns = 70_000, 20
	config := batchConfigs()["k-means"]
	config.Backend = openDevice(t, "cuda")
	config.Epochs = stm.NoEpochs
	t.Setenv("TOPOLEARN_EMULATOR_IDLE", "1")
	log := emulatorLog(t)
	_, _, err := stm.FitAndScore(t.Context(), scatteredTable(t, rows, columns, 0).Large(), config, nil)
	must(t, err)
	wantOneUpload(t, log, 4*rows*columns)
}

func TestPredictingUploadsTheRowsOnce(t *testing.T) {
	const rows, columns = 2000, 20
	device := openDevice(t, "cuda")
	data := scatteredTable(t, rows, columns, 0)
	model, err := stm.Fit(t.Context(), data, batchConfigs()["SOM"])
	must(t, err)
	log := emulatorLog(t)
	_, err = model.Predict(t.Context(), data, device)
	must(t, err)
	wantOneUpload(t, log, 4*rows*columns)
}

func TestCardsHandOverOnlyTheCellsThatChanged(t *testing.T) {
	needEmulator(t)
	const units, columns = 10, 40
	spec, start := cloud(200, columns, units, false)
	session, host := openMap(t, openTwoCards(t), spec, start...), openMap(t, cpu.Default(), spec, start...)
	log := emulatorLog(t)
	accumulate := func() (sent int) {
		log.clear()
		_, err := session.Accumulate(t.Context(), backend.AllUnits)
		must(t, err)
		sent = log.total("write")
		_, err = host.Accumulate(t.Context(), backend.AllUnits)
		must(t, err)
		got, err := session.Sums()
		must(t, err)
		want, err := host.Sums()
		must(t, err)
		if !slices.Equal(got.Totals, want.Totals) {
			t.Error("the sums are not the CPU's")
		}
		return sent
	}
	accumulate()
	if sent := accumulate(); sent != 0 {
		t.Errorf("%d bytes were sent though no row moved", sent)
	}
	// Two units change places, and so do the rows of their cells in both groups.
	swapped := slices.Concat(start[columns:2*columns], start[:columns], start[2*columns:])
	must(t, session.SetPrototypes(swapped))
	must(t, host.SetPrototypes(swapped))
	const cellBytes = 4 + 8 + 8*columns
	if sent := accumulate(); sent == 0 || sent > 4*cellBytes {
		t.Errorf("%d bytes were sent, want up to four cells of %d", sent, cellBytes)
	}
}

func TestCardsCopyChunksSideBySideOnlyIfTheyLast(t *testing.T) {
	spec := lineSpec(1, 9)
	for _, spec.LastingChunks = range []bool{false, true} {
		free, err := gpu.ReadsSideBySide(spec)
		must(t, err)
		if free != spec.LastingChunks {
			t.Errorf("with LastingChunks %v, the source was free: %v", spec.LastingChunks, free)
		}
	}
}
