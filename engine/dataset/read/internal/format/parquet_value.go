package format

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/topolearn/topolearn/engine/dataset/read/internal/sniff"
	"github.com/topolearn/topolearn/engine/internal/spelling"
	"github.com/topolearn/topolearn/internal/fileout"
)

const timestampLayout = "2006-01-02 15:04:05.999999999"

// parquetFloat takes the values that are numbers whatever their annotation. A boolean is 0 or 1.
func parquetFloat(v parquet.Value) (value float64, ok bool) {
	switch v.Kind() {
	case parquet.Boolean:
		if v.Boolean() {
			return 1, true
		}
		return 0, true
	case parquet.Float:
		return float64(v.Float()), true
	case parquet.Double:
		return v.Double(), true
	}
	return 0, false
}

// storedInteger keeps the sign of a 32-bit value, which Value.Int64 loses.
func storedInteger(v parquet.Value) int64 {
	if v.Kind() == parquet.Int32 {
		return int64(v.Int32())
	}
	return v.Int64()
}

// isSignedInteger tells plain whole numbers from the dates and decimals stored as such.
func isSignedInteger(of parquet.Type) bool {
	annotation := of.LogicalType()
	if annotation == nil {
		return true
	}
	integer, ok := annotation.Value.(*format.IntType)
	return ok && integer.IsSigned
}

// parquetText spells a value as a table of text would have it. Dates, which
// are stored as whole numbers, must not pass for numbers.
func parquetText(v parquet.Value, of parquet.Type) string {
	if v.IsNull() {
		return ""
	}
	if v.Kind() == parquet.Boolean {
		return strconv.FormatBool(v.Boolean())
	}
	if value, ok := parquetFloat(v); ok {
		return numberCell(value)
	}
	switch logical := logicalType(of).(type) {
	case *format.DateType:
		return time.Unix(0, 0).UTC().AddDate(0, 0, int(v.Int32())).Format(time.DateOnly)
	case *format.TimestampType:
		return instant(v, logical.Unit).Format(timestampLayout)
	case *format.TimeType:
		return instant(v, logical.Unit).Format("15:04:05.999999999")
	case *format.DecimalType:
		return decimalText(unscaled(v), int(logical.Scale))
	case *format.Float16Type:
		return numberCell(parquetHalf(v))
	case *format.IntType:
		if !logical.IsSigned && v.Kind() == parquet.Int32 {
			return strconv.FormatUint(uint64(v.Uint32()), 10)
		} else if !logical.IsSigned {
			return strconv.FormatUint(v.Uint64(), 10)
		}
	}
	if v.Kind() == parquet.Int96 {
		return int96Instant(v).Format(timestampLayout)
	}
	if !utf8.ValidString(v.String()) {
		return "0x" + hex.EncodeToString(v.Bytes())
	}
	return v.String()
}

// logicalType is nil for a type with no annotation.
func logicalType(of parquet.Type) format.LogicalTypeValue {
	if annotation := of.LogicalType(); annotation != nil {
		return annotation.Value
	}
	return nil
}

// numberCell is empty for NaN, since only an empty cell is a missing label in a format that has nulls.
func numberCell(value float64) string {
	if math.IsNaN(value) {
		return ""
	}
	return fileout.Number(value)
}

func parquetHalf(v parquet.Value) float64 {
	return float64(halfFloat(binary.LittleEndian.Uint16(v.ByteArray())))
}

// numberDecoder returns the quickest way to read a type whose values are all numbers.
func numberDecoder(of parquet.Type) func(parquet.Value) float64 {
	if _, isHalf := logicalType(of).(*format.Float16Type); isHalf {
		return parquetHalf
	}
	if integer, ok := logicalType(of).(*format.IntType); ok && !integer.IsSigned && of.Kind() == parquet.Int32 {
		return func(v parquet.Value) float64 { return float64(v.Uint32()) }
	}
	var unused sniff.Tally
	return func(v parquet.Value) float64 { return parquetNumber(v, of, spelling.Markers{}, &unused, 0) }
}

func instant(v parquet.Value, unit format.TimeUnit) time.Time {
	switch unit.Value.(type) {
	case *format.MilliSeconds:
		return time.UnixMilli(v.Int64()).UTC()
	case *format.MicroSeconds:
		return time.UnixMicro(v.Int64()).UTC()
	}
	return time.Unix(0, v.Int64()).UTC()
}

// int96Instant reads the timestamp of Spark and Impala: the nanoseconds of a day, and then its Julian number.
func int96Instant(v parquet.Value) time.Time {
	const julianDayOf1970 = 2440588
	words := v.Int96()
	nanoseconds := int64(words[1])<<32 | int64(words[0])
	return time.Unix(0, nanoseconds).UTC().AddDate(0, 0, int(words[2])-julianDayOf1970)
}

// decimalText keeps the digits that a float64 would lose, since they tell long ids apart.
func decimalText(unscaled *big.Int, scale int) string {
	const float64Digits = 15
	digits := new(big.Int).Abs(unscaled).String()
	point := len(digits) - scale
	if len(strings.TrimRight(digits, "0")) <= float64Digits || scale < 0 || point < 1 {
		value, _ := strconv.ParseFloat(fmt.Sprintf("%ve%d", unscaled, -scale), 64)
		return fileout.Number(value)
	}
	text := strings.TrimSuffix(digits[:point]+"."+strings.TrimRight(digits[point:], "0"), ".")
	if unscaled.Sign() < 0 {
		return "-" + text
	}
	return text
}

// unscaled is a decimal's digits, stored as an integer or as big-endian two's complement.
func unscaled(v parquet.Value) *big.Int {
	if v.Kind() == parquet.Int32 || v.Kind() == parquet.Int64 {
		return big.NewInt(storedInteger(v))
	}
	stored := v.ByteArray()
	digits := new(big.Int).SetBytes(stored)
	if len(stored) > 0 && int8(stored[0]) < 0 {
		digits.Sub(digits, new(big.Int).Lsh(big.NewInt(1), uint(8*len(stored))))
	}
	return digits
}
