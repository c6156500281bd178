package main

import (
	"testing"

	"github.com/relit-project/relit/checker"
	"github.com/relit-project/relit/checker/cli"
	"github.com/relit-project/relit/tool"
)

// TestScripts runs the project's scenarios with the tools that the command has.
func TestScripts(t *testing.T) {
	options := checker.Options{
		Tools:     map[string]tool.Func{"relit": cli.New(tools...)},
		OnRequest: map[string]tool.Func{},
	}
	for _, each := range tools {
		if each.OnRequest {
			options.OnRequest[each.Name] = each.Main
		} else {
			options.Tools[each.Name] = each.Main
		}
	}
	checker.Test(t, "../../testscripts", options)
}
