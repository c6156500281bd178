#!/bin/sh
# Runs every test: the Go tests, then the scenarios. Needs only Go.
#
#   ./run_tests.sh           check
#   ./run_tests.sh -update   rewrite the expected output of stale scenarios
#
# Arguments go to relit. Tests that compare with LLVM 22 skip if it is missing.
set -eu
cd "$(dirname "$0")"

# The scenarios come first, so that the Go test which runs them again sees updated files.
go run ./cmd/relit "$@" testscripts
go test ./...
