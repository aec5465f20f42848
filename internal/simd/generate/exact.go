package main

import (
	"sync"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The kernels in this file yield stored numbers, so they follow package exact
// operation for operation and never fuse a product with a sum.

// tailMasks is eight lanes set, then eight clear: a window on it masks a tail.
var tailMasks = sync.OnceValue(func() operand.Mem {
	masks := build.GLOBL("tailMasks", build.RODATA|build.NOPTR)
	for lane := range 16 {
		build.DATA(4*lane, operand.I32(int32(lane/8-1)))
	}
	return masks
})

func (s instructionSet) distance() {
	tailMasks()
	s.function("distance", "func(x, w []float32) float64")
	finish(s.referenceDistance(base("x"), base("w"), length("x")))
}

func (s instructionSet) distances() {
	tailMasks()
	s.function("distances", "func(squared []float64, rows []float32, listed []int32, prototypes []float32, units []int32, columns int)")
	squared := base("squared")
	loop(length("squared"), 1, func(at reg.Register) {
		columns := build.Load(build.Param("columns"), build.GP64())
		start := func(matrix, numbers string) reg.Register {
			pointer := build.GP64()
			build.MOVLQSX(element(base(numbers), at, 4), pointer)
			build.IMULQ(columns, pointer)
			build.LEAQ(element(base(matrix), pointer, 4), pointer)
			return pointer
		}
		build.VMOVSD(s.referenceDistance(start("rows", "listed"), start("prototypes", "units"), columns), element(squared, at, 8))
	})
	finish()
}

// referenceDistance overwrites n.
func (s instructionSet) referenceDistance(x, w, n reg.Register) reg.Register {
	partials := []reg.VecVirtual{s.zero()}
	if !s.wide() {
		partials = append(partials, s.zero())
	}
	addSquare := func(partial reg.VecVirtual, x, w operand.Op) {
		difference, other := s.vector(), s.vector()
		build.VCVTPS2PD(x, difference)
		build.VCVTPS2PD(w, other)
		build.VSUBPD(other, difference, difference)
		build.VMULPD(difference, difference, difference)
		build.VADDPD(difference, partial, partial)
	}
	done := loop(n, 8, func(i reg.Register) {
		for half, partial := range partials {
			addSquare(partial, element(x, i, 4).Offset(16*half), element(w, i, 4).Offset(16*half))
		}
	})

	// Masked lanes read as zero in both rows, and add nothing.
	window := build.GP64()
	mask := build.YMM()
	xTail := build.YMM()
	wTail := build.YMM()
	build.LEAQ(tailMasks().Offset(32), window)
	build.SUBQ(done, n)
	build.JZ(operand.LabelRef("fold"))
	build.NEGQ(n)
	build.VMOVUPS(element(window, n, 4), mask)
	build.VMASKMOVPS(element(x, done, 4), mask, xTail)
	build.VMASKMOVPS(element(w, done, 4), mask, wTail)
	if s.wide() {
		addSquare(partials[0], xTail, wTail)
	} else {
		addSquare(partials[0], xTail.AsX(), wTail.AsX())
		build.VEXTRACTF128(operand.U8(1), xTail, xTail.AsX())
		build.VEXTRACTF128(operand.U8(1), wTail, wTail.AsX())
		addSquare(partials[1], xTail.AsX(), wTail.AsX())
	}

	build.Label("fold")
	total, upper := partials[0], partials[len(partials)-1]
	if s.wide() {
		upper = s.vector()
		build.VEXTRACTF64X4(operand.U8(1), total, upper.AsY())
	}
	build.VADDPD(upper.AsY(), total.AsY(), total.AsY())
	build.VEXTRACTF128(operand.U8(1), total.AsY(), upper.AsX())
	build.VADDPD(upper.AsX(), total.AsX(), total.AsX())
	build.VHADDPD(total.AsX(), total.AsX(), total.AsX())
	return total.AsX()
}

// addFixed rounds by adding the rounder and taking its bits away again, as
// AVX2 cannot convert to int64. Rounding to even is symmetric, so a sign of -1
// takes away just what a sign of 1 added.
func (s instructionSet) addFixed() {
	s.function("addFixed", "func(sums []int64, row []float32, scales []float64, sign, rounder float64)")
	sums := base("sums")
	row := base("row")
	scales := base("scales")
	sign := s.vector()
	rounder := s.vector()
	build.VBROADCASTSD(address("sign"), sign)
	build.VBROADCASTSD(address("rounder"), rounder)
	loop(length("row"), s.width/8, func(i reg.Register) {
		value := s.vector()
		build.VCVTPS2PD(element(row, i, 4), value)
		build.VMULPD(element(scales, i, 8), value, value)
		build.VMULPD(sign, value, value)
		build.VADDPD(rounder, value, value)
		build.VPSUBQ(rounder, value, value)
		build.VPADDQ(element(sums, i, 8), value, value)
		build.VMOVUPD(value, element(sums, i, 8))
	})
	finish()
}

func (s instructionSet) addBytes() {
	s.function("addBytes", "func(sums []int64, bytes []uint8, offsets []int64, sign int64)")
	sums := base("sums")
	bytes := base("bytes")
	offsets := base("offsets")
	sign := s.vector()
	build.VPBROADCASTQ(address("sign"), sign)
	loop(length("bytes"), s.width/4, func(i reg.Register) {
		for half := range 2 {
			value := s.vector()
			build.VPMOVZXBQ(element(bytes, i, 1).Offset(half*s.width/8), value)
			build.VPSUBQ(element(offsets, i, 8).Offset(half*s.width), value, value)
			build.VPMULDQ(sign, value, value)
			build.VPADDQ(element(sums, i, 8).Offset(half*s.width), value, value)
			build.VMOVUPD(value, element(sums, i, 8).Offset(half*s.width))
		}
	})
	finish()
}

func (s instructionSet) addScaled() {
	s.function("addScaled", "func(totals []float64, weight float64, values []float64)")
	totals := base("totals")
	values := base("values")
	weight := s.vector()
	build.VBROADCASTSD(address("weight"), weight)
	loop(length("totals"), s.width/8, func(i reg.Register) {
		term := s.vector()
		build.VMULPD(element(values, i, 8), weight, term)
		build.VADDPD(element(totals, i, 8), term, term)
		build.VMOVUPD(term, element(totals, i, 8))
	})
	finish()
}

func (s instructionSet) approach() {
	s.function("approach", "func(w, x []float32, share, flush float32)")
	w := base("w")
	x := base("x")
	share := s.vector()
	flush := s.vector()
	build.VBROADCASTSS(address("share"), share)
	build.VBROADCASTSS(address("flush"), flush)
	s.unrolled(length("w"), func(i reg.Register, vectors int) {
		for v := range vectors {
			value, move := s.vector(), s.vector()
			build.VMOVUPS(element(w, i, 4).Offset(v*s.width), value)
			build.VMOVUPS(element(x, i, 4).Offset(v*s.width), move)
			build.VSUBPS(value, move, move)
			build.VADDPS(flush, move, move)
			build.VSUBPS(flush, move, move)
			build.VMULPS(share, move, move)
			build.VADDPS(move, value, value)
			build.VMOVUPS(value, element(w, i, 4).Offset(v*s.width))
		}
	})
	finish()
}
