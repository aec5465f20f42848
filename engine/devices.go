package engine

import (
	"cmp"
	"errors"
	"fmt"
	"os"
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
	// FirstCard is where "auto" and "cuda" begin their search for a usable card.
	// It wraps round past the last card, so the processes of one machine can each
	// give their own number, and be spread over the cards.
	FirstCard uint
	// StartEarly has "auto" start its card at once and in the background, for a
	// caller that has much to read first. Short work still stays on the CPU. Notice
	// and Failure may then be called from another goroutine.
	StartEarly bool
	// Notice hears which card "auto" took, and of work that a card does slowly. It may be nil.
	Notice func(string)
	// Failure hears of a card that failed, and of where its work went. If it is nil, Notice does.
	Failure func(string)
}

// Open returns the device with the given name, for the caller to close.
//
//	"cpu"         the CPU
//	"cuda"        the first usable NVIDIA card
//	"cuda:N"      card N, counted from 0
//	"cuda:N,M"    those cards, which share a map's rows
//	"auto" or ""  the first usable card for long work, and otherwise the CPU
//
// A card is usable if its kernels give the CPU's answers. The error for one that
// is not says why, and how to mend it.
//
// If its card fails, "auto" goes on on the CPU. Its Name is "cpu" before it takes
// a card and after that card has failed, so ask after training. With
// TOPOLEARN_PREFER_CARD=1 in the environment, it takes a card for short work too.
func Open(name string, options Options) (backend.Backend, error) {
	host, err := cpu.New(options.CPU)
	if err != nil {
		return nil, err
	}
	if options.Notice == nil {
		options.Notice = func(string) {}
	}
	if options.Failure == nil {
		options.Failure = options.Notice
	}
	var device backend.Backend
	switch auto := name == "auto" || name == ""; {
	case name == "cpu" || auto && !builtWithCUDA:
		return host, nil
	case auto:
		a := &automatic{
			Backend:     host,
			openCard:    func() (backend.Backend, error) { return openUsableCard(host, options) },
			prefersCard: os.Getenv(preferCardVariable) == "1",
			notice:      options.Notice,
			warn:        options.Failure,
		}
		if options.StartEarly {
			a.startEarly()
		}
		return a, nil
	case name == "cuda":
		device, err = openUsableCard(host, options)
	case !cardNumbers.MatchString(name):
		return nil, fmt.Errorf("%w %q: give auto, cpu, cuda, cuda:N or cuda:N,M", ErrDeviceName, name)
	default:
		var numbers []int
		for digits := range strings.SplitSeq(strings.TrimPrefix(name, "cuda:"), ",") {
			number, _ := strconv.Atoi(digits) // the pattern admits only digits
			numbers = append(numbers, number)
		}
		device, err = openCards(numbers, host, options.Notice)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use %s: %w", name, err)
	}
	return device, nil
}

// openUsableCard tries each card in turn. If none will do, the error is the first one's.
func openUsableCard(host *cpu.Backend, options Options) (backend.Backend, error) {
	cards, err := listCards()
	if err != nil {
		return nil, err
	}
	var failures []error
	for turn := range uint(len(cards)) {
		number := int((options.FirstCard + turn) % uint(len(cards)))
		device, err := openCards([]int{number}, host, options.Notice)
		if err != nil {
			failures = append(failures, err)
			continue
		}
		for _, failure := range failures {
			options.Failure(fmt.Sprintf("warning: %s takes the place of another card: %v", device.Name(), failure))
		}
		return device, nil
	}
	return nil, cmp.Or(failures...)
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
func Devices() []Device { return devicesBeside(cpu.Default()) }

// DevicesWith is [Devices], with the CPU's threads and kernels as some options set them.
func DevicesWith(options cpu.Options) ([]Device, error) {
	host, err := cpu.New(options)
	if err != nil {
		return nil, err
	}
	return devicesBeside(host), nil
}

func devicesBeside(host *cpu.Backend) []Device {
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
		card, err := openCards([]int{number}, host, func(warning string) { description += "; " + warning })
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
