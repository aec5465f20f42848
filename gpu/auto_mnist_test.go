//go:build gpu && cgo && release

package gpu_test

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAutoStartsNoDriverForKMeansOfMNIST(t *testing.T) {
	needEmulator(t)
	images := filepath.Join(os.Getenv("TOPOLEARN_DATA"), "mnist", "train-images-idx3-ubyte.gz")
	if _, err := os.Stat(images); err != nil {
		t.Skip("needs MNIST in TOPOLEARN_DATA")
	}
	p := newProgram(t)
	// The link keeps spaces in the folder's name out of the command.
	must(t, os.Symlink(images, filepath.Join(p.folder, "mnist.gz")))
	p.wantNoDriver(t, "mnist.gz")
}
