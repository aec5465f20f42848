package main

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func hasFlag(command *cobra.Command, name string) bool {
	for _, child := range command.Commands() {
		if hasFlag(child, name) {
			return true
		}
	}
	return command.Flags().Lookup(name) != nil
}

func TestEveryOptionIsWordedAsAFlagThatExists(t *testing.T) {
	source, err := os.ReadFile("../../internal/option/option.go")
	options := regexp.MustCompile("`[\\w.]+`").FindAllString(string(source), -1)
	if err != nil || len(options) < 30 {
		t.Fatal(len(options), err)
	}
	root := new(app).rootCommand()
	for _, option := range options {
		flag, _, _ := strings.Cut(asFlags.Replace(option), " ")
		if !hasFlag(root, strings.TrimPrefix(flag, "--")) {
			t.Errorf("%s is worded as %s", option, flag)
		}
	}
}
