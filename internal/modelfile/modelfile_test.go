package modelfile_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/internal/enginetest"
	"github.com/topolearn/topolearn/internal/modelfile"
)

// A description that imitates the checksum's field must not be taken for it.
var description = map[string]string{"checksum": strings.Repeat("0", 64)}

func encoded(t testing.TB) (file []byte, checksum string) {
	t.Helper()
	contents := modelfile.Contents{Kind: "som", Description: description, Tensors: map[string]modelfile.Tensor{
		"prototypes": modelfile.Matrix([]float32{1, 2, 3, 4}, 2), "hits": modelfile.Vector([]int64{5, 6}),
		"spoilt": modelfile.Vector([]float64{math.NaN()}),
	}}
	var written bytes.Buffer
	size, writeErr := contents.WriteTo(&written)
	checksum, err := contents.Checksum()
	if err := errors.Join(writeErr, err); err != nil || size != int64(written.Len()) {
		t.Fatalf("counted %d of %d bytes: %v", size, written.Len(), err)
	}
	return written.Bytes(), checksum
}

// resealed gives an altered file the checksum of its new contents.
func resealed(file []byte) []byte {
	field := regexp.MustCompile(`"checksum":"([0-9a-f]{64})`).FindSubmatchIndex(file)
	file = bytes.Clone(file)
	if field != nil {
		copy(file[field[2]:], strings.Repeat("0", 64))
		copy(file[field[2]:], fmt.Sprintf("%x", sha256.Sum256(file)))
	}
	return file
}

func TestAModelReadsBack(t *testing.T) {
	contents, checksum := encoded(t)
	file, err := modelfile.Decode(bytes.NewReader(contents))
	if err != nil {
		t.Fatal(err)
	}
	var described map[string]string
	prototypes, err := modelfile.Values[float32](file, "prototypes", 4)
	if err = errors.Join(err, file.Describe(&described)); err != nil {
		t.Fatal(err)
	}
	if file.Kind != "som" || file.Checksum != checksum || !maps.Equal(described, description) || !slices.Equal(prototypes, []float32{1, 2, 3, 4}) {
		t.Errorf("got %s, %s, %v, %v", file.Kind, file.Checksum, described, prototypes)
	}
	_, wrongCount := modelfile.Values[float32](file, "prototypes", 5)
	_, wrongType := modelfile.Values[float64](file, "prototypes", -1)
	_, absent := modelfile.Values[float64](file, "weights", -1)
	_, notFinite := modelfile.Values[float64](file, "spoilt", 1)
	if faults := []error{wrongCount, wrongType, absent, notFinite}; slices.Contains(faults, nil) {
		t.Errorf("got %v", faults)
	}
}

func TestEncodingIsRepeatable(t *testing.T) {
	first, _ := encoded(t)
	for range 20 {
		if again, _ := encoded(t); !bytes.Equal(first, again) {
			t.Fatalf("%q became %q", first, again)
		}
	}
}

func TestEveryCutAndEveryAlteredByteIsRefused(t *testing.T) {
	contents, _ := encoded(t)
	for at := range contents {
		altered := bytes.Clone(contents)
		altered[at] ^= 1
		for _, damaged := range [][]byte{contents[:at], altered, append(bytes.Clone(contents), 0)} {
			if _, err := modelfile.Decode(bytes.NewReader(damaged)); err == nil {
				t.Fatalf("took %q", damaged)
			}
		}
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	contents, _ := encoded(t)
	for given, want := range map[string]string{
		"a,b\n1,2\n3,4\n":                   "not a topolearn model",
		"\xff\xff\xff\xff\x00\x00\x00\x00{": "cut short",
		string(resealed(bytes.Replace(contents, []byte(`"version":"1"`), []byte(`"version":"9"`), 1))): "format version 9",
		string(resealed(bytes.Replace(contents, []byte(`[2,2]`), []byte(`[9,9]`), 1))):                 "altered",
	} {
		if _, err := modelfile.Decode(strings.NewReader(given)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestSavingCopiesNoTensorAndLoadingMakesOneCopy(t *testing.T) {
	const size = 16 << 20
	contents := modelfile.Contents{Tensors: map[string]modelfile.Tensor{"points": modelfile.Vector(make([]float64, size/8))}}
	file := bytes.NewBuffer(make([]byte, 0, 2*size))
	saving := enginetest.Allocated(func() {
		if _, err := contents.WriteTo(file); err != nil {
			t.Fatal(err)
		}
	})
	loading := enginetest.Allocated(func() {
		decoded, err := modelfile.Decode(file)
		if err == nil {
			_, err = modelfile.Values[float64](decoded, "points", size/8)
		}
		if err != nil {
			t.Fatal(err)
		}
	})
	if saving > size/100 || loading > size*11/10 {
		t.Errorf("for %d bytes, saving allocated %d and loading %d", size, saving, loading)
	}
}

func TestASizeThatAFileOnlyClaimsIsNotAllocated(t *testing.T) {
	const header = `{"__metadata__":{"format":"topolearn"},"a":{"dtype":"U8","shape":[1000000000000],"data_offsets":[0,1000000000000]}}`
	file := append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header...)
	var err error
	allocated := enginetest.Allocated(func() { _, err = modelfile.Decode(bytes.NewReader(file)) })
	if !strings.Contains(fmt.Sprint(err), "cut short") || allocated > 2<<20 {
		t.Errorf("got %v after allocating %d bytes", err, allocated)
	}
}

// FuzzDecode reseals its input, or the checksum would stop it all at the door.
func FuzzDecode(f *testing.F) {
	contents, _ := encoded(f)
	f.Add(contents)
	f.Fuzz(func(t *testing.T, contents []byte) {
		file, err := modelfile.Decode(bytes.NewReader(resealed(contents)))
		if err != nil {
			return
		}
		values, _ := modelfile.Values[float32](file, "prototypes", -1)
		if 4*len(values) > len(contents) || slices.ContainsFunc(values, func(v float32) bool { return math.IsNaN(float64(v)) }) {
			t.Errorf("got %v from %d bytes", values, len(contents))
		}
	})
}
