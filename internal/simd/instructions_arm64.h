// Vector instructions that Go's assembler lacks. Operands are register numbers,
// in Go's order, the destination last: FSUB_4S(m, n, d) is Vd = Vn - Vm.

#define TWO(opcode, n, d) WORD $((opcode) | (n)<<5 | (d))
#define THREE(opcode, m, n, d) TWO((opcode) | (m)<<16, n, d)

#define MOV_16B(n, d) THREE(0x4ea01c00, n, n, d)

#define FADD_4S(m, n, d) THREE(0x4e20d400, m, n, d)
#define FSUB_4S(m, n, d) THREE(0x4ea0d400, m, n, d)
#define FMUL_4S(m, n, d) THREE(0x6e20dc00, m, n, d)
#define FMIN_4S(m, n, d) THREE(0x4ea0f400, m, n, d)
#define FADDP_4S(m, n, d) THREE(0x6e20d400, m, n, d)
#define FMINV_4S(n, d) TWO(0x6eb0f800, n, d)

// A lane of Vd is all ones where Vn >= Vm.
#define FCMGE_4S(m, n, d) THREE(0x6e20e400, m, n, d)

#define FADD_2D(m, n, d) THREE(0x4e60d400, m, n, d)
#define FSUB_2D(m, n, d) THREE(0x4ee0d400, m, n, d)
#define FMUL_2D(m, n, d) THREE(0x6e60dc00, m, n, d)

// Four float32 in Vn become float64 in two registers.
#define WIDEN(n, low, high) TWO(0x0e617800, n, low); TWO(0x4e617800, n, high) // FCVTL, FCVTL2

// From int32 to float32, and back, rounding to even.
#define SCVTF_4S(n, d) TWO(0x4e21d800, n, d)
#define FCVTNS_4S(n, d) TWO(0x4e21a800, n, d)

// Vd += Vn·Vm, in int32.
#define MLA_4S(m, n, d) THREE(0x4ea09400, m, n, d)

// The int32 of Vd = the low four int16 of Vn·Vm, and Vd += the high four's.
#define SMULL_4S(m, n, d) THREE(0x0e60c000, m, n, d)
#define SMLAL2_4S(m, n, d) THREE(0x4e608000, m, n, d)

// Vd += Vn times the first float32 of Vm, fused.
#define FMLA_LANE(m, n, d) THREE(0x4f801000, m, n, d)

// The int32 of Vd += the low or high four int16 of Vn, times one of the first
// four int16 of Vm, which must be under V16.
#define SMLAL_LANE(lane, m, n, d) THREE(0x0f402000 | (lane)<<20, m, n, d)
#define SMLAL2_LANE(lane, m, n, d) THREE(0x4f402000 | (lane)<<20, m, n, d)
