package main

import (
	"fmt"
	"math"
	"sync"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The kernels in this file serve Manhattan distance and rows with gaps. A term is a
// difference's square or size, times its column's factor.

// signless is all the bits of a float64 but its sign. Its upper half is the same for a float32.
var signless = sync.OnceValue(func() operand.Mem {
	mask := build.GLOBL("signless", build.RODATA|build.NOPTR)
	build.DATA(0, operand.U64(1<<63-1))
	return mask
})

func termName(sizes bool) string {
	if sizes {
		return "Sizes"
	}
	return "Squares"
}

// addTerms follows package exact operation for operation, on whole steps of eight columns.
func (s instructionSet) addTerms(sizes bool) {
	mask := signless()
	s.function("addWeighted"+termName(sizes), "func(partials *[8]float64, x, w, factors []float32)")
	out := operand.Mem{Base: build.Load(build.Param("partials"), build.GP64())}
	x := base("x")
	w := base("w")
	factors := base("factors")
	partials := []reg.VecVirtual{s.zero(), s.zero()}
	unsigned := s.vector()
	build.VBROADCASTSD(mask, unsigned)
	loop(length("x"), 8, func(i reg.Register) {
		for half, partial := range partials {
			term, other := s.vector(), s.vector()
			build.VCVTPS2PD(element(x, i, 4).Offset(16*half), term)
			build.VCVTPS2PD(element(w, i, 4).Offset(16*half), other)
			build.VSUBPD(other, term, term)
			if sizes {
				build.VANDPD(unsigned, term, term)
			} else {
				build.VMULPD(term, term, term)
			}
			build.VCVTPS2PD(element(factors, i, 4).Offset(16*half), other)
			build.VMULPD(other, term, term)
			build.VADDPD(term, partial, partial)
		}
	})
	for half, partial := range partials {
		build.VMOVUPD(partial, out.Offset(half*s.width))
	}
	finish()
}

// scoreTerms scores two rows against a panel of four vectors of units, in float32. The
// second row, its factors and its scores follow the first's.
func (s instructionSet) scoreTerms(sizes bool) {
	const rows, vectors = 2, 4
	mask := signless()
	s.function("score"+termName(sizes), "func(scores []float32, stride int, rows, factors []float32, columns int, panel []float32)")
	columns := build.Load(build.Param("columns"), build.GP64())
	values := [rows]reg.Register{base("rows"), build.GP64()}
	factors := [rows]reg.Register{base("factors"), build.GP64()}
	build.LEAQ(element(values[0], columns, 4), values[1])
	build.LEAQ(element(factors[0], columns, 4), factors[1])
	panel := base("panel")
	var sums [rows][vectors]reg.VecVirtual
	for r := range sums {
		for v := range vectors {
			sums[r][v] = s.zero()
		}
	}
	unsigned := s.vector()
	if sizes {
		build.VBROADCASTSS(mask.Offset(4), unsigned)
	}
	loop(columns, 1, func(j reg.Register) {
		var cells [vectors]reg.VecVirtual
		for v := range cells {
			cells[v] = s.vector()
			build.VMOVUPS(s.vectorAt(panel, v), cells[v])
		}
		for r := range sums {
			value, factor := s.vector(), s.vector()
			build.VBROADCASTSS(element(values[r], j, 4), value)
			build.VBROADCASTSS(element(factors[r], j, 4), factor)
			for v, cell := range cells {
				difference := s.vector()
				build.VSUBPS(cell, value, difference)
				if sizes {
					build.VANDPS(unsigned, difference, difference)
					build.VFMADD231PS(difference, factor, sums[r][v])
					continue
				}
				// The factor comes first, so that a gap's 0 never meets a square that has overflowed.
				scaled := s.vector()
				build.VMULPS(difference, factor, scaled)
				build.VFMADD231PS(difference, scaled, sums[r][v])
			}
		}
		build.ADDQ(operand.U32(uint32(vectors*s.width)), panel)
	})
	out := base("scores")
	stride := build.Load(build.Param("stride"), build.GP64())
	for r := range sums {
		for v, sum := range sums[r] {
			build.VMOVUPS(sum, s.vectorAt(out, v))
		}
		build.LEAQ(element(out, stride, 4), out)
	}
	finish()
}

// scoreMaxima is a product that takes the larger of two values where it would multiply them.
func (s instructionSet) scoreMaxima(vectors int) {
	s.function(fmt.Sprintf("scoreMaxima%d", vectors), "func(scores []float32, stride int, rows []float32, columns int, panel []float32)")
	// On some processors a maximum and a sum share their two ports, so the multipliers do the summing.
	ones, one := s.vector(), build.GP32()
	build.MOVL(operand.U32(math.Float32bits(1)), one)
	build.VMOVD(one, ones.AsX())
	build.VBROADCASTSS(ones.AsX(), ones)
	s.product(vectors, arithmetic{
		rowElement: 4, heldWeights: 1, cellsPerStep: 1, toScore: func(reg.VecVirtual) {},
		multiplyAdd: func(weights operand.Op, value, sum reg.VecVirtual) {
			larger := s.vector()
			build.VMAXPS(weights, value, larger)
			build.VFMADD231PS(larger, ones, sum)
		},
	})
}
