package backend_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine/backend"
)

// k-means by hand: the empty Operator weighs the winner alone.
func ExampleMapSession() {
	ctx := context.Background()
	session, err := cpu.Default().OpenMap(ctx, backend.MapSpec{
		Source: backend.Resident{All: backend.Chunk{Rows: 4, Floats: []float32{0, 2, 10, 14}}},
		Rows:   4, Columns: 1, Units: 2, Groups: 1,
		FixedPoint: backend.FixedPoint{Scales: []float64{1}, Limbs: 1, Bits: 8},
	})
	if err != nil {
		log.Fatal(err)
	}
	prototypes := []float32{0, 2}
	if err := session.SetPrototypes(prototypes); err != nil {
		log.Fatal(err)
	}
	for moved := 1; moved > 0; {
		if moved, err = session.Accumulate(ctx, backend.AllUnits); err != nil {
			log.Fatal(err)
		}
		if _, err := session.Update(ctx, backend.Operator{}); err != nil {
			log.Fatal(err)
		}
	}
	if err := errors.Join(session.Prototypes(prototypes), session.Close()); err != nil {
		log.Fatal(err)
	}
	fmt.Println(prototypes)
	// Output: [1 12]
}
