package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// orList writes "a, b or c".
func orList(words []string) string {
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:last], ", ") + " or " + words[last]
}

// exactlyOne wants one of some flags, which are written with their dashes.
func exactlyOne(command *cobra.Command, flags ...string) error {
	switch found := slices.DeleteFunc(slices.Clone(flags), func(flag string) bool { return !given(command, flag) }); len(found) {
	case 0:
		return wrongCallf("give %s", orList(flags))
	case 1:
		return nil
	default:
		return wrongCallf("%s and %s do not go together: give only one", found[0], found[1])
	}
}

// needs refuses a flag that would do nothing without one of some others.
func needs(command *cobra.Command, flag string, others ...string) error {
	if given(command, flag) && !slices.ContainsFunc(others, func(other string) bool { return given(command, other) }) {
		return wrongCallf("%s works only with %s", flag, orList(others))
	}
	return nil
}

func given(command *cobra.Command, flag string) bool {
	return command.Flags().Changed(strings.TrimPrefix(flag, "--"))
}

// nameCommandsWithFlag says which kinds of model, or else which commands, take
// a flag that this one lacks.
func nameCommandsWithFlag(command *cobra.Command, err error) error {
	var unknown *pflag.NotExistError
	if !errors.As(err, &unknown) || !command.HasParent() {
		return err
	}
	name := unknown.GetSpecifiedName()
	if kinds := commandsWithFlag(command.Parent(), name); kinds != nil && command.Parent().HasParent() {
		return fmt.Errorf("%s has no --%s: drop it, or %s %s", command.Name(), name, command.Parent().Name(), orList(kinds))
	}
	if others := commandsWithFlag(command.Root(), name); others != nil {
		return fmt.Errorf("%s has no --%s: drop it, or give it to %s", command.Name(), name, orList(others))
	}
	return err
}

func commandsWithFlag(parent *cobra.Command, flag string) (names []string) {
	for _, command := range parent.Commands() {
		if command.Flags().Lookup(flag) != nil || commandsWithFlag(command, flag) != nil {
			names = append(names, command.Name())
		}
	}
	return names
}
