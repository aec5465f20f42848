//go:build !gpu || !cgo

package engine_test

import (
	"strings"
	"testing"

	"github.com/topolearn/topolearn/engine"
)

func TestPlainBuildSaysHowToGetCUDA(t *testing.T) {
	for _, name := range []string{"cuda", "cuda:0"} {
		if _, err := engine.Open(name, engine.Options{}); err == nil || !strings.Contains(err.Error(), "make build-cuda") {
			t.Errorf("%s: got %v, want the command that builds with CUDA", name, err)
		}
	}
}
