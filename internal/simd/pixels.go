package simd

import "math"

// pixelBits is the most fraction bits that leave a byte in an int16.
const pixelBits = 7

// Pixels holds prototypes in fixed point, so that a row of bytes is measured
// against them as it is, reading half the memory.
type Pixels struct {
	kernels    *Kernels
	prototypes []float32
	offsets    []float32
	// fixed holds stride values for each unit: whole vectors, ending in zeros.
	fixed  []int16
	stride int
}

// NewPixels returns room for prototypes whose rows are float32(b) - offsets[column].
func (k *Kernels) NewPixels(prototypes, offsets []float32) *Pixels {
	stride := (len(offsets) + 2*k.lanes - 1) &^ (2*k.lanes - 1)
	return &Pixels{kernels: k, prototypes: prototypes, offsets: offsets, stride: stride, fixed: make([]int16, len(prototypes)/len(offsets)*stride)}
}

// Pack takes in a unit's prototype as it is now. It returns false if that lies
// outside the range of bytes, and Pixels then cannot be used.
func (p *Pixels) Pack(unit int) bool {
	const largest = math.MaxUint8 << pixelBits
	prototype, fixed := p.prototypes[unit*len(p.offsets):][:len(p.offsets)], p.fixed[unit*p.stride:][:len(p.offsets)]
	for j, offset := range p.offsets {
		value := (float64(prototype[j])+float64(offset))*(1<<pixelBits) + 0.5
		if !(value >= 0 && value < largest+1) {
			return false
		}
		fixed[j] = int16(value)
	}
	return true
}

// NewContest returns a contest that takes rows of bytes.
func (p *Pixels) NewContest() Contest {
	c := p.kernels.NewContest(p.prototypes, len(p.offsets))
	c.pixels = p
	c.padded = make([]uint8, p.stride)
	c.scratch = make([]float32, c.columns)
	// Rounding moves a prototype by e at most, and (d + e)² ≤ d²·(1 + t) + e²·(1 + 1/t).
	const t = 0x1p-13
	squaredError := float64(c.columns) / (4 << (2 * pixelBits))
	c.slack, c.floor = c.slack+2*t, 2*squaredError*(1+1/t)
	return c
}

func (p *Pixels) roughDistance(padded []uint8, unit int) float64 {
	return float64(p.kernels.pixelDistance(padded, p.fixed[unit*p.stride:][:p.stride])) / (1 << (2 * pixelBits))
}

func pixelDistancePortable(row []uint8, fixed []int16) float32 {
	var total int64
	for j, value := range row {
		gap := int64(value)<<pixelBits - int64(fixed[j])
		total += gap * gap
	}
	return float32(total)
}
