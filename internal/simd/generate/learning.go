package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// transpose turns eight rows of src, four columns at a time, into eight columns of dst.
func (s instructionSet) transpose() {
	s.function("transpose", "func(dst []float32, dstStride int, src []float32, srcStride, columns int)")
	dst, src := base("dst"), base("src")
	dstStep, threeDst := strideInBytes("dstStride", 2)
	srcStep, threeSrc := strideInBytes("srcStride", 2)
	lower := build.GP64()
	build.LEAQ(element(src, srcStep, 4), lower)
	loop(build.Load(build.Param("columns"), build.GP64()), 4, func(reg.Register) {
		// Each vector takes four cells of a row, and four of the row that is four below it.
		var rows, pairs [4]reg.VecVirtual
		for r, cells := range fourRows(src, srcStep, threeSrc) {
			rows[r], pairs[r] = s.vector(), s.vector()
			build.VMOVUPS(cells, rows[r].AsX())
			build.VINSERTF128(operand.U8(1), fourRows(lower, srcStep, threeSrc)[r], rows[r], rows[r])
		}
		build.VUNPCKLPS(rows[1], rows[0], pairs[0])
		build.VUNPCKHPS(rows[1], rows[0], pairs[1])
		build.VUNPCKLPS(rows[3], rows[2], pairs[2])
		build.VUNPCKHPS(rows[3], rows[2], pairs[3])
		build.VUNPCKLPD(pairs[2], pairs[0], rows[0])
		build.VUNPCKHPD(pairs[2], pairs[0], rows[1])
		build.VUNPCKLPD(pairs[3], pairs[1], rows[2])
		build.VUNPCKHPD(pairs[3], pairs[1], rows[3])
		for r, cells := range fourRows(dst, dstStep, threeDst) {
			build.VMOVUPS(rows[r], cells)
		}
		build.ADDQ(operand.U8(16), src)
		build.ADDQ(operand.U8(16), lower)
		build.LEAQ(element(dst, dstStep, 4), dst)
	})
	finish()
}

// These are predicates of VCMPPS.
const isLess, isAtMost = operand.U8(0x11), operand.U8(0x12)

// gate copies the values whose gates are above 0, and writes 0 for the others.
func (s instructionSet) gate() {
	s.function("gate", "func(dst, values, gates []float32)")
	dst, values, gates := base("dst"), base("values"), base("gates")
	zero := s.zero()
	loop(length("dst"), 8, func(i reg.Register) {
		open := s.vector()
		build.VCMPPS(isLess, element(gates, i, 4), zero, open)
		build.VANDPS(element(values, i, 4), open, open)
		build.VMOVUPS(open, element(dst, i, 4))
	})
	finish()
}

// misses is simd.Kernels.Misses.
func (s instructionSet) misses() {
	s.function("misses", "func(dst, outputs, targets, lowest, highest []float32)")
	dst, outputs, targets := base("dst"), base("outputs"), base("targets")
	lowest, highest := base("lowest"), base("highest")
	loop(length("dst"), 8, func(i reg.Register) {
		load := func(values reg.Register) reg.VecVirtual {
			v := s.vector()
			build.VMOVUPS(element(values, i, 4), v)
			return v
		}
		// both marks where a < b and c <= d.
		both := func(a, b, c, d reg.VecVirtual) reg.VecVirtual {
			first, second := s.vector(), s.vector()
			build.VCMPPS(isLess, b, a, first)
			build.VCMPPS(isAtMost, d, c, second)
			build.VANDPS(second, first, first)
			return first
		}
		output, target := load(outputs), load(targets)
		free := both(output, target, target, load(lowest))
		above := both(target, output, load(highest), target)
		build.VORPS(above, free, free)
		build.VSUBPS(target, output, output)
		build.VANDNPS(output, free, output)
		build.VMOVUPS(output, element(dst, i, 4))
	})
	finish()
}

// adam is adamPortable. Its factors are the fields of simd.AdamStep, and then the floor.
func (s instructionSet) adam() {
	s.function("adam", "func(weights, slopes, means, squares []float32, factors *[5]float32)")
	weights, slopes, means, squares := base("weights"), base("slopes"), base("means"), base("squares")
	pointer := build.Load(build.Param("factors"), build.GP64())
	var factors [5]reg.VecVirtual
	for k := range factors {
		factors[k] = s.vector()
		build.VBROADCASTSS(operand.Mem{Base: pointer, Disp: 4 * k}, factors[k])
	}
	rate, meanShare, squareShare, kept, floor := factors[0], factors[1], factors[2], factors[3], factors[4]
	loop(length("weights"), 8, func(i reg.Register) {
		approach := func(cells operand.Mem, value, share reg.VecVirtual) {
			build.VSUBPS(cells, value, value)
			build.VMULPS(share, value, value)
			build.VADDPS(cells, value, value)
			build.VMOVUPS(value, cells)
		}
		mean, square, weight := s.vector(), s.vector(), s.vector()
		build.VADDPS(element(slopes, i, 4), floor, mean)
		build.VMULPS(mean, mean, square)
		build.VADDPS(floor, square, square)
		approach(element(means, i, 4), mean, meanShare)
		approach(element(squares, i, 4), square, squareShare)
		build.VSQRTPS(square, square)
		build.VMULPS(rate, mean, mean)
		build.VDIVPS(square, mean, mean)
		build.VMULPS(element(weights, i, 4), kept, weight)
		build.VSUBPS(mean, weight, weight)
		build.VMOVUPS(weight, element(weights, i, 4))
	})
	finish()
}
