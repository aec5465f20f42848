package exact

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"math/big"
	"slices"
)

const (
	digitBits = 32
	digitMask = 1<<digitBits - 1
	// A digit takes under 2^32 an addition, so it cannot overflow in 2^30.
	carryEvery = 1 << 30
)

// Sum adds finite float64 values without rounding, so that the result does
// not depend on their order. The zero value is an empty sum.
type Sum struct {
	// digits[i] counts units of 2^(32i - 1074).
	digits [68]int64
	count  int
	// uncarried counts the additions since the last carry.
	uncarried int
}

// Add takes in one value.
func (s *Sum) Add(value float64) {
	raw := math.Float64bits(value)
	exponent, mantissa := uint(raw>>52&0x7ff), raw&(1<<52-1)
	if exponent > 0 {
		exponent--
		mantissa |= 1 << 52
	}
	digit, shift := exponent/digitBits, exponent%digitBits
	sign := int64(raw)>>63 | 1
	high := mantissa >> (digitBits - shift)
	s.digits[digit] += sign * int64(mantissa<<shift&digitMask)
	s.digits[digit+1] += sign * int64(high&digitMask)
	s.digits[digit+2] += sign * int64(high>>digitBits)
	s.count++
	s.uncarried++
	if s.uncarried == carryEvery {
		s.carry()
	}
}

// AddTotal takes in a number of values whose sum is known exactly.
func (s *Sum) AddTotal(total float64, values int) {
	s.Add(total)
	s.count += values - 1
}

// AddTimes takes in so many copies of a value. Their total is rounded, but not by the order of the additions.
func (s *Sum) AddTimes(value float64, copies int) { s.AddTotal(value*float64(copies), copies) }

// Merge takes in every value of another sum.
func (s *Sum) Merge(other *Sum) {
	s.carry()
	for i, digit := range other.digits {
		s.digits[i] += digit
	}
	s.carry()
	s.count += other.count
}

func (s *Sum) carry() {
	s.uncarried = 0
	for i := range len(s.digits) - 1 {
		s.digits[i+1] += s.digits[i] >> digitBits
		s.digits[i] &= digitMask
	}
}

// Count returns the number of values.
func (s *Sum) Count() int { return s.count }

// Total returns the float64 nearest the sum.
func (s *Sum) Total() float64 { return quotient(*s, 1) }

// Mean returns the float64 nearest the mean, or 0 for an empty sum.
func (s *Sum) Mean() float64 { return quotient(*s, float64(max(1, s.count))) }

// Over returns the mean of values that were each multiplied by a weight, or 0 if those sum to 0.
func (s *Sum) Over(weights *Sum) float64 { return quotient(*s, cmp.Or(weights.Total(), 1)) }

// Rat returns the sum itself, unrounded.
func (s *Sum) Rat() *big.Rat {
	whole := new(big.Int)
	for _, digit := range slices.Backward(s.digits[:]) {
		whole.Lsh(whole, digitBits).Add(whole, big.NewInt(digit))
	}
	return new(big.Rat).SetFrac(whole, new(big.Int).Lsh(big.NewInt(1), 1074))
}

// MarshalBinary lets a sum travel to another rank.
func (s *Sum) MarshalBinary() ([]byte, error) {
	message := binary.AppendVarint(nil, int64(s.count))
	for _, digit := range s.digits {
		message = binary.AppendVarint(message, digit)
	}
	return message, nil
}

// UnmarshalBinary reads what MarshalBinary wrote.
func (s *Sum) UnmarshalBinary(message []byte) error {
	r := bytes.NewReader(message)
	count, err := binary.ReadVarint(r)
	s.count = int(count)
	for i := 0; i < len(s.digits) && err == nil; i++ {
		s.digits[i], err = binary.ReadVarint(r)
	}
	s.carry()
	return err
}
