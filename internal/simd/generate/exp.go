package main

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// exps follows exact.Exp step by step, for results that are normal numbers.
func (s instructionSet) exps() {
	const ln2High, rounder = 0x1.62e42feep-1, 0x1.8p52
	constants := []float64{math.Log2E, rounder, ln2High, math.Ln2 - ln2High}
	const firstCoefficient = 4
	for n, factorial := 13.0, 6227020800.0; n >= 0; n, factorial = n-1, factorial/n {
		constants = append(constants, 1/factorial)
	}
	table := build.GLOBL("expConstants", build.RODATA|build.NOPTR)
	for at, value := range constants {
		build.DATA(8*at, operand.U64(math.Float64bits(value)))
	}
	constant := func(at int) reg.VecVirtual {
		v := s.vector()
		build.VBROADCASTSD(table.Offset(8*at), v)
		return v
	}

	s.function("exps", "func(values []float64)")
	values := base("values")
	loop(length("values"), s.width/8, func(i reg.Register) {
		r, shifted, k, part := s.vector(), s.vector(), s.vector(), s.vector()
		build.VMOVUPD(element(values, i, 8), r)
		build.VMULPD(constant(0), r, shifted)
		// Adding the rounder leaves the nearest whole number in the lowest bits.
		build.VADDPD(constant(1), shifted, shifted)
		build.VSUBPD(constant(1), shifted, k)
		for _, ln2 := range []int{2, 3} {
			build.VMULPD(constant(ln2), k, part)
			build.VSUBPD(part, r, r)
		}
		series := constant(firstCoefficient)
		for at := firstCoefficient + 1; at < len(constants); at++ {
			build.VMULPD(r, series, series)
			build.VADDPD(constant(at), series, series)
		}
		build.VPSLLQ(operand.U8(52), shifted, shifted)
		build.VPADDQ(shifted, series, series)
		build.VMOVUPD(series, element(values, i, 8))
	})
	finish()
}
