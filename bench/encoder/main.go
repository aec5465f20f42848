// Command encoder times the training of a deep STM on MNIST beside the same
// network, loss and steps in PyTorch, on the same number of threads.
//
//	go run ./bench/encoder -python PYTHON -data FOLDER
//
// It fails if either side learns too little, or if ours misses a target.
package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/engine/layer"
	"github.com/topolearn/topolearn/engine/stm"
)

//go:embed with_pytorch.py
var pyTorchScript string

const (
	// Two epochs are enough for leastAccuracy.
	leastAccuracy = 0.96
	// leastSpeed is the target, as a multiple of PyTorch's speed.
	leastSpeed = 0.7
	// A run of the default length must take no more than mostSeconds.
	defaultEpochs, mostSeconds = 30, 300
)

// outcome is one side's run. Its time takes in the training and the encoding of every training row.
type outcome struct {
	Seconds  float64 `json:"seconds"`
	Accuracy float64 `json:"accuracy"`
}

func main() {
	python := flag.String("python", "python3", "a Python that has PyTorch")
	data := flag.String("data", os.Getenv("TOPOLEARN_DATA"), "the `folder` that holds mnist")
	epochs := flag.Int("epochs", 3, "passes over the 60,000 rows")
	flag.Parse()
	if err := compare(context.Background(), *python, filepath.Join(*data, "mnist"), *epochs); err != nil {
		log.Fatal(err)
	}
}

func compare(ctx context.Context, python, folder string, epochs int) error {
	ours, settings, err := trainOurs(ctx, folder, epochs)
	if err != nil {
		return err
	}
	theirs, err := trainTheirs(ctx, python, folder, settings)
	if err != nil {
		return err
	}
	if !(ours.Accuracy >= leastAccuracy && theirs.Accuracy >= leastAccuracy) {
		return fmt.Errorf("the anchor accuracy is %.4f, and %.4f in PyTorch: the times count only at %g", ours.Accuracy, theirs.Accuracy, leastAccuracy)
	}
	speed := theirs.Seconds / ours.Seconds
	fmt.Printf("%d epochs on %d threads\ntopolearn %.1f s, anchor accuracy %.4f\nPyTorch   %.1f s, anchor accuracy %.4f\n%.2fx its speed\n",
		epochs, runtime.GOMAXPROCS(0), ours.Seconds, ours.Accuracy, theirs.Seconds, theirs.Accuracy, speed)
	if !(speed >= leastSpeed) {
		return fmt.Errorf("the target is %gx", leastSpeed)
	}
	if whole := ours.Seconds * max(1, defaultEpochs/float64(epochs)); !(whole <= mostSeconds) {
		return fmt.Errorf("%d epochs would take %.0f s, and the target is %d s", defaultEpochs, whole, mostSeconds)
	}
	return nil
}

func readMNIST(folder, part string) (*dataset.Dataset, error) {
	return read.File(filepath.Join(folder, part+"-images-idx3-ubyte.gz"), read.Options{LabelsFile: filepath.Join(folder, part+"-labels-idx1-ubyte.gz")})
}

func trainOurs(ctx context.Context, folder string, epochs int) (o outcome, settings stm.Config, err error) {
	train, err := readMNIST(folder, "train")
	if err != nil {
		return o, settings, err
	}
	test, err := readMNIST(folder, "t10k")
	if err != nil {
		return o, settings, err
	}
	began := time.Now()
	model, err := stm.Fit(ctx, train, stm.Config{Grid: stm.Rect(10, 10), Encoder: []int{512, 128, 16}, Trainer: layer.Trainer{}, Epochs: epochs})
	if err != nil {
		return o, settings, err
	}
	o.Seconds = time.Since(began).Seconds()
	scores, err := model.Evaluate(ctx, test, nil)
	if err != nil {
		return o, settings, err
	}
	o.Accuracy = *scores.AnchorAccuracy
	return o, model.Settings(), nil
}

func trainTheirs(ctx context.Context, python, folder string, settings stm.Config) (o outcome, err error) {
	text, err := json.Marshal(settings)
	if err != nil {
		return o, err
	}
	command := exec.CommandContext(ctx, python, "-c", pyTorchScript, folder, fmt.Sprint(runtime.GOMAXPROCS(0)))
	command.Stdin = bytes.NewReader(text)
	command.Stderr = os.Stderr
	output, err := command.Output()
	if err != nil {
		return o, fmt.Errorf("running PyTorch: %w", err)
	}
	return o, json.Unmarshal(output, &o)
}
