package engine

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine/backend"
)

// ErrDeviceName marks a name that is not a device's on any machine.
var ErrDeviceName = errors.New("unknown device")

var cardNumbers = regexp.MustCompile(`^cuda:\d{1,9}(,\d{1,9})*$`)

// Options configures a device. The zero value is a good default.
type Options struct {
	// CPU configures the CPU. Beside a card, its threads do the host's share.
	CPU cpu.Options
}

// Open returns the device with the given name, for the caller to close.
//
//	"cpu"         the CPU
//	"cuda"        the first usable NVIDIA card
//	"cuda:N"      card N, counted from 0
//	"auto" or ""  the first usable card, and otherwise the CPU
//
// The error for a card that cannot be used says why, and how to mend it.
func Open(name string, options Options) (backend.Backend, error) {
	host, err := cpu.New(options.CPU)
	if err != nil {
		return nil, err
	}
	var device backend.Backend
	switch {
	case name == "cpu":
		return host, nil
	case name == "auto" || name == "":
		if device, err = openFirstCard(host); err != nil {
			return host, nil
		}
	case name == "cuda":
		device, err = openFirstCard(host)
	case !cardNumbers.MatchString(name):
		return nil, fmt.Errorf("%w %q: give auto, cpu, cuda or cuda:N", ErrDeviceName, name)
	case strings.Contains(name, ","):
		err = errors.New("training on several cards is not supported yet: name one, such as cuda:0")
	default:
		number, _ := strconv.Atoi(strings.TrimPrefix(name, "cuda:")) // the pattern admits only digits
		device, err = openCard(number, host)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use %s: %w", name, err)
	}
	return device, nil
}

func openFirstCard(host *cpu.Backend) (backend.Backend, error) {
	cards, failure := listCards()
	for number := range cards {
		device, err := openCard(number, host)
		if err == nil {
			return device, nil
		}
		failure = cmp.Or(failure, err)
	}
	return nil, failure
}

// Device says whether something can compute here.
type Device struct {
	// Name is what Open takes.
	Name        string `json:"name"`
	Description string `json:"description"`
	Usable      bool   `json:"usable"`
	// Reason says why a device is not usable, and how to mend it.
	Reason string `json:"reason,omitempty"`
}

// Devices lists the CPU and then each card, which it opens briefly to be sure.
// When no card can be seen, one entry named "cuda" says why.
func Devices() []Device {
	host := cpu.Default()
	devices := []Device{{
		Name:        host.Name(),
		Description: fmt.Sprintf("%s kernels, threads: %d", host.Kernels(), host.Threads()),
		Usable:      true,
	}}
	cards, err := listCards()
	if err != nil {
		return append(devices, Device{Name: "cuda", Description: "NVIDIA cards", Reason: err.Error()})
	}
	for number, description := range cards {
		card, err := openCard(number, host)
		if err == nil {
			err = card.Close()
		}
		device := Device{Name: fmt.Sprintf("cuda:%d", number), Description: description, Usable: err == nil}
		if err != nil {
			device.Reason = err.Error()
		}
		devices = append(devices, device)
	}
	return devices
}
