package simd

import "github.com/topolearn/topolearn/internal/exact"

// wholeLanes is the float64 values that the kernels of this file take at a time.
const wholeLanes = 4

// Blend sets dst to Σ weights[k]·matrix[rows[k]], in order of k and with each
// product rounded. The matrix is len(dst) wide.
func (k *Kernels) Blend(dst []float64, rows []int32, weights, matrix []float64) {
	width, done := len(dst), 0
	rows = rows[:len(weights)]
	if k.hasAVX2() && width >= wholeLanes && len(rows) > 0 {
		for _, row := range rows {
			// The kernel checks no bounds.
			_ = matrix[int(row)*width:][width-1]
		}
		clear(dst)
		blendAVX2(dst, weights, matrix, width, rows)
		done = width &^ (wholeLanes - 1)
	}
	if done == 0 && width > 8*wholeLanes {
		// Going down the columns of a wide matrix would miss the cache at every row.
		clear(dst)
		for at, row := range rows {
			k.AddScaled(dst, weights[at], matrix[int(row)*width:][:width])
		}
		return
	}
	for j := done; j < width; j++ {
		total := 0.0
		for at, row := range rows {
			total += float64(weights[at] * matrix[int(row)*width+j])
		}
		dst[j] = total
	}
}

// Softmax is exact.Softmax.
func (k *Kernels) Softmax(logits []float64) (logSum float64) {
	// Beyond this spread a power would be too small for the kernel.
	const widest = 700
	top, bottom := logits[0], logits[0]
	for _, logit := range logits {
		// Go's max and min, which mind the sign of 0, take several times as long.
		if logit > top {
			top = logit
		}
		if !(logit >= bottom) {
			bottom = logit
		}
	}
	if !k.hasAVX2() || len(logits) < wholeLanes || !(top-bottom < widest) {
		return exact.Softmax(logits)
	}
	for c := range logits {
		logits[c] -= top
	}
	whole, total := len(logits)&^(wholeLanes-1), 0.0
	if whole < len(logits) {
		var rest [wholeLanes]float64
		copy(rest[:], logits[whole:])
		expsAVX2(rest[:])
		copy(logits[whole:], rest[:])
	}
	expsAVX2(logits[:whole])
	for _, power := range logits {
		total += power
	}
	for c := range logits {
		logits[c] /= total
	}
	return top + exact.Log(total)
}

// Exps replaces each value, which lies from -700 to 0, with exact.Exp of it.
func (k *Kernels) Exps(values []float64) {
	whole := 0
	if k.hasAVX2() {
		whole = len(values) &^ (wholeLanes - 1)
	}
	if whole > 0 {
		expsAVX2(values[:whole])
	}
	for j := whole; j < len(values); j++ {
		values[j] = exact.Exp(values[j])
	}
}

// Boxes holds boxes with sides along the axes, laid out for Gaps: in groups of
// four, axis by axis, their four lowest values and then their four highest.
type Boxes struct {
	kernels *Kernels
	width   int
	ends    []float64
}

// NewBoxes returns room for one or more boxes.
func (k *Kernels) NewBoxes(count, width int) *Boxes {
	return &Boxes{k, width, make([]float64, (count+wholeLanes-1)/wholeLanes*wholeLanes*2*width)}
}

// Stride is the length of the gaps: the boxes, and some padding.
func (b *Boxes) Stride() int { return len(b.ends) / (2 * b.width) }

func (b *Boxes) lowAt(box, axis int) int {
	return (box/wholeLanes*b.width+axis)*2*wholeLanes + box%wholeLanes
}

// Set gives a box its lowest and highest corner.
func (b *Boxes) Set(box int, low, high []float64) {
	for j := range b.width {
		b.ends[b.lowAt(box, j)], b.ends[b.lowAt(box, j)+wholeLanes] = low[j], high[j]
	}
}

// Gaps writes the squared distance from a point to each box.
func (b *Boxes) Gaps(gaps, point []float64) {
	gaps, point = gaps[:b.Stride()], point[:b.width]
	if b.kernels.hasAVX2() {
		boxGapsAVX2(gaps, point, b.ends)
		return
	}
	for box := range gaps {
		gaps[box] = 0
		for j, value := range point {
			gap := max(b.ends[b.lowAt(box, j)]-value, value-b.ends[b.lowAt(box, j)+wholeLanes], 0)
			gaps[box] += float64(gap * gap)
		}
	}
}
