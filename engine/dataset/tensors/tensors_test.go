package tensors_test

import (
	"errors"
	"fmt"
	"testing"

	"gorgonia.org/tensor"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/tensors"
)

func TestTensorsAreReadAsTheyAppear(t *testing.T) {
	counting := func(shape ...int) *tensor.Dense {
		return tensor.New(tensor.WithShape(shape...), tensor.WithBacking([]float64{0, 1, 2, 3, 4, 5}))
	}
	transposed := counting(2, 3)
	view, err := counting(2, 3).Slice(nil, tensor.S(1, 3))
	column, columnErr := counting(2, 3).Slice(nil, tensor.S(1))
	if err := errors.Join(err, columnErr, transposed.T()); err != nil {
		t.Fatal(err)
	}
	for want, given := range map[string]tensor.Tensor{
		"[0 1 2][3 4 5]":     counting(2, 3),
		"[0][1][2][3][4][5]": counting(6, 1),
		"[0 1 2 3 4 5]":      counting(1, 6),
		"[0 3][1 4][2 5]":    transposed,
		"[1 2][4 5]":         view,
		"[1][4]":             column,
		"[1 2][3 4]":         tensor.New(tensor.WithShape(2, 2), tensor.AsFortran([]float32{1, 2, 3, 4})),
		"[-7]":               tensor.New(tensor.WithShape(1, 1), tensor.WithBacking([]int{-7})),
	} {
		data, err := tensors.Dataset(given, dataset.Description{})
		if err != nil {
			t.Fatalf("%s: %v", want, err)
		}
		got := ""
		for i := range data.Len() {
			got += fmt.Sprint(data.Row(nil, i))
		}
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestThreeAxesOfBytesAreImages(t *testing.T) {
	data, err := tensors.Dataset(tensor.New(tensor.WithShape(2, 1, 2), tensor.WithBacking([]uint8{1, 2, 3, 4})), dataset.Description{})
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprintf("%d %d", data.Bytes(), data.Schema().ImageShape); got != "[1 2 3 4] [1 2]" {
		t.Errorf("got %s", got)
	}
}

func TestOtherTensorsAreRefused(t *testing.T) {
	for _, given := range []tensor.Tensor{tensor.New(tensor.FromScalar(1.0)), tensor.New(tensor.WithBacking([]string{"a", "b"}))} {
		if _, err := tensors.Dataset(given, dataset.Description{}); err == nil {
			t.Errorf("took %v", given)
		}
	}
}
