package engine_test

import (
	"fmt"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine"
)

func ExampleOpen() {
	device, err := engine.Open("cpu", engine.Options{CPU: cpu.Options{Threads: 2}})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(device.Name(), device.Close())
	// Output: cpu <nil>
}
