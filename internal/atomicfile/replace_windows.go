package atomicfile

import (
	"bytes"
	"io"

	"github.com/natefinch/atomic"
)

// renameio has no Windows build.
func replace(path string, produce func(io.Writer) error) error {
	var whole bytes.Buffer
	if err := produce(&whole); err != nil {
		return err
	}
	return atomic.WriteFile(path, &whole)
}
