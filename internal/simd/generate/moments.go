package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/reg"
)

func (s instructionSet) ranges() {
	s.function("ranges", "func(values, lowest, highest, smallest []float32, totals []float64)")
	values, totals := base("values"), base("totals")
	lowest, highest, smallest := base("lowest"), base("highest"), base("smallest")
	magnitude, zero := s.magnitudeMask(build.VPSRLD), s.zero()
	loop(length("values"), s.width/4, func(i reg.Register) {
		value := s.vector()
		build.PREFETCHT0(element(values, i, 4).Offset(stripsAhead))
		build.VMOVUPS(element(values, i, 4), value)
		s.keepExtreme(build.VMINPS, value, element(lowest, i, 4))
		s.keepExtreme(build.VMAXPS, value, element(highest, i, 4))
		build.VANDPS(magnitude, value, value)
		s.keepLeastAboveZero(build.VPCMPEQD, build.VMINPS, value, zero, element(smallest, i, 4))
		for half := range 2 {
			wide, total := s.vector(), element(totals, i, 8).Offset(half*s.width)
			build.VCVTPS2PD(element(values, i, 4).Offset(half*s.width/2), wide)
			build.VADDPD(total, wide, wide)
			build.VMOVUPD(wide, total)
		}
	})
	finish()
}

func (s instructionSet) squares() {
	s.function("squares", "func(values []float32, means, factors, coarse, fine, least []float64)")
	values, means, factors := base("values"), base("means"), base("factors")
	coarse, fine, least := base("coarse"), base("fine"), base("least")
	zero := s.zero()
	loop(length("values"), s.width/8, func(i reg.Register) {
		square, before, rest := s.vector(), s.vector(), s.vector()
		build.PREFETCHT0(element(values, i, 4).Offset(stripsAhead))
		build.VCVTPS2PD(element(values, i, 4), square)
		build.VSUBPD(element(means, i, 8), square, square)
		build.VMULPD(element(factors, i, 8), square, square)
		build.VMULPD(square, square, square)
		build.VMOVUPD(element(coarse, i, 8), before)
		build.VADDPD(square, before, rest)
		build.VMOVUPD(rest, element(coarse, i, 8))
		build.VSUBPD(before, rest, rest)
		build.VSUBPD(rest, square, rest)
		build.VADDPD(element(fine, i, 8), rest, rest)
		build.VMOVUPD(rest, element(fine, i, 8))
		s.keepLeastAboveZero(build.VPCMPEQQ, build.VMINPD, square, zero, element(least, i, 8))
	})
	finish()
}
