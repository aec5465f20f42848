#include "textflag.h"
#include "instructions_arm64.h"

// The kernels in this file yield stored numbers, so they follow package exact
// operation for operation and never fuse a product with a sum. They take a
// positive multiple of four values, unless they say otherwise.

// ADD_SQUARE adds (Vx - Vw)² to Vsum, and spoils Vx.
#define ADD_SQUARE(x, w, sum) FSUB_2D(w, x, x); FMUL_2D(x, x, x); FADD_2D(x, sum, sum)

// ADD_PRODUCT adds Vweight·Vvalue to Vsum, and spoils Vvalue.
#define ADD_PRODUCT(weight, value, sum) FMUL_2D(weight, value, value); FADD_2D(value, sum, sum)

// addSquaresNEON takes a positive multiple of eight values.
TEXT ·addSquaresNEON(SB), NOSPLIT, $0-56
	MOVD partials+0(FP), R0
	MOVD x_base+8(FP), R1
	MOVD x_len+16(FP), R2
	MOVD w_base+32(FP), R3
	VLD1 (R0), [V0.D2, V1.D2, V2.D2, V3.D2]

loop:
	VLD1.P 32(R1), [V4.S4, V5.S4]
	VLD1.P 32(R3), [V6.S4, V7.S4]
	WIDEN(4, 16, 17)
	WIDEN(5, 18, 19)
	WIDEN(6, 20, 21)
	WIDEN(7, 22, 23)
	ADD_SQUARE(16, 20, 0)
	ADD_SQUARE(17, 21, 1)
	ADD_SQUARE(18, 22, 2)
	ADD_SQUARE(19, 23, 3)
	SUB    $8, R2
	CBNZ   R2, loop
	VST1   [V0.D2, V1.D2, V2.D2, V3.D2], (R0)
	RET

TEXT ·addFixedNEON(SB), NOSPLIT, $0-88
	MOVD  sums_base+0(FP), R0
	MOVD  row_base+24(FP), R1
	MOVD  row_len+32(FP), R2
	MOVD  scales_base+48(FP), R3
	FMOVD sign+72(FP), F6
	FMOVD rounder+80(FP), F7
	VDUP  V6.D[0], V6.D2
	VDUP  V7.D[0], V7.D2

loop:
	VLD1.P 16(R1), [V2.S4]
	WIDEN(2, 0, 1)
	VLD1.P 32(R3), [V2.D2, V3.D2]
	FMUL_2D(2, 0, 0)
	FMUL_2D(3, 1, 1)
	FMUL_2D(6, 0, 0)
	FMUL_2D(6, 1, 1)
	FADD_2D(7, 0, 0)
	FADD_2D(7, 1, 1)
	VSUB   V7.D2, V0.D2, V0.D2
	VSUB   V7.D2, V1.D2, V1.D2
	VLD1   (R0), [V2.D2, V3.D2]
	VADD   V2.D2, V0.D2, V0.D2
	VADD   V3.D2, V1.D2, V1.D2
	VST1.P [V0.D2, V1.D2], 32(R0)
	SUB    $4, R2
	CBNZ   R2, loop
	RET

// ADD_SIGNED adds value - offset to sum, negated where V31 is all ones.
#define ADD_SIGNED(value, offset, sum) \
	VSUB offset.D2, value.D2, value.D2 \
	VEOR V31.B16, value.B16, value.B16 \
	VSUB V31.D2, value.D2, value.D2    \
	VADD value.D2, sum.D2, sum.D2

TEXT ·addBytesNEON(SB), NOSPLIT, $0-80
	MOVD sums_base+0(FP), R0
	MOVD bytes_base+24(FP), R1
	MOVD bytes_len+32(FP), R2
	MOVD offsets_base+48(FP), R3
	MOVD sign+72(FP), R4
	ASR  $1, R4
	VDUP R4, V31.D2

