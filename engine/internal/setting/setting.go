// Package setting checks the values in a model's Config.
package setting

import (
	"fmt"
	"slices"
)

// OneOf refuses a value that is neither empty nor one of the choices.
func OneOf[T ~string](name string, value T, choices ...T) error {
	if value == "" || slices.Contains(choices, value) {
		return nil
	}
	return fmt.Errorf("unknown %s %q: use one of %v", name, value, choices)
}

// Within refuses NaN, and a value below 0 or above most.
func Within(name string, value, most float64) error {
	if value >= 0 && value <= most {
		return nil
	}
	return fmt.Errorf("the %s is %g: give a number from 0 to %.10g", name, value, most)
}
