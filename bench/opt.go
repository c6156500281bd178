package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

var allRemarks = []string{"-pass-remarks=inline", "-pass-remarks-missed=inline"}

func (b *bench) raceOpt(work string, args ...string) {
	b.race(work, command(0, b.ours("relit"), append([]string{"opt"}, args...)...), command(0, llvm("opt"), args...))
}

// remarksOf runs the inliner, and returns the path of its log.
func (b *bench) remarksOf(name, module string, flags ...string) string {
	out, err := exec.Command(b.ours("relit"), append([]string{"opt", "-passes=inline", "-disable-output", module}, flags...)...).CombinedOutput()
	if err != nil {
		log.Fatalf("relit opt: %v\n%s", err, out)
	}
	return b.write(name, string(out))
}

func (b *bench) opt() {
	module, _ := b.program(5)
	b.raceOpt("`inline`, 5 functions", append(allRemarks, "-passes=inline", "-S", b.write("small.ll", module))...)

	module, samples := b.program(sized(5000))
	large, profile := b.write("large.ll", module), "-sample-profile-file="+b.write("large.prof", samples)
	b.raceOpt("Read and verify "+megabytes(len(module)), "-disable-output", large)
	b.raceOpt("Read and print it", "-S", large)
	b.raceOpt("`inline`, with remarks", append(allRemarks, "-passes=inline", "-disable-output", large)...)
	b.raceOpt("`inline`, printing the IR", "-passes=inline", "-S", large)
	b.raceOpt("`inline`, with a YAML record", "-passes=inline", "-pass-remarks-output="+b.write("record.yaml", ""), "-disable-output", large)
	b.raceOpt("`inline`, replayed", "-passes=inline", "-disable-output", large,
		"-cgscc-inline-replay="+b.remarksOf("replay.log", large, "-pass-remarks=inline"))
	b.raceOpt("`sample-profile`", "-passes=sample-profile", profile, "-pass-remarks=inline", "-disable-output", large)
	b.raceOpt("`sample-profile,cgscc(inline)`", "-passes=sample-profile,cgscc(inline)", profile, "-hot-callsite-threshold=400", "-disable-output", large)
	b.raceOpt("`print<block-freq>`", "-passes=print<block-freq>", "-disable-output", large)

	if *modules == "" {
		return
	}
	paths, _ := filepath.Glob(filepath.Join(*modules, "*.ll")) // the pattern is valid
	for _, path := range paths {
		stem := strings.TrimSuffix(path, ".ll")
		name := filepath.Base(stem)
		b.raceOpt(name+": `inline`", append(allRemarks, "-passes=inline", "-disable-output", path)...)
		if _, err := os.Stat(stem + ".prof"); err == nil {
			b.raceOpt(name+": `sample-profile`", "-passes=sample-profile", "-sample-profile-file="+stem+".prof", "-pass-remarks=inline", "-disable-output", path)
		}
	}
}

func (b *bench) remarks() {
	relit := b.ours("relit")
	shell, _ := exec.LookPath("bash")
	for _, functions := range []int{20, sized(60_000)} {
		module, _ := b.program(functions)
		path := b.write("remarks.ll", module)
		before := b.remarksOf("before.log", path, allRemarks...)
		after := b.remarksOf("after.log", path, append(allRemarks, "-inline-threshold=200")...)
		text, err := os.ReadFile(before)
		if err != nil {
			log.Fatal(err)
		}
		sites := strings.Count(string(text), "\n")
		const byHand = `sorted() { grep "' inlined into '" "$1" | LC_ALL=C sort; }; diff <(sorted "$1") <(sorted "$2"); [ $? -le 1 ]`
		b.race(fmt.Sprintf("`diff` of two logs of %d sites, beside `grep`, `sort` and `diff`", sites),
			command(0, relit, "remarks", "diff", "--min-accuracy", "0", before, after), command(0, shell, "-c", byHand, "-", before, after))
		if functions < 1000 {
			continue
		}
		b.race("`list` of one", command(0, relit, "remarks", "list", before), contender{})
		b.race("`replay` of one", command(0, relit, "remarks", "replay", before, "-o", b.write("replay.txt", "")), contender{})
		record := b.write("record.yaml", "")
		b.remarksOf("empty.log", path, "-pass-remarks-output="+record)
		b.race("`list` of its YAML record, beside `llvm-remarkutil count`", command(0, relit, "remarks", "list", record),
			command(0, llvm("llvm-remarkutil"), "count", "--parser=yaml", record))
	}
}