loop:
	VLD1.P 8(R1), [V0.B8]
	VUXTL  V0.B8, V0.H8
	VUXTL  V0.H4, V1.S4
	VUXTL2 V0.H8, V3.S4
	VUXTL  V1.S2, V0.D2
	VUXTL2 V1.S4, V1.D2
	VUXTL  V3.S2, V2.D2
	VUXTL2 V3.S4, V3.D2
	VLD1.P 64(R3), [V4.D2, V5.D2, V6.D2, V7.D2]
	VLD1   (R0), [V16.D2, V17.D2, V18.D2, V19.D2]
	ADD_SIGNED(V0, V4, V16)
	ADD_SIGNED(V1, V5, V17)
	ADD_SIGNED(V2, V6, V18)
	ADD_SIGNED(V3, V7, V19)
	VST1.P [V16.D2, V17.D2, V18.D2, V19.D2], 64(R0)
	SUB    $8, R2
	CBNZ   R2, loop
	RET

TEXT ·addScaledNEON(SB), NOSPLIT, $0-56
	MOVD  totals_base+0(FP), R0
	MOVD  totals_len+8(FP), R1
	MOVD  values_base+32(FP), R2
	FMOVD weight+24(FP), F4
	VDUP  V4.D[0], V4.D2

loop:
	VLD1   (R0), [V0.D2, V1.D2]
	VLD1.P 32(R2), [V2.D2, V3.D2]
	ADD_PRODUCT(4, 2, 0)
	ADD_PRODUCT(4, 3, 1)
	VST1.P [V0.D2, V1.D2], 32(R0)
	SUB    $4, R1
	CBNZ   R1, loop
	RET

TEXT ·approachNEON(SB), NOSPLIT, $0-56
	MOVD  w_base+0(FP), R0
	MOVD  w_len+8(FP), R1
	MOVD  x_base+24(FP), R2
	FMOVS share+48(FP), F6
	FMOVS flush+52(FP), F7
	VDUP  V6.S[0], V6.S4
	VDUP  V7.S[0], V7.S4

loop:
	VLD1   (R0), [V4.S4]
	VLD1.P 16(R2), [V5.S4]
	FSUB_4S(4, 5, 5)
	FADD_4S(7, 5, 5)
	FSUB_4S(7, 5, 5)
	FMUL_4S(6, 5, 5)
	FADD_4S(5, 4, 4)
	VST1.P [V4.S4], 16(R0)
	SUB    $4, R1
	CBNZ   R1, loop
	RET

// combineNEON takes a positive multiple of sixteen totals, and keeps each
// sixteen in registers while all the rows go by.
TEXT ·combineNEON(SB), NOSPLIT, $0-80
	MOVD totals_base+0(FP), R0
	MOVD totals_len+8(FP), R1
	MOVD matrix_base+48(FP), R2
	MOVD stride+72(FP), R3

strip:
	ADD  $64, R0, R7
	VLD1 (R0), [V0.D2, V1.D2, V2.D2, V3.D2]
	VLD1 (R7), [V4.D2, V5.D2, V6.D2, V7.D2]
	MOVD weights_base+24(FP), R4
	MOVD weights_len+32(FP), R5
	MOVD R2, R6

row:
	VLD1R.P 8(R4), [V24.D2]
	ADD     $64, R6, R8
	VLD1    (R6), [V16.D2, V17.D2, V18.D2, V19.D2]
	VLD1    (R8), [V20.D2, V21.D2, V22.D2, V23.D2]
	ADD_PRODUCT(24, 16, 0)
	ADD_PRODUCT(24, 17, 1)
	ADD_PRODUCT(24, 18, 2)
	ADD_PRODUCT(24, 19, 3)
	ADD_PRODUCT(24, 20, 4)
	ADD_PRODUCT(24, 21, 5)
	ADD_PRODUCT(24, 22, 6)
	ADD_PRODUCT(24, 23, 7)
	ADD     R3<<3, R6
	SUB     $1, R5
	CBNZ    R5, row
	VST1    [V0.D2, V1.D2, V2.D2, V3.D2], (R0)
	VST1    [V4.D2, V5.D2, V6.D2, V7.D2], (R7)
	ADD     $128, R0
	ADD     $128, R2
	SUB     $16, R1
	CBNZ    R1, strip
	RET
