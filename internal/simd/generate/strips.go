package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// stripsAhead is how many bytes ahead to prefetch: the strips that follow are the next to be read.
const stripsAhead = 4096

func (s instructionSet) toFloat64() {
	s.function("toFloat64", "func(wide []float64, narrow []float32)")
	wide, narrow := base("wide"), base("narrow")
	loop(length("wide"), s.width/8, func(i reg.Register) {
		value := s.vector()
		build.PREFETCHT0(element(narrow, i, 4).Offset(stripsAhead))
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

func (s instructionSet) place() {
	s.function("place", "func(points []float32, values, centres, largest, smallest []float64, gain float64)")
	points, values, centres := base("points"), base("values"), base("centres")
	largest, smallest := base("largest"), base("smallest")
	gain, magnitude, zero := s.vector(), s.magnitudeMask(build.VPSRLQ), s.zero()
	build.VBROADCASTSD(address("gain"), gain)
	loop(length("values"), s.width/8, func(i reg.Register) {
		value, point := s.vector(), s.vector()
		build.VMOVUPD(element(values, i, 8), value)
		build.VSUBPD(element(centres, i, 8), value, value)
		build.VMULPD(gain, value, point)
		build.VCVTPD2PSY(point, point.AsX())
		build.VMOVUPS(point.AsX(), element(points, i, 4))
		build.VANDPD(magnitude, value, value)
		s.keepExtreme(build.VMAXPD, value, element(largest, i, 8))
		s.keepLeastAboveZero(build.VPCMPEQQ, build.VMINPD, value, zero, element(smallest, i, 8))
	})
	finish()
}

func (s instructionSet) sizes() {
	s.function("sizes", "func(values, largest, smallest []float32)")
	values, largest, smallest := base("values"), base("largest"), base("smallest")
	magnitude, zero := s.magnitudeMask(build.VPSRLD), s.zero()
	loop(length("values"), s.width/4, func(i reg.Register) {
		size := s.vector()
		build.PREFETCHT0(element(values, i, 4).Offset(stripsAhead))
		build.VANDPS(element(values, i, 4), magnitude, size)
		s.keepExtreme(build.VMAXPS, size, element(largest, i, 4))
		s.keepLeastAboveZero(build.VPCMPEQD, build.VMINPS, size, zero, element(smallest, i, 4))
	})
	finish()
}

func (s instructionSet) addTwice() {
	const notEqual = operand.U8(0x04)
	s.function("addTwice", "func(high, low, values []float64) int")
	totals, values := []reg.Register{base("high"), base("low")}, base("values")
	spills, zero := s.zero(), s.zero()
	loop(length("values"), s.width/8, func(i reg.Register) {
		rest := s.vector()
		build.VMOVUPD(element(values, i, 8), rest)
		for _, total := range totals {
			before, sum, part := s.vector(), s.vector(), s.vector()
			build.VMOVUPD(element(total, i, 8), before)
			build.VADDPD(rest, before, sum)
			build.VMOVUPD(sum, element(total, i, 8))
			build.VSUBPD(before, sum, part)
			build.VSUBPD(part, rest, rest)
			build.VSUBPD(part, sum, part)
			build.VSUBPD(part, before, before)
			build.VADDPD(before, rest, rest)
		}
		build.VMOVUPD(rest, element(values, i, 8))
		build.VCMPPD(notEqual, zero, rest, rest)
		build.VORPD(rest, spills, spills)
	})
	lanes := build.GP64()
	build.VMOVMSKPD(spills, lanes.As32())
	finish(lanes)
}

func (s instructionSet) scale() {
	s.function("scale", "func(points, values []float32, shifts, spreads, centres []float64, gain float64)")
	points, values := base("points"), base("values")
	shifts, spreads, centres := base("shifts"), base("spreads"), base("centres")
	gain := s.vector()
	build.VBROADCASTSD(address("gain"), gain)
	loop(length("points"), s.width/8, func(i reg.Register) {
		value := s.vector()
		build.PREFETCHT0(element(values, i, 4).Offset(stripsAhead))
		build.VCVTPS2PD(element(values, i, 4), value)
		build.VSUBPD(element(shifts, i, 8), value, value)
		build.VDIVPD(element(spreads, i, 8), value, value)
		build.VSUBPD(element(centres, i, 8), value, value)
		build.VMULPD(gain, value, value)
		build.VCVTPD2PSY(value, value.AsX())
		build.VMOVUPS(value.AsX(), element(points, i, 4))
	})
	finish()
}
