package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// scoreGroup takes eight listed rows at a time, each with the group's units across the lanes.
// Those fill a vector of AVX2, so only the products use a wider one. That form needs VNNI.
func (s instructionSet) scoreGroup(multiplier instructionSet) {
	multiplier.function("scoreGroup", "func(scores []int32, bounds []float32, stride int, rows []int16, norms, listed, panel []int32, pairs int, rounding, allowance float32)")
	gathered := build.AllocLocal(s.width)
	listed := base("listed")
	listedEnd := build.AllocLocal(8)
	end := length("listed")
	build.LEAQ(element(listed, end, 4), end)
	build.MOVQ(end, listedEnd)
	rowAt := func(r int) reg.GPVirtual {
		row := build.GP64()
		build.MOVLQSX(operand.Mem{Base: listed, Disp: 4 * r}, row)
		return row
	}

	build.Label("tile")
	rowBytes := build.Load(build.Param("pairs"), build.GP64())
	build.SHLQ(operand.U8(2), rowBytes)
	norms := base("norms")
	var rows [8]reg.Register
	for r := range rows {
		row, norm := rowAt(r), build.GP32()
		build.MOVL(element(norms, row, 4), norm)
		build.MOVL(norm, gathered.Offset(4*r))
		build.IMULQ(rowBytes, row)
		build.ADDQ(base("rows"), row)
		rows[r] = row
	}
	var sums [8]reg.VecVirtual
	if multiplier.wide() {
		sums = multiplier.sumPairsByTwos(rows, rowBytes)
	} else {
		sums = multiplier.sumPairs(rows, rowBytes)
	}

	scores := base("scores")
	for r, sum := range sums {
		row := rowAt(r)
		build.SHLQ(operand.U8(5), row)
		build.VMOVDQU(sum, element(scores, row, 1))
	}
	squared, lengths, constant := s.leastOfEach(sums), s.vector(), s.vector()
	build.VCVTDQ2PS(squared, squared)
	build.VCVTDQ2PS(gathered, lengths)
	build.VADDPS(squared, squared, squared)
	build.VADDPS(lengths, squared, squared)
	build.VBROADCASTSS(address("rounding"), constant)
	build.VSUBPS(constant, squared, squared)
	build.VMAXPS(s.zero(), squared, squared)
	build.VSQRTPS(squared, squared)
	build.VBROADCASTSS(address("allowance"), constant)
	build.VSUBPS(constant, squared, squared)
	build.VMOVUPS(squared, gathered)
	bounds, stride := base("bounds"), build.Load(build.Param("stride"), build.GP64())
	for r := range sums {
		row, bound := rowAt(r), build.GP32()
		build.IMULQ(stride, row)
		build.MOVL(gathered.Offset(4*r), bound)
		build.MOVL(bound, element(bounds, row, 4))
	}
	build.ADDQ(operand.U8(4*len(sums)), listed)
	build.CMPQ(listed, listedEnd)
	build.JCS(operand.LabelRef("tile"))
	finish()
}

// A sketch's width in pairs is a multiple of pairsPerStep, and a group's cells for one pair take groupBytes.
const pairsPerStep, groupBytes = 4, 32

// sumPairs returns each row's scores for the group.
func (s instructionSet) sumPairs(rows [8]reg.Register, rowBytes reg.Register) (sums [8]reg.VecVirtual) {
	panel := base("panel")
	for r := range sums {
		sums[r] = s.vector()
		build.VMOVDQU(operand.Mem{Base: panel}, sums[r])
	}
	loop(rowBytes, 4*pairsPerStep, func(at reg.Register) {
		for pair := range pairsPerStep {
			weights := s.vector()
			build.VMOVDQU(element(panel, at, 8).Offset((pair+1)*groupBytes), weights)
			for r, sum := range sums {
				products := s.vector()
				build.VBROADCASTSS(element(rows[r], at, 1).Offset(4*pair), products)
				build.VPMADDWD(weights, products, products)
				build.VPADDD(products, sum, sum)
			}
		}
	})
	return sums
}

// sumPairsByTwos is sumPairs with two neighbouring lanes for each unit: one for the even pairs, and one for the odd.
func (s instructionSet) sumPairsByTwos(rows [8]reg.Register, rowBytes reg.Register) (sums [8]reg.VecVirtual) {
	sources := build.GLOBL("pairsByUnit", build.RODATA|build.NOPTR)
	for lane := range 16 {
		build.DATA(4*lane, operand.U32(uint32(lane/2+lane%2*8)))
	}
	panel, byUnit := base("panel"), s.vector()
	build.VMOVDQU32(sources, byUnit)
	var wideSums [8]reg.VecVirtual
	for r := range wideSums {
		wideSums[r] = s.zero()
	}
	loop(rowBytes, 4*pairsPerStep, func(at reg.Register) {
		for pair := 0; pair < pairsPerStep; pair += 2 {
			weights := s.vector()
			build.VPERMD(element(panel, at, 8).Offset((pair+1)*groupBytes), byUnit, weights)
			for r, sum := range wideSums {
				values := s.vector()
				build.VPBROADCASTQ(element(rows[r], at, 1).Offset(4*pair), values)
				build.VPDPWSSD(weights, values, sum)
			}
		}
	})
	for r, sum := range wideSums {
		odd := s.vector()
		build.VPSRLQ(operand.U8(32), sum, odd)
		build.VPADDD(odd, sum, sum)
		sums[r] = build.YMM()
		build.VPMOVQD(sum, sums[r])
		build.VPADDD(operand.Mem{Base: panel}, sums[r], sums[r])
	}
	return sums
}

// leastOfEach returns a vector whose lane r is the least int32 of v[r].
func (s instructionSet) leastOfEach(v [8]reg.VecVirtual) reg.VecVirtual {
	merge := func(a, b reg.VecVirtual, low, high func(...operand.Op)) reg.VecVirtual {
		lows := s.vector()
		low(b, a, lows)
		high(b, a, a)
		build.VPMINSD(lows, a, a)
		return a
	}
	halves := func(which operand.U8) func(...operand.Op) {
		return func(o ...operand.Op) { build.VPERM2I128(which, o[0], o[1], o[2]) }
	}
	quad := func(v []reg.VecVirtual) reg.VecVirtual {
		first := merge(v[0], v[1], build.VPUNPCKLDQ, build.VPUNPCKHDQ)
		second := merge(v[2], v[3], build.VPUNPCKLDQ, build.VPUNPCKHDQ)
		return merge(first, second, build.VPUNPCKLQDQ, build.VPUNPCKHQDQ)
	}
	return merge(quad(v[:4]), quad(v[4:]), halves(0x20), halves(0x31))
}

func (s instructionSet) loosen() {
	s.function("loosen", "func(bounds, drifts []float32) float32")
	bounds, drifts := base("bounds"), base("drifts")
	least := s.vector()
	build.VMOVUPS(operand.Mem{Base: bounds}, least)
	loop(length("bounds"), s.width/4, func(i reg.Register) {
		bound := s.vector()
		build.VMOVUPS(element(bounds, i, 4), bound)
		build.VSUBPS(element(drifts, i, 4), bound, bound)
		build.VMOVUPS(bound, element(bounds, i, 4))
		build.VMINPS(bound, least, least)
	})
	finish(s.fold(least, build.VMINPS))
}
