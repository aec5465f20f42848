package bridge

import (
	"math/rand/v2"
	"testing"

	"github.com/topolearn/topolearn/internal/buffer"
)

func BenchmarkPlacingOneRow(b *testing.B) {
	values := make([]float32, 1000*50)
	for at := range values {
		values[at] = rand.Float32()
	}
	const settings = `"options": {"map": {"kind": "kmeans", "units": 100, "preparation": {"scale": "none"}}}`
	fit := NewJob(nil, `{"do": "fit", `+settings+`, "rows": {"matrix": {"type": "float32", "shape": [1000, 50]}}}`, [][]byte{buffer.Bytes(values)})
	fit.Run()
	if fit.Made() == nil {
		b.Fatalf("%s", fit.Reply())
	}
	for b.Loop() {
		job := NewJob(fit.Made(), `{"do": "place", "rows": {"matrix": {"type": "float32", "shape": [1, 50]}}}`, [][]byte{buffer.Bytes(values[:50])})
		job.Run()
		job.Close()
	}
}
