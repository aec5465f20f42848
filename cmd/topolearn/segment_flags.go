package main

import (
	"errors"
	"strconv"

	"github.com/spf13/pflag"

	"github.com/topolearn/topolearn/engine/stm"
)

// segmentFlags are those that train and segment share.
func segmentFlags(flags *pflag.FlagSet, count *int, linkage *stm.Linkage, connected *bool, refits *int) {
	autoCountFlag(flags, count, "segments", "join the units into this `many` segments, or auto to try a range")
	flags.StringVar((*string)(linkage), "linkage", "", "`how` units are joined: kmeans (the default), ward, or average for well-parted groups of very unequal size")
	flags.BoolVar(connected, "connected", false, "keep each segment in one piece on the grid, by Ward's method")
	flags.Func("refits", "measure the stability of segments, or of auto units, by this `many` refits; 0 saves their time (default 5)", func(text string) (err error) {
		*refits, err = strconv.Atoi(text)
		if err != nil || *refits < 0 {
			return errors.New("give a whole number, 0 or more")
		}
		if *refits == 0 {
			*refits = stm.NoRefits
		}
		return nil
	})
}
