package main

import (
	"math/bits"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These match package simd's.
const (
	lineupRows = 16
	heatUnits  = 5
)

// rowPointers returns the address of each of eight rows, given where they start in cells of four bytes.
func rowPointers(rows, starts reg.Register) (pointers [8]reg.Register) {
	for r := range pointers {
		pointers[r] = build.GP64()
		build.MOVLQSX(operand.Mem{Base: starts, Disp: 4 * r}, pointers[r])
		build.LEAQ(element(rows, pointers[r], 4), pointers[r])
	}
	return pointers
}

// quadMask returns a mask of the first n mod 4 lanes of four.
func quadMask(n reg.Register) reg.Register {
	window, tail, mask := build.GP64(), build.GP64(), build.XMM()
	build.LEAQ(tailMasks().Offset(32), window)
	build.MOVQ(n, tail)
	build.ANDQ(operand.U8(3), tail)
	build.NEGQ(tail)
	build.VMOVUPS(element(window, tail, 4), mask)
	return mask
}

// interleave transposes eight rows, four columns at a time.
func (s instructionSet) interleave() {
	tailMasks()
	s.function("interleave", "func(tile, norms, rows []float32, starts []int32, columns int)")
	columns := build.Load(build.Param("columns"), build.GP64())
	mask := quadMask(columns)
	rows := rowPointers(base("rows"), base("starts"))
	tile := base("tile")
	norms := [4]reg.VecVirtual{s.zero(), s.zero(), s.zero(), s.zero()}
	transpose := func(load func(low, high operand.Mem) reg.VecVirtual, j reg.Register) {
		var in, mixed [4]reg.VecVirtual
		for r := range in {
			in[r] = load(element(rows[r], j, 4), element(rows[r+4], j, 4))
		}
		for pair := range 2 {
			mixed[pair], mixed[pair+2] = s.vector(), s.vector()
			build.VUNPCKLPS(in[2*pair+1], in[2*pair], mixed[pair])
			build.VUNPCKHPS(in[2*pair+1], in[2*pair], mixed[pair+2])
		}
		for c, norm := range norms {
			column := s.vector()
			build.VSHUFPS([]operand.U8{0x44, 0xee}[c%2], mixed[c/2*2+1], mixed[c/2*2], column)
			build.VMOVUPS(column, operand.Mem{Base: tile, Disp: 4 * lineupRows * c})
			build.VFMADD231PS(column, column, norm)
		}
		build.ADDQ(operand.U32(4*4*lineupRows), tile)
	}
	done := loop(columns, 4, func(j reg.Register) {
		transpose(func(low, high operand.Mem) reg.VecVirtual {
			both := s.vector()
			build.VBROADCASTF128(low, both)
			build.VINSERTF128(operand.U8(1), high, both, both)
			return both
		}, j)
	})
	build.CMPQ(done, columns)
	build.JEQ(operand.LabelRef("fold"))
	transpose(func(low, high operand.Mem) reg.VecVirtual {
		both, upper := s.zero(), build.XMM()
		build.VMASKMOVPS(low, mask, both.AsX())
		build.VMASKMOVPS(high, mask, upper)
		build.VINSERTF128(operand.U8(1), upper, both, both)
		return both
	}, done)
	build.Label("fold")
	build.VADDPS(norms[1], norms[0], norms[0])
	build.VADDPS(norms[3], norms[2], norms[2])
	build.VADDPS(norms[2], norms[0], norms[0])
	build.VMOVUPS(norms[0], operand.Mem{Base: base("norms")})
	finish()
}

// standings is what the kernel keeps from heat to heat for one vector of a tile's rows.
type standings struct{ start, least, second, winner operand.Op }

// newStandings puts them on the stack where the registers have no room.
func (s instructionSet) newStandings() standings {
	if s.wide() {
		return standings{s.vector(), s.vector(), s.vector(), s.vector()}
	}
	return standings{build.AllocLocal(s.width), build.AllocLocal(s.width), build.AllocLocal(s.width), build.AllocLocal(s.width)}
}

// rank scores a tile against every heat, and keeps each row's two least scores.
// It compares them as integers, which leaves the multipliers to the next heat.
func (s instructionSet) rank() {
	s.function("rank", "func(winners []int32, margins, tile, norms, heats []float32, limits *[6]float32, rows []float32, next []int32, pace int)")
	limits := build.Load(build.Param("limits"), build.GP64())
	limit := func(index int) reg.VecVirtual {
		v := s.vector()
		build.VBROADCASTSS(operand.Mem{Base: limits, Disp: 4 * index}, v)
		return v
	}
	const shrink, slack, largestNorm, ceiling, floor, three = 0, 1, 2, 3, 4, 5
	norms := base("norms")
	parts := make([]standings, 4*lineupRows/s.width)
	for p := range parts {
		parts[p] = s.newStandings()
		start, highest := limit(shrink), limit(ceiling)
		build.VMULPS(s.vectorAt(norms, p), start, start)
		build.VMOVUPS(start, parts[p].start)
		build.VMOVUPS(highest, parts[p].least)
		build.VMOVUPS(highest, parts[p].second)
		build.VMOVUPS(s.zero(), parts[p].winner)
	}
	heats, heatsEnd := base("heats"), length("heats")
	build.LEAQ(element(heats, heatsEnd, 4), heatsEnd)
	tileEnd := length("tile")
	build.LEAQ(element(base("tile"), tileEnd, 4), tileEnd)
	fetchNext := newTilePrefetcher()

	build.Label("heat")
	var sums [2][heatUnits]reg.VecVirtual
	for unit := range heatUnits {
		bias := s.vector()
		build.VBROADCASTSS(operand.Mem{Base: heats, Disp: 4 * unit}, bias)
		for p, part := range parts {
			sums[p][unit] = s.vector()
			build.VADDPS(part.start, bias, sums[p][unit])
		}
		if s.wide() {
			sums[1][unit] = s.zero()
		}
	}
	build.ADDQ(operand.U8(4*heatUnits), heats)
	tile := base("tile")
	build.Label("columns")
	s.addTwoColumns(sums, tile, heats)
	fetchNext()
	build.ADDQ(operand.U8(2*4*heatUnits), heats)
	build.ADDQ(operand.U32(2*4*lineupRows), tile)
	build.CMPQ(tile, tileEnd)
	build.JCS(operand.LabelRef("columns"))
	for unit := 0; s.wide() && unit < heatUnits; unit++ {
		build.VADDPS(sums[1][unit], sums[0][unit], sums[0][unit])
	}
	for p, part := range parts {
		s.takeInHeat(part, sums[p], heats)
	}
	build.ADDQ(operand.U8(4*heatUnits), heats)
	build.CMPQ(heats, heatsEnd)
	build.JCS(operand.LabelRef("heat"))

	for p, part := range parts {
		near, far, lengths, winner := s.vector(), s.vector(), s.vector(), s.vector()
		build.VPMAXSD(part.least, s.zero(), near)
		build.VPMAXSD(part.second, s.zero(), far)
		build.VADDPS(s.vectorAt(norms, p), near, lengths)
		build.VMULPS(limit(three), lengths, lengths)
		build.VMINPS(limit(largestNorm), lengths, lengths)
		build.VADDPS(s.vectorAt(norms, p), lengths, lengths)
		build.VFMADD231PS(limit(slack), lengths, near)
		build.VSQRTPS(near, near)
		build.VSQRTPS(far, far)
		build.VSUBPS(near, far, far)
		build.VSUBPS(limit(floor), far, far)
		// This also turns NaN into 0.
		build.VMAXPS(s.zero(), far, far)
		build.VMOVUPS(far, s.vectorAt(base("margins"), p))
		build.VMOVUPS(part.winner, winner)
		build.VMOVUPS(winner, s.vectorAt(base("winners"), p))
	}
	finish()
}

// addTwoColumns keeps ten sums going, so that none waits for its last product. Those of
// AVX2 are for the two halves of the rows, and those of AVX-512 for the even and the odd columns.
func (s instructionSet) addTwoColumns(sums [2][heatUnits]reg.VecVirtual, tile, heats reg.Register) {
	for column := range 2 {
		values := make([]reg.VecVirtual, 4*lineupRows/s.width)
		for p := range values {
			values[p] = s.vector()
			build.VMOVUPS(s.vectorAt(tile, len(values)*column+p), values[p])
		}
		for unit := range heatUnits {
			stored := operand.Mem{Base: heats, Disp: 4 * (column*heatUnits + unit)}
			if s.wide() {
				build.VFMADD231PS_BCST(stored, values[0], sums[column][unit])
				continue
			}
			weight := s.vector()
			build.VBROADCASTSS(stored, weight)
			for p, value := range values {
				build.VFMADD231PS(weight, value, sums[p][unit])
			}
		}
	}
}

// takeInHeat updates the standings by a heat's scores. numbers points at its units' numbers.
func (s instructionSet) takeInHeat(part standings, scores [heatUnits]reg.VecVirtual, numbers reg.Register) {
	least, second, winner := s.vector(), s.vector(), s.vector()
	build.VMOVUPS(part.least, least)
	build.VMOVUPS(part.second, second)
	build.VMOVUPS(part.winner, winner)
	for unit, score := range scores {
		number := operand.Mem{Base: numbers, Disp: 4 * unit}
		other := s.vector()
		if s.wide() {
			leads := build.K()
			build.VPCMPGTD(score, least, leads)
			build.VBROADCASTSS(number, leads, winner)
		} else {
			leads := s.vector()
			build.VPCMPGTD(score, least, leads)
			build.VBROADCASTSS(number, other)
			build.VBLENDVPS(leads, other, winner, winner)
		}
		build.VPMAXSD(score, least, other)
		build.VPMINSD(other, second, second)
		build.VPMINSD(score, least, least)
	}
	build.VMOVUPS(least, part.least)
	build.VMOVUPS(second, part.second)
	build.VMOVUPS(winner, part.winner)
}

// newTilePrefetcher returns a step that asks for two lines of the next tile's rows, and moves on
// by pace/65536 of a row. It takes one row after another, since memory serves neighbouring lines fastest.
func newTilePrefetcher() func() {
	rows, next := base("rows"), base("next")
	pace := build.Load(build.Param("pace"), build.GP64())
	columns := length("tile")
	build.SHRQ(operand.U8(bits.TrailingZeros(lineupRows)), columns)
	progress := build.GP64()
	build.XORQ(progress, progress)
	return func() {
		start, column := build.GP64(), build.GP64()
		build.MOVQ(progress, start)
		build.SHRQ(operand.U8(16), start)
		build.MOVLQSX(element(next, start, 4), start)
		build.MOVWQZX(progress.As16(), column)
		build.IMULQ(columns, column)
		build.SHRQ(operand.U8(16), column)
		build.ADDQ(column, start)
		build.PREFETCHT0(element(rows, start, 4))
		build.PREFETCHT0(element(rows, start, 4).Offset(cacheLine))
		build.ADDQ(pace, progress)
	}
}

func (s instructionSet) spend() {
	s.function("spend", "func(margins []float32, winners []int32, losses []float32, shrink float32)")
	margins, winners, losses := base("margins"), base("winners"), base("losses")
	shrink := s.vector()
	build.VBROADCASTSS(address("shrink"), shrink)
	loop(length("margins"), s.width/4, func(i reg.Register) {
		// A gather instruction is slower than this on many processors.
		var halves [2]reg.VecVirtual
		for h := range halves {
			halves[h] = s.vector()
			for lane := range 4 {
				winner := build.GP64()
				build.MOVLQSX(element(winners, i, 4).Offset(16*h+4*lane), winner)
				if lane == 0 {
					build.VBROADCASTSS(element(losses, winner, 4), halves[h])
					continue
				}
				loss := s.vector()
				build.VBROADCASTSS(element(losses, winner, 4), loss)
				build.VBLENDPS(operand.U8(0x11<<lane), loss, halves[h], halves[h])
			}
		}
		build.VBLENDPS(operand.U8(0xf0), halves[1], halves[0], halves[0])
		margin := s.vector()
		build.VMULPS(element(margins, i, 4), shrink, margin)
		build.VSUBPS(halves[0], margin, margin)
		build.VMOVUPS(margin, element(margins, i, 4))
	})
	finish()
}
