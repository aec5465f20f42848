#include "go_asm.h"
#include "textflag.h"
#include "instructions_arm64.h"

// The kernels in this file take a multiple of eight values.

// SUM_LANES leaves the sum of V0 and V1's lanes in F0.
#define SUM_LANES FADD_4S(1, 0, 0); FADDP_4S(0, 0, 0); FADDP_4S(0, 0, 0)

TEXT ·lowestNEON(SB), NOSPLIT, $0-28
	MOVD scores_base+0(FP), R0
	MOVD scores_len+8(FP), R1
	VLD1 (R0), [V0.S4, V1.S4]

loop:
	VLD1.P 32(R0), [V2.S4, V3.S4]
	FMIN_4S(2, 0, 0)
	FMIN_4S(3, 1, 1)
	SUB    $8, R1
	CBNZ   R1, loop
	FMIN_4S(1, 0, 0)
	FMINV_4S(0, 0)
	FMOVS  F0, ret+24(FP)
	RET

TEXT ·belowNEON(SB), NOSPLIT, $0-64
	MOVD  units_base+0(FP), R0
	MOVD  scores_base+24(FP), R1
	MOVD  scores_len+32(FP), R2
	FMOVS threshold+48(FP), F0
	VDUP  V0.S[0], V0.S4
	MOVD  $0, R3                 // units found
	MOVD  $0, R4                 // the vector's first unit

vector:
	VLD1.P 32(R1), [V1.S4, V2.S4]
	FCMGE_4S(1, 0, 1)
	FCMGE_4S(2, 0, 2)

	// Narrow the eight answers to a byte each, and keep one bit of the byte.
	VUZP1 V2.H8, V1.H8, V1.H8
	VUZP1 V1.B16, V1.B16, V1.B16
	VMOV  V1.D[0], R5
	ANDS  $0x0101010101010101, R5
	BEQ   next

lane:
	RBIT R5, R6
	CLZ  R6, R6
	ADD  R6>>3, R4, R6
	MOVW R6, (R0)(R3<<2)
	ADD  $1, R3
	SUB  $1, R5, R6
	ANDS R6, R5
	BNE  lane

next:
	ADD  $8, R4
	CMP  R2, R4
	BLT  vector
	MOVD R3, ret+56(FP)
	RET

TEXT ·normNEON(SB), NOSPLIT, $0-28
	MOVD  row_base+0(FP), R0
	MOVD  row_len+8(FP), R1
	VMOVI $0, V0.B16
	VMOVI $0, V1.B16
	CBZ   R1, done

loop:
	VLD1.P 32(R0), [V2.S4, V3.S4]
	VFMLA  V2.S4, V2.S4, V0.S4
	VFMLA  V3.S4, V3.S4, V1.S4
	SUB    $8, R1
	CBNZ   R1, loop

done:
	SUM_LANES
	FMOVS F0, ret+24(FP)
	RET

TEXT ·roughDistanceNEON(SB), NOSPLIT, $0-52
	MOVD  x_base+0(FP), R0
	MOVD  x_len+8(FP), R1
	MOVD  w_base+24(FP), R2
	VMOVI $0, V0.B16
	VMOVI $0, V1.B16
	CBZ   R1, done

loop:
	VLD1.P 32(R0), [V2.S4, V3.S4]
	VLD1.P 32(R2), [V4.S4, V5.S4]
	FSUB_4S(4, 2, 2)
	FSUB_4S(5, 3, 3)
	VFMLA  V2.S4, V2.S4, V0.S4
	VFMLA  V3.S4, V3.S4, V1.S4
	SUB    $8, R1
	CBNZ   R1, loop

done:
	SUM_LANES
	FMOVS F0, ret+48(FP)
	RET

TEXT ·quantiseNEON(SB), NOSPLIT, $0-60
	MOVD  sketch_base+0(FP), R0
	MOVD  row_base+24(FP), R1
	MOVD  row_len+32(FP), R2
	FMOVS scale+48(FP), F4
	VDUP  V4.S[0], V4.S4
	VMOVI $0, V0.B16
	VMOVI $0, V1.B16
	CBZ   R2, done

loop:
	VLD1.P 32(R1), [V2.S4, V3.S4]
	FMUL_4S(4, 2, 2)
	FMUL_4S(4, 3, 3)
	FCVTNS_4S(2, 2)
	FCVTNS_4S(3, 3)
	MLA_4S(2, 2, 0)
	MLA_4S(3, 3, 1)
	VUZP1  V3.H8, V2.H8, V2.H8
	VST1.P [V2.H8], 16(R0)
	SUB    $8, R2
	CBNZ   R2, loop

done:
	VADD  V1.S4, V0.S4, V0.S4
	VADDV V0.S4, V0
	FMOVS F0, ret+56(FP)
	RET

TEXT ·widenNEON(SB), NOSPLIT, $0-72
	MOVD row_base+0(FP), R0
	MOVD row_len+8(FP), R1
	MOVD bytes_base+24(FP), R2
	MOVD offsets_base+48(FP), R3
	CBZ  R1, done

loop:
	VLD1.P 8(R2), [V2.B8]
	VUXTL  V2.B8, V2.H8
	VUXTL  V2.H4, V0.S4
	VUXTL2 V2.H8, V1.S4
	SCVTF_4S(0, 0)
	SCVTF_4S(1, 1)
	VLD1.P 32(R3), [V2.S4, V3.S4]
	FSUB_4S(2, 0, 0)
	FSUB_4S(3, 1, 1)
	VST1.P [V0.S4, V1.S4], 32(R0)
	SUB    $8, R1
	CBNZ   R1, loop

done:
	RET

// pixelDistanceNEON takes a multiple of sixteen values, two to a lane. Their two
// squares just fit an int32.
TEXT ·pixelDistanceNEON(SB), NOSPLIT, $0-52
	MOVD  row_base+0(FP), R0
	MOVD  row_len+8(FP), R1
	MOVD  fixed_base+24(FP), R2
	VMOVI $0, V0.B16
	VMOVI $0, V1.B16
	CBZ   R1, done

loop:
	VLD1.P  16(R0), [V3.B16]
	VLD1.P  32(R2), [V4.H8, V5.H8]
	VUSHLL  $const_pixelBits, V3.B8, V2.H8
	VUSHLL2 $const_pixelBits, V3.B16, V3.H8
	VSUB    V4.H8, V2.H8, V2.H8
	VSUB    V5.H8, V3.H8, V3.H8
	SMULL_4S(2, 2, 4)
	SMULL_4S(3, 3, 5)
	SMLAL2_4S(2, 2, 4)
	SMLAL2_4S(3, 3, 5)
	SCVTF_4S(4, 4)
	SCVTF_4S(5, 5)
	FADD_4S(4, 0, 0)
	FADD_4S(5, 1, 1)
	SUB     $16, R1
	CBNZ    R1, loop

done:
	SUM_LANES
	FMOVS F0, ret+48(FP)
	RET

// prefetchNEON takes one byte or more, and asks for each line of 64.
TEXT ·prefetchNEON(SB), NOSPLIT, $0-24
	MOVD bytes_base+0(FP), R0
	MOVD bytes_len+8(FP), R1
	ADD  R0, R1
	AND  $-64, R0

line:
	PRFM (R0), PLDL1KEEP
	ADD  $64, R0
	CMP  R1, R0
	BLO  line
	RET
