package fcs

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/topolearn/topolearn/internal/exact"
)

// Channel is one of the values that each event has. The standard calls it a parameter.
type Channel struct {
	// Detector is its short name, $PnN, such as FITC-A. Marker is its long one, $PnS, such as CD4.
	Detector, Marker string

	bytes   int
	isFloat bool
	// mask keeps the bits of an integer that its range uses.
	mask uint64
	// A logarithmic amplifier stored x for the value atZero·exp(growth·x). A linear one has no growth.
	growth, atZero float64
	// factor undoes the amplifier's gain, or turns the clock's ticks into seconds.
	factor float64
}

// IsTime reports whether the channel is the clock, not a measurement.
func (c Channel) IsTime() bool {
	// The second is the name that Miltenyi's instruments give it.
	return strings.EqualFold(c.Detector, "time") || c.Detector == "HDR-T"
}

// Names returns the markers' names, or the detector's for a channel that has none. A name
// that several channels share is followed by the detector's, as in "GFP (FL1-H)".
func Names(channels []Channel) []string {
	names := make([]string, len(channels))
	counts := map[string]int{}
	for j, c := range channels {
		names[j] = cmp.Or(c.Marker, c.Detector)
		counts[names[j]]++
	}
	for j, c := range channels {
		if counts[names[j]] > 1 && c.Detector != "" && c.Detector != names[j] {
			names[j] += " (" + c.Detector + ")"
		}
	}
	return names
}

func readChannels(k keywords) ([]Channel, error) {
	count, err := k.count("$PAR")
	if err != nil || count == 0 {
		return nil, k.fault("$PAR")
	}
	// The list grows as keywords are found, so a false count costs no memory.
	var channels []Channel
	for n := range count {
		prefix := "$P" + strconv.FormatInt(n+1, 10)
		c := Channel{Detector: k[prefix+"N"], Marker: k[prefix+"S"]}
		if err := cmp.Or(c.readStorage(k, prefix), c.readAmplifier(k, prefix)); err != nil {
			return nil, err
		}
		channels = append(channels, c)
	}
	return channels, nil
}

// readStorage finds how the channel's values are written.
func (c *Channel) readStorage(k keywords, prefix string) error {
	dataType := strings.ToUpper(k["$DATATYPE"])
	if dataType == "A" {
		return errors.New("the FCS file has its values as text, which cannot be read: export it as FCS 3.1")
	}
	bits, err := k.count(prefix + "B")
	if err != nil {
		return err
	}
	c.bytes = int(bits / 8)
	switch {
	case dataType == "F" && bits == 32, dataType == "D" && bits == 64:
		c.isFloat = true
		return nil
	case dataType != "I":
		return damaged("$DATATYPE is %.20q and %sB is %d", dataType, prefix, bits)
	case bits%8 != 0 || bits == 0 || bits > 64:
		return fmt.Errorf("%sB is %d bits, and only integers of 1 to 8 whole bytes can be read: export the file as FCS 3.1 with floats", prefix, bits)
	}
	span, err := k.size(prefix + "R")
	if err != nil || span == 0 {
		return k.fault(prefix + "R")
	}
	// The range, rounded up to a power of two, says which bits count. Instruments put flags in the others.
	for c.mask < math.MaxUint64 && float64(c.mask)+1 < span {
		c.mask = c.mask<<1 | 1
	}
	return nil
}

// readAmplifier finds how a stored value becomes one on a linear scale.
func (c *Channel) readAmplifier(k keywords, prefix string) error {
	if c.IsTime() {
		// Many writers repeat the step as the clock's gain, which must not count twice.
		step, err := k.size("$TIMESTEP")
		c.factor = cmp.Or(step, 1)
		return err
	}
	gain, err := k.size(prefix + "G")
	if err != nil {
		return err
	}
	c.factor = 1 / cmp.Or(gain, 1)

	first, second, _ := strings.Cut(cmp.Or(k[prefix+"E"], "0,0"), ",")
	decades, hasDecades := parseNumber(first)
	atZero, hasZero := parseNumber(second)
	if !hasDecades || decades < 0 || decades > 0 && (!hasZero || atZero < 0) {
		return k.fault(prefix + "E")
	}
	if decades == 0 {
		return nil
	}
	span, err := k.size(prefix + "R")
	if err != nil || span == 0 {
		return k.fault(prefix + "R")
	}
	c.growth = decades * math.Ln10 / span
	// FCS 3.1 says to take the common but impossible 0 for 1.
	c.atZero = cmp.Or(atZero, 1)
	return nil
}

// linear undoes the amplifier.
func (c *Channel) linear(stored float64) float64 {
	if c.growth > 0 {
		stored = c.atZero * exact.Exp(float64(c.growth*stored))
	}
	return stored * c.factor
}
