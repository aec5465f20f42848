package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func (s instructionSet) toFloat64() {
	s.function("toFloat64", "func(wide []float64, narrow []float32)")
	wide, narrow := base("wide"), base("narrow")
	loop(length("wide"), s.width/8, func(i reg.Register) {
		value := s.vector()
		// The strips that follow are most likely the next to be read.
		build.PREFETCHT0(element(narrow, i, 4).Offset(4096))
		build.VCVTPS2PD(element(narrow, i, 4), value)
		build.VMOVUPD(value, element(wide, i, 8))
	})
	finish()
}

func (s instructionSet) rescale() {
	s.function("rescale", "func(values, centres, spreads []float64)")
	values, centres, spreads := base("values"), base("centres"), base("spreads")
	loop(length("values"), s.width/8, func(i reg.Register) {
		value := s.vector()
		build.VMOVUPD(element(values, i, 8), value)
		build.VSUBPD(element(centres, i, 8), value, value)
		build.VDIVPD(element(spreads, i, 8), value, value)
		build.VMOVUPD(value, element(values, i, 8))
	})
	finish()
}

// place relies on VMAXPD and VMINPD keeping the operand in memory if the other is NaN.
func (s instructionSet) place() {
	s.function("place", "func(points []float32, values, centres, largest, smallest []float64, gain float64)")
	points, values, centres := base("points"), base("values"), base("centres")
	largest, smallest := base("largest"), base("smallest")
	gain, magnitude, zero := s.vector(), s.vector(), s.zero()
	build.VBROADCASTSD(address("gain"), gain)
	build.VPCMPEQD(zero, zero, magnitude)
	build.VPSRLQ(operand.U8(1), magnitude, magnitude)
	loop(length("values"), s.width/8, func(i reg.Register) {
		value, point, extreme := s.vector(), s.vector(), s.vector()
		build.VMOVUPD(element(values, i, 8), value)
		build.VSUBPD(element(centres, i, 8), value, value)
		build.VMULPD(gain, value, point)
		build.VCVTPD2PSY(point, point.AsX())
		build.VMOVUPS(point.AsX(), element(points, i, 4))
		build.VANDPD(magnitude, value, value)
		build.VMAXPD(element(largest, i, 8), value, extreme)
		build.VMOVUPD(extreme, element(largest, i, 8))
		// A size of 0 becomes NaN.
		build.VPCMPEQQ(zero, value, extreme)
		build.VORPD(extreme, value, value)
		build.VMINPD(element(smallest, i, 8), value, extreme)
		build.VMOVUPD(extreme, element(smallest, i, 8))
	})
	finish()
}
