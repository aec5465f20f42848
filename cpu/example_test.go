package cpu_test

import (
	"fmt"
	"log"

	"github.com/topolearn/topolearn/cpu"
)

// Give the result to a model as its Config.Backend.
func ExampleNew() {
	device, err := cpu.New(cpu.Options{Threads: 2, Kernels: "portable"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(device.Name(), device.Threads(), device.Kernels())
	// Output: cpu 2 portable
}
