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
	// Notice hears which card "auto" took, and warnings from a card. It may be nil.
	Notice func(string)
}

// Open returns the device with the given name, for the caller to close.
//
//	"cpu"         the CPU
//	"cuda"        the first usable NVIDIA card
//	"cuda:N"      card N, counted from 0
//	"cuda:N,M"    those cards, which share a map's rows
//	"auto" or ""  the first usable card for large work, and otherwise the CPU
//
// The Name of "auto" is "cpu" until it has used a card, so ask after training.
// The error for a card that cannot be used says why, and how to mend it.
func Open(name string, options Options) (backend.Backend, error) {
	host, err := cpu.New(options.CPU)
	if err != nil {
		return nil, err
	}
	if options.Notice == nil {
		options.Notice = func(string) {}
	}
	var device backend.Backend
	switch auto := name == "auto" || name == ""; {
	case name == "cpu" || auto && !builtWithCUDA:
		return host, nil
	case auto:
		return &automatic{Backend: host, notice: options.Notice}, nil
	case name == "cuda":
		device, err = openFirstCard(host.Threads(), options.Notice)
	case !cardNumbers.MatchString(name):
		return nil, fmt.Errorf("%w %q: give auto, cpu, cuda, cuda:N or cuda:N,M", ErrDeviceName, name)
	default:
		var numbers []int
		for digits := range strings.SplitSeq(strings.TrimPrefix(name, "cuda:"), ",") {
			number, _ := strconv.Atoi(digits) // the pattern admits only digits
			numbers = append(numbers, number)
		}
		device, err = openCards(numbers, host.Threads(), options.Notice)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use %s: %w", name, err)
	}
	return device, nil
}

func openFirstCard(threads int, notice func(string)) (backend.Backend, error) {
	cards, failure := listCards()
	for number := range cards {
		device, err := openCards([]int{number}, threads, notice)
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
		card, err := openCards([]int{number}, host.Threads(), func(warning string) { description += "; " + warning })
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
