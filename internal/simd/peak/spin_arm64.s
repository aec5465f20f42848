#include "textflag.h"

// Four multipliers, each up to five cycles deep, need twenty independent sums.
#define EACH_FOUR(op) \
	op(V0, V1, V2, V3); op(V4, V5, V6, V7); op(V8, V9, V10, V11); \
	op(V12, V13, V14, V15); op(V16, V17, V18, V19); op(V20, V21, V22, V23)

#define CLEAR(a, b, c, d) VMOVI $0, a.B16; VMOVI $0, b.B16; VMOVI $0, c.B16; VMOVI $0, d.B16
#define FMA(sum) VFMLA V31.S4, V31.S4, sum.S4
#define ADD_SQUARES(a, b, c, d) FMA(a); FMA(b); FMA(c); FMA(d)
#define STORE(a, b, c, d) VST1.P [a.S4, b.S4, c.S4, d.S4], 64(R0)

TEXT ·spinNEON(SB), NOSPLIT, $0-40
	MOVD  sums_base+0(FP), R0
	MOVD  rounds+32(FP), R1
	FMOVS factor+24(FP), F31
	VDUP  V31.S[0], V31.S4
	EACH_FOUR(CLEAR)

round:
	EACH_FOUR(ADD_SQUARES)
	SUB  $1, R1
	CBNZ R1, round
	EACH_FOUR(STORE)
	RET
