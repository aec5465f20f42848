//go:build gpu && cgo

// Package driver is the one package that calls NVIDIA's driver, through
// gorgonia.org/cu. A Device is a card with its kernels loaded, and a Queue is
// one user's ordered work and memory on it.
package driver

import (
	"errors"
	"fmt"

	"gorgonia.org/cu"
)

// What the compiled kernels need: a CUDA 12 compiler's code runs on any CUDA 12
// driver, and gpu/cuda.mk starts at sm_75.
const (
	oldestVersion    = 12000
	oldestCapability = 75
	installDriver    = "install NVIDIA driver 525 (CUDA 12.0) or newer"
)

// Results that cu has no name for.
const (
	stubLibrary       = cu.Success + 34
	deviceUnavailable = cu.Success + 46
)

// Card describes an installed card.
type Card struct {
	Name   string
	Memory int64
	// Capability is the compute capability times ten.
	Capability int
}

// Cards lists the cards by number, or says why there are none.
func Cards() ([]Card, error) {
	// This comes before any other call, because it makes the stand-in for
	// libcuda load the real one.
	count, err := cu.NumDevices()
	if err == nil && count == 0 {
		err = cu.NoDevice
	}
	if err != nil {
		return nil, explain("starting the NVIDIA driver", err)
	}
	if version := cu.Version(); version < oldestVersion {
		return nil, fmt.Errorf("the NVIDIA driver is too old (CUDA %d.%d): %s", version/1000, version%1000/10, installDriver)
	}
	cards := make([]Card, count)
	for number := range cards {
		if cards[number], err = describe(number); err != nil {
			return nil, explain(fmt.Sprintf("querying card %d", number), err)
		}
	}
	return cards, nil
}

func describe(number int) (card Card, err error) {
	device, err := cu.GetDevice(number)
	if err != nil {
		return card, err
	}
	if card.Name, err = device.Name(); err != nil {
		return card, err
	}
	if card.Memory, err = device.TotalMem(); err != nil {
		return card, err
	}
	capability, err := device.Attributes(cu.ComputeCapabilityMajor, cu.ComputeCapabilityMinor)
	if err != nil {
		return card, err
	}
	card.Capability = 10*capability[0] + capability[1]
	return card, nil
}

func checkUsable(number int) error {
	cards, err := Cards()
	if err != nil {
		return err
	}
	if number < 0 || number >= len(cards) {
		return fmt.Errorf("there is no card %d: the NVIDIA driver shows %d, numbered from 0", number, len(cards))
	}
	if card := cards[number]; card.Capability < oldestCapability {
		return fmt.Errorf("%s has compute capability %.1f: use a card of %.1f (Turing) or newer",
			card.Name, float64(card.Capability)/10, float64(oldestCapability)/10)
	}
	return nil
}

var mends = map[error]string{
	stubLibrary:             "no NVIDIA driver (libcuda.so.1) was found: " + installDriver + " (in a container, pass --gpus all)",
	cu.NoDevice:             "the NVIDIA driver shows no card: check nvidia-smi and CUDA_VISIBLE_DEVICES",
	cu.SystemDriverMismatch: "the NVIDIA driver's library and kernel module differ in version: restart the machine, or reinstall the driver",
	deviceUnavailable:       "the card is reserved by another program or closed to computing: check its compute mode with nvidia-smi",
	cu.JitCompilerNotFound:  "the NVIDIA driver lacks its PTX compiler (libnvidia-ptxjitcompiler): reinstall the driver",
	cu.OutOfMemory:          "the card is out of memory: stop the other programs that use it",
}

// ErrNoCard marks a machine that has no driver or no card, as opposed to one
// whose driver or card is in trouble.
var ErrNoCard = errors.New("there is no NVIDIA card")

// noCard is an ErrNoCard in its own words.
type noCard string

func (reason noCard) Error() string { return string(reason) }

func (noCard) Unwrap() error { return ErrNoCard }

// explain words a driver's result for users. It keeps nil as nil.
func explain(doing string, err error) error {
	if err == nil {
		return nil
	}
	if errors.Is(err, stubLibrary) || errors.Is(err, cu.NoDevice) {
		return noCard(mends[err])
	}
	if mend, known := mends[err]; known {
		return errors.New(mend)
	}
	return fmt.Errorf("%s: CUDA error %w", doing, err)
}
