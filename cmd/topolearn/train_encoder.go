package main

import (
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/topolearn/topolearn/engine/layer"
	"github.com/topolearn/topolearn/engine/stm"
)

func (m *mapTrainer) takesEncoder() bool { return m.config.Kind != stm.LVQ }

// withEncoder adds to a flag's help the default that an encoder gives it.
func (m *mapTrainer) withEncoder(value string) string {
	if !m.takesEncoder() {
		return ""
	}
	return "; with --encoder, " + value
}

func (m *mapTrainer) registerEncoder(flags *pflag.FlagSet) {
	c := &m.config
	c.Trainer = layer.Trainer{}
	flags.Func("encoder", "train a network with the map, and map its codes: the layers' `widths`, such as 512,128,16; the last is the code's", func(text string) error {
		c.Encoder = nil
		for part := range strings.SplitSeq(text, ",") {
			width, err := strconv.Atoi(strings.TrimSpace(part))
			if err != nil || width < 1 {
				return errors.New("give the width of each layer, 1 or more, such as 512,128,16")
			}
			c.Encoder = append(c.Encoder, width)
		}
		return nil
	})
	flags.Func("jitter", "the `strength`, 0 to 4, of the noise (for images, the shifts and tilts) that an encoder trains under (default 1)", func(text string) error {
		strength, err := strconv.ParseFloat(text, 64)
		if err != nil {
			return errors.New("give a number from 0 to 4")
		}
		c.Jitter = &strength
		return nil
	})
}
