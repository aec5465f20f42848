//go:build gpu && cgo

package gpu

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/topolearn/topolearn/gpu/internal/driver"
	"github.com/topolearn/topolearn/kernels"
)

// Options configures a Backend. The zero value is a good default.
type Options struct {
	// Cards holds the numbers of the cards that share a map's rows, counted from
	// 0; nil is card 0. A network trains on the first.
	Cards []int
	// Search is one of Searches, to be used for maps of every shape; "" chooses
	// by the shape. It changes the time that a map takes, never its bytes.
	Search string
	// Notice receives warnings, one at a time: of a kernel that failed its
	// self-check, and of rows that do not fit on a card. It may be nil.
	Notice func(string)
}

// Backend is one or more open cards. It implements backend.Backend.
type Backend struct {
	cards []*card
}

type card struct {
	number int
	device *driver.Device
	// tiles holds the tile of each form whose screen passed its self-check.
	tiles map[form]tile
	// alwaysScreens says to use tensor cores even on narrow data and small maps.
	alwaysScreens bool
	// alwaysStreams says to keep no rows on the card, even if they fit.
	alwaysStreams bool
	launchRows    int
	notice        func(string)
	// declined holds the notices given of work that was left to the CPU.
	declined sync.Map
}

// ErrNoCard marks the error of a machine that has no NVIDIA driver or no card.
var ErrNoCard = driver.ErrNoCard

// Cards describes each installed card, in order of number. If there is none to
// be seen, the error says why and how to mend it.
func Cards() ([]string, error) {
	cards, err := driver.Cards()
	var descriptions []string
	for _, card := range cards {
		descriptions = append(descriptions, fmt.Sprintf("%s, %.1f GiB, compute capability %.1f",
			card.Name, float64(card.Memory)/(1<<30), float64(card.Capability)/10))
	}
	return descriptions, err
}

// Open starts the cards, and checks every kernel that they will use. A search on
// tensor cores that gets a known problem wrong is replaced by the plain one. Any
// other difference from the CPU is an error.
func Open(options Options) (*Backend, error) {
	if options.Search != "" && !slices.Contains(Searches(), options.Search) {
		return nil, fmt.Errorf("unknown search %q: give one of %s", options.Search, strings.Join(Searches(), ", "))
	}
	if len(options.Cards) == 0 {
		options.Cards = []int{0}
	}
	var noticing sync.Mutex
	notice := func(text string) {
		noticing.Lock()
		defer noticing.Unlock()
		if options.Notice != nil {
			options.Notice(text)
		}
	}
	b := &Backend{}
	for i, number := range options.Cards {
		if slices.Contains(options.Cards[:i], number) {
			return nil, errors.Join(fmt.Errorf("card %d is named twice", number), b.Close())
		}
		device, err := driver.Open(number, kernels.Module, kernelNames())
		if err != nil {
			return nil, errors.Join(err, b.Close())
		}
		c := &card{number: number, device: device, launchRows: launchRows, notice: notice}
		b.cards = append(b.cards, c)
		if err = c.chooseScreens(options.Search); err == nil {
			err = c.checkKernels()
		}
		if err != nil {
			// Closing a card that has faulted would only repeat the fault.
			_ = b.Close()
			return nil, err
		}
	}
	return b, nil
}

// Name returns "cuda:N", or "cuda:N,M" for several cards.
func (b *Backend) Name() string {
	var numbers []string
	for _, c := range b.cards {
		numbers = append(numbers, strconv.Itoa(c.number))
	}
	return "cuda:" + strings.Join(numbers, ",")
}

// Close frees the cards. Close their sessions first.
func (b *Backend) Close() (err error) {
	for _, c := range b.cards {
		err = errors.Join(err, c.device.Close())
	}
	return err
}
