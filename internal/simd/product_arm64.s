#include "textflag.h"
#include "instructions_arm64.h"

// A tile is four rows by one, two or three vectors of eight units. V0 and V1
// hold rows' cells, V2 to V7 a column of the panel, and each row's sums are six
// registers, from V8, V14, V20 and V26.

// EACHn applies op(panel register, its partner, sum, its partner, cell) to n vectors.
#define EACH1(op, sums, cell) op(2, 3, sums, sums+1, cell)
#define EACH2(op, sums, cell) EACH1(op, sums, cell); op(4, 5, sums+2, sums+3, cell)
#define EACH3(op, sums, cell) EACH2(op, sums, cell); op(6, 7, sums+4, sums+5, cell)

#define LOAD1 VLD1.P 32(R9), [V2.S4, V3.S4]
#define LOAD2 VLD1.P 64(R9), [V2.S4, V3.S4, V4.S4, V5.S4]
#define LOAD3 LOAD2; VLD1.P 32(R9), [V6.S4, V7.S4]

// The firsts of eight pairs go to one register, and the seconds to its partner.
#define PAIRS1 VLD2.P 32(R9), [V2.H8, V3.H8]
#define PAIRS2 PAIRS1; VLD2.P 32(R9), [V4.H8, V5.H8]
#define PAIRS3 PAIRS2; VLD2.P 32(R9), [V6.H8, V7.H8]

#define STORE1 FSTPQ (F2, F3), (R0)
#define STORE2 STORE1; FSTPQ (F4, F5), 32(R0)
#define STORE3 STORE2; FSTPQ (F6, F7), 64(R0)

#define FROM_BIASES(a, b, low, high, cell) MOV_16B(a, low); MOV_16B(b, high)
#define ADD_FLOATS(a, b, low, high, cell) FMLA_LANE(cell, a, low); FMLA_LANE(cell, b, high)
#define ADD_PAIRS(a, b, low, high, cell) \
	SMLAL_LANE(0, cell, a, low); SMLAL2_LANE(0, cell, a, high); \
	SMLAL_LANE(1, cell, b, low); SMLAL2_LANE(1, cell, b, high)
#define AS_THEY_ARE(a, b, low, high, cell) MOV_16B(low, a); MOV_16B(high, b)
#define AS_FLOATS(a, b, low, high, cell) SCVTF_4S(low, a); SCVTF_4S(high, b)

// PRODUCT is the body of a scorer whose rows' elements take 1<<shift bytes.
// R2, R6, R7 and R8 walk the tile's rows, and R9 the panel.
#define PRODUCT(shift, each, biases, weights, add, toScores, store) \
	MOVD scores_base+0(FP), R0; \
	MOVD stride+24(FP), R1; \
	MOVD rows_base+32(FP), R2; \
	MOVD rows_len+40(FP), R3; \
	MOVD columns+56(FP), R4; \
	MOVD panel_base+64(FP), R5; \
	ADD  R3<<shift, R2, R3; \
tile: \
	ADD  R4<<2, R2, R6; \
	ADD  R4<<2, R6, R7; \
	ADD  R4<<2, R7, R8; \
	MOVD R5, R9; \
	MOVD R4, R10; \
	biases; \
	each(FROM_BIASES, 8, 0); each(FROM_BIASES, 14, 0); each(FROM_BIASES, 20, 0); each(FROM_BIASES, 26, 0); \
column: \
	weights; \
	FMOVS.P 4(R2), F0; each(add, 8, 0); \
	FMOVS.P 4(R6), F1; each(add, 14, 1); \
	FMOVS.P 4(R7), F0; each(add, 20, 0); \
	FMOVS.P 4(R8), F1; each(add, 26, 1); \
	SUB  $1, R10; \
	CBNZ R10, column; \
	each(toScores, 8, 0); store; ADD R1<<2, R0; \
	each(toScores, 14, 0); store; ADD R1<<2, R0; \
	each(toScores, 20, 0); store; ADD R1<<2, R0; \
	each(toScores, 26, 0); store; ADD R1<<2, R0; \
	MOVD R8, R2; \
	CMP  R3, R2; \
	BLO  tile; \
	RET

TEXT ·score1NEON(SB), NOSPLIT, $0-88
	PRODUCT(2, EACH1, LOAD1, LOAD1, ADD_FLOATS, AS_THEY_ARE, STORE1)

TEXT ·score2NEON(SB), NOSPLIT, $0-88
	PRODUCT(2, EACH2, LOAD2, LOAD2, ADD_FLOATS, AS_THEY_ARE, STORE2)

TEXT ·score3NEON(SB), NOSPLIT, $0-88
	PRODUCT(2, EACH3, LOAD3, LOAD3, ADD_FLOATS, AS_THEY_ARE, STORE3)

TEXT ·scoreSketch1NEON(SB), NOSPLIT, $0-88
	PRODUCT(1, EACH1, LOAD1, PAIRS1, ADD_PAIRS, AS_FLOATS, STORE1)

TEXT ·scoreSketch2NEON(SB), NOSPLIT, $0-88
	PRODUCT(1, EACH2, LOAD2, PAIRS2, ADD_PAIRS, AS_FLOATS, STORE2)

TEXT ·scoreSketch3NEON(SB), NOSPLIT, $0-88
	PRODUCT(1, EACH3, LOAD3, PAIRS3, ADD_PAIRS, AS_FLOATS, STORE3)
