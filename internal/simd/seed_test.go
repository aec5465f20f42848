package simd_test

import (
	"testing"

	"github.com/topolearn/topolearn/internal/seeded"
)

func TestMain(m *testing.M) { seeded.Run(m) }
