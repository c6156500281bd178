package filecheck_test

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
)

// A testCase is one call of FileCheck.
type testCase struct {
	checks, input string
	flags         []string
	// environment is the value of FILECHECK_OPTS.
	environment string
}

func (c testCase) String() string {
	return fmt.Sprintf("flags %q, FILECHECK_OPTS=%q\nchecks %q\ninput  %q", c.flags, c.environment, c.checks, c.input)
}

// A generator makes random cases. Most derive their checks from their input, so
// that they get far before they fail, if they do.
type generator struct {
	*rand.Rand
	testCase
	prefixes []string
	// texts and numbers hold the variables defined so far.
	texts   map[string]string
	numbers map[string]*big.Int
	// noise is the chance in 100 of each deliberate fault.
	noise     int
	fullLines bool
}

func generate(seed uint64) testCase {
	g := &generator{
		Rand: rand.New(rand.NewPCG(seed, 22)), prefixes: []string{"CHECK"},
		texts: map[string]string{}, numbers: map[string]*big.Int{},
	}
	g.noise = pick(g, 0, 0, 2, 10)
	g.reportFlags()
	switch kind := g.IntN(10); {
	case g.chance(2):
		pick(g, g.dagCase, g.crowdedDAGCase)()
	case kind < 5:
		g.matchFlags()
		g.program()
	case kind < 8:
		g.regexCase()
	case kind < 9:
		g.expressionCase()
	default:
		g.matchFlags()
		g.program()
		g.checks = g.garble(g.checks)
	}
	if g.chance(10) && len(g.flags) > 0 && !strings.ContainsAny(g.flags[0], `'\`) {
		g.environment, g.flags = "'"+g.flags[0]+"'", g.flags[1:]
	}
	return g.testCase
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) chance(percent int) bool { return g.IntN(100) < percent }

func (g *generator) flag(percent int, spellings ...string) bool {
	if !g.chance(percent) {
		return false
	}
	g.flags = append(g.flags, pick(g, "-", "--")+pick(g, spellings...))
	return true
}

func (g *generator) reportFlags() {
	g.flag(50, "v", "vv")
	g.flag(20, "color", "color", "color=0")
	for range 2 {
		g.flag(35, "dump-input=always", "dump-input=always", "dump-input=never", "dump-input=fail")
		g.flag(20, "dump-input-filter="+pick(g, "all", "error", "annotation", "annotation-full"))
		g.flag(30, fmt.Sprint("dump-input-context=", g.IntN(3)))
	}
}

func (g *generator) matchFlags() {
	g.fullLines = g.flag(15, "match-full-lines")
	g.flag(15, "strict-whitespace")
	g.flag(15, "ignore-case")
	g.flag(20, "enable-var-scope")
	g.flag(10, "allow-deprecated-dag-overlap")
	g.flag(20, "allow-empty")
	g.flag(5, "comment-prefixes=NOTE,COM", "comment-prefixes=CHECK", "comment-prefixes=A-B")
	if g.flag(25, "check-prefixes=CHECK,A,A-B") {
		g.prefixes = []string{"CHECK", "A", "A-B"}
		g.flag(80, "allow-unused-prefixes")
	}
	g.flag(g.noise, "check-prefix=", "check-prefix=a b", "check-prefix=RUN", "check-prefix=B", "Dx", "D=1",
		"D1=2", "D@LINE=1", "D#N+1=2", "D#M=K", "D#%x,M=div(1,0)", "DN=1", "D#X=2", "dump-input=no", "v=2", "ignore-cas")
	for range 2 {
		g.flag(12, "implicit-check-not="+pick(g, "warning", "{{err(or)?}}", "ret", "[[X]]", "[[@LINE]]", "[[#N+1]]", "x{{(}}", "{{^}}zz"))
	}
	if g.flag(15, "DX=%a") {
		g.texts["X"] = "%a"
		g.flag(10, "DX=other")
	}
	if g.flag(15, "D#N=7", "D#%u,N=3+4", "D# N = sub(9,2)") {
		g.numbers["N"] = big.NewInt(7)
	}
}

func (g *generator) word() string {
	switch g.IntN(12) {
	case 0, 1:
		return fmt.Sprint(g.IntN(30))
	case 2:
		return pick(g, "0x1f", "0xA0", "ff", "-3", "007", "18446744073709551616", "9223372036854775807")
	case 3, 4, 5:
		return "%" + pick(g, "a", "b", "v1", "v2", "call.i")
	case 6:
		return pick(g, "(x)", "a*b", "[0]", "{", "}", "a|b", `\d`, `"q"`, "$", "^", "é", "\xff", "\x00", "A", "Ret", "[[", "{{")
	}
	return pick(g, "add", "ret", "call", "i32", "=", ",", "foo", "bar", "a", "ab", "label:", "error")
}

// program makes lines of words, and directives that describe some of them.
func (g *generator) program() {
	var lines [][]string
	for range g.IntN(pick(g, 6, 12, 30)) + 1 {
		var words []string
		for range g.IntN(6) {
			words = append(words, g.word())
		}
		if len(lines) > 0 && g.chance(15) {
			words = lines[len(lines)-1]
		}
		lines = append(lines, words)
	}
	g.describe(lines)
	if g.chance(25) {
		i, j := g.IntN(len(lines)), g.IntN(len(lines))
		lines[i], lines[j] = lines[j], lines[i]
		lines = lines[g.IntN(2):]
	}
	for _, words := range lines {
		g.input += pick(g, "", "", "", "", " ", "\t") + g.join(words) + g.newline()
	}
	if g.chance(10) {
		g.input = strings.TrimSuffix(g.input, "\n")
	}
}

func (g *generator) join(words []string) string {
	if g.chance(10) {
		return strings.Join(words, pick(g, "  ", "\t", " \t "))
	}
	return strings.Join(words, " ")
}

func (g *generator) newline() string {
	if g.chance(g.noise) {
		return pick(g, "\r", "\n\r", "\r\r\n", " \n")
	}
	return pick(g, "\n", "\n", "\n", "\n", "\r\n")
}

func (g *generator) directive(suffix, pattern string) {
	g.checks += pick(g, "", "; ", "// ", "\t") + pick(g, g.prefixes...) + suffix + ":" + pick(g, " ", " ", "", "  ") + pattern + g.newline()
}

func (g *generator) describe(lines [][]string) {
	adjacent := false // whether the last match was on the line before
	for i := 0; i < len(lines); i++ {
		words := lines[i]
		switch kind := g.IntN(14); {
		case len(words) == 0 && adjacent:
			g.directive("-EMPTY", "")
		case len(words) == 0 || kind == 0:
			adjacent = false
			g.checks += pick(g, "\n", "COM: CHECK: no\n", "RUN: x\n", "XCHECK: no\n", "CHECK-X: no\n", "CHECK no\n")
			continue
		case kind == 1:
			g.directive("-NOT", pick(g, "absent", g.word(), "{{z+}}", g.pattern(words)))
			adjacent = false
			continue
		case kind == 2:
			g.directive("-LABEL", g.join(words))
		case kind == 3:
			g.directive(pick(g, "{LITERAL}", "-DAG{LITERAL}", "{ LITERAL, LITERAL }"), g.join(words))
		case kind == 4:
			g.directive(fmt.Sprint("-COUNT-", 1+g.IntN(2)), g.pattern(words))
		case kind == 5 || kind == 6:
			group := slices.Clone(lines[i:min(len(lines), i+1+g.IntN(4))])
			i += len(group) - 1
			g.Shuffle(len(group), func(a, b int) { group[a], group[b] = group[b], group[a] })
			for _, words := range slices.DeleteFunc(group, func(words []string) bool { return len(words) == 0 }) {
				g.directive("-DAG", g.pattern(words))
			}
			adjacent = false
			continue
		case kind == 7 && len(words) > 1 && !g.fullLines:
			g.directive("", g.pattern(words[:1]))
			g.directive("-SAME", g.pattern(words[1:]))
		case adjacent || g.chance(g.noise):
			g.directive("-NEXT", g.pattern(words))
		default:
			g.directive("", g.pattern(words))
		}
		adjacent = true
	}
}

func (g *generator) pattern(words []string) string {
	if !g.fullLines && g.chance(30) {
		words = words[g.IntN(len(words)):]
	}
	parts := make([]string, len(words))
	definedHere := map[string]bool{}
	for i, word := range words {
		if g.chance(g.noise) {
			word = g.word()
		}
		parts[i] = g.piece(word, definedHere)
	}
	return g.join(parts)
}

// piece returns a pattern for one word.
func (g *generator) piece(word string, definedHere map[string]bool) string {
	if n, ok := new(big.Int).SetString(word, 10); ok && word != "007" && g.chance(70) {
		return g.numericPiece(n, definedHere)
	}
	name := pick(g, "X", "Y", "$G")
	regex := pick(g, ".*", ".+", "[^ ]+", "[^[:space:]]*", "([^ ]|zz)+", "[^ ]{1,20}|z")
	switch {
	case g.texts[name] == word || g.chance(g.noise):
		return "[[" + name + "]]"
	case word == "0x1f":
		return pick(g, "[[#%#x,]]", "0x[[#%x,H:]]", "[[#%#.2x,31]]", "0x[[#%.2x,]]")
	case word == "007":
		return pick(g, "[[#%.3u,]]", "[[#%.3d,7]]", "[[#%.3,P:]]")
	case word[0] == '%' && g.chance(60):
		g.texts[name] = word
		return "[[" + name + ":%" + pick(g, regex, "[a-z0-9.]+") + "]]"
	case g.chance(15) || (word == "[[" || word == "{{") && !g.chance(g.noise):
		return "{{" + regex + "}}"
	}
	return word
}

func (g *generator) numericPiece(n *big.Int, definedHere map[string]bool) string {
	name, format := pick(g, "N", "M", "$K"), ""
	if n.Sign() < 0 {
		return pick(g, "[[#%d,]]", "[[#%d,S:]]", "[[#%d,1-4]]")
	}
	if old := g.numbers[name]; old != nil && !definedHere[name] && g.chance(70) {
		if g.chance(30) {
			format, g.numbers[name], definedHere[name] = name+":", n, true
		}
		return fmt.Sprintf(pick(g, "[[#%s%s+%v]]", "[[#%s == add(%s, %v)]]", "[[#%s(%s + %v)]]"), format, name, new(big.Int).Sub(n, old))
	}
	if g.chance(25) && n.IsInt64() {
		return fmt.Sprintf(pick(g, "[[@LINE%+d]]", "[[#@LINE%+d]]"), n.Int64()-int64(strings.Count(g.checks, "\n")+1))
	}
	g.numbers[name], definedHere[name] = n, true
	return "[[#" + name + ":]]"
}

// dagCase makes one group of DAGs that is large enough to be indexed.
func (g *generator) dagCase() {
	fold := g.flag(20, "ignore-case")
	g.flag(20, "match-full-lines")
	g.flag(10, "allow-deprecated-dag-overlap")
	g.flags = append(g.flags, pick(g, "-DD=define", "-DD=define", "-DD=\ndefine"))
	var checks []string
	for range 150 + g.IntN(100) {
		name, n := fmt.Sprint("function_", g.IntN(300)), g.IntN(3)
		g.input += fmt.Sprintf("define %s returns %d\n", name, n)
		if fold {
			name = strings.ToUpper(name)
		}
		if g.IntN(2000) < g.noise {
			name += "_absent"
		}
		opening := pick(g, "define ", "{{.*}} ", "{{^}}define ", "[[X:[a-z]+]] ", "[[D]] ", "{{[[:space:]]*}}define ")
		checks = append(checks, fmt.Sprintf("%s%s returns %d", opening, name, n))
	}
	if g.chance(70) {
		g.Shuffle(len(checks), func(a, b int) { checks[a], checks[b] = checks[b], checks[a] })
	} else {
		slices.Sort(checks)
	}
	for _, pattern := range checks {
		g.directive("-DAG", pattern)
	}
}

// crowdedDAGCase makes a large group of short DAGs that repeat, and compete for the same text.
func (g *generator) crowdedDAGCase() {
	g.flag(20, "ignore-case")
	g.flags = append(g.flags, "-v") // which shows where each one matched
	word := func(length int) (text string) {
		for range length {
			text += pick(g, "a", "b", "c")
		}
		return text
	}
	separator := pick(g, "\n", ",", "")
	for range 1500 {
		g.input += word(2+g.IntN(8)) + separator
	}
	patterns := make([]string, 3+g.IntN(40))
	for i := range patterns {
		patterns[i] = pick(g, "", "", "", "{{c*}}", "{{^|b}}") + word(2+g.IntN(3)) + pick(g, "", "", "{{a+}}", "{{.?}}b", "{{[[:space:]]*}}ab")
	}
	for range 100 + g.IntN(300) {
		g.directive("-DAG", pick(g, patterns...))
	}
	// These are rare enough that some are absent.
	for range pick(g, 0, 150) {
		g.directive("-NOT", pick(g, "", "{{c*}}", "{{[[:space:]]+}}")+word(1+g.IntN(6))+pick(g, "x", "x", "{{a|b}}"+word(3), word(4)))
	}
}

// garble inserts, deletes and changes bytes that matter to the parser.
func (g *generator) garble(text string) string {
	for range 1 + g.IntN(3) {
		at := g.IntN(len(text) + 1)
		text = text[:at] + pick(g, "", "", "[", "]", "[[", "]]", "{{", "}}", "{", "(", ")", ":", "#", "@", "$", "%", ",", "-", "_",
			" ", `\`, "|", "*", "0", "-NOT", "-DAG", "-COUNT-", "CHECK_", "\n") + text[min(len(text), at+g.IntN(3)):]
	}
	return text + "\n"
}

// regexCase matches random regexes against a text of few letters, and shows the captures.
func (g *generator) regexCase() {
	g.flags = append(g.flags, "-v", "--dump-input=always")
	g.flag(10, "ignore-case")
	g.flag(8, "match-full-lines")
	for range 1 + g.IntN(2) {
		pattern, names := "", []string{}
		for range 1 + g.IntN(4) {
			switch kind := g.IntN(8); {
			case kind < 3:
				names = append(names, pick(g, "X", "Y", "Z"))
				pattern += "[[" + names[len(names)-1] + ":" + g.regex(2) + "]]"
			case kind < 5:
				pattern += "{{" + strings.ReplaceAll(g.regex(2)+"}}", "}}}", "}()}}")
			case kind == 5 && len(names) > 0:
				pattern += "[[" + pick(g, names...) + "]]"
			default:
				pattern += pick(g, "a", "b", "ab", " ", "c", "1", "{{^}}", "{{$}}", "{{(^|a)}}", "{{(b|$)}}")
			}
		}
		g.checks += pick(g, "CHECK: ", "CHECK: ", "CHECK-DAG: ", "CHECK-COUNT-2: ") + pattern + "\n"
	}
	for range 1 + g.IntN(pick(g, 10, 40, 400)) {
		g.input += pick(g, "a", "a", "a", "b", "b", "ab", "c", " ", "\n", "A", "1")
	}
}

func (g *generator) regex(depth int) string {
	regex := ""
	for range 1 + g.IntN(3) {
		switch kind := g.IntN(20); {
		case g.chance(g.noise):
			regex += pick(g, "(", ")", "*", "|", "[b-a]", "[a-c-e]", "[[:foo:]]", "[[.a.]]", "[[=b=]]", "[[.space.]]", "[[.ab.]]",
				"a{2,1}", "a{256}", "a{1", "a{1x}b", "{", "{1}b", "^*", "a**", "()", "[^-a]", "[a-]", "(a)\\1", "(b*)c\\1", "\\2", "a{0}")
			continue
		case kind == 0:
			// LLVM can miss a match that needs two assertions at one place, if the
			// first is a word boundary or the second is a copy of the first.
			regex += pick(g, "^.", ".$", "^a", "b$", "[[:<:]].", "[[:>:]][^a]")
			continue
		case kind < 5 && depth > 0:
			regex += "(" + g.regex(depth-1) + ")"
		default:
			regex += pick(g, "a", "a", "b", "b", "c", ".", ".", "[ab]", "[^a]", "[[:space:]]", "[[:alpha:]]", `\a`, " ")
		}
		regex += pick(g, "", "", "", "*", "*", "+", "?", pick(g, "{2}", "{1,2}", "{0,2}", "{2,}", "{0,}", "{2,4}"))
	}
	if g.chance(20) {
		regex += "|" + g.regex(depth-1)
	}
	return regex
}

// expressionCase shows the value of a random numeric block, or what is wrong with it.
func (g *generator) expressionCase() {
	g.flags = append(g.flags, "-D#N=5", "-D#%x,H=0xfe", "-D#%d,S=-9", "-D#%.3X,$P=10")
	block := pick(g, "", "", "%d,", "%d,", "%x,", "%#.5X, ", "%.2,", " %u , ") + pick(g, "", "", "V:", "N:", " H : ") +
		pick(g, "", "", "==") + g.expression(3)
	if g.chance(30) {
		block = strings.TrimSuffix(g.garble(block), "\n")
	}
	if g.chance(15) {
		g.flags = append(g.flags, "-D#W="+block)
	}
	g.checks = "CHECK: [[" + pick(g, "#", "#", "#", "#", "#", "@LINE", "@LINE+") + block + "]]\nCHECK: [[#V]]\n"
	g.input = "0 5 10 -9 fe 00A\n"
}

func (g *generator) expression(depth int) string {
	switch kind := g.IntN(8); {
	case depth == 0 || kind < 3:
		return pick(g, "N", "N", "H", "S", "$P", "@LINE", "U", "0", "1", "5", "-3", "0x10", "0b11", "017", "0o7",
			"9223372036854775807", "-9223372036854775808", "0xffffffffffffffffff")
	case kind < 5:
		return g.expression(depth-1) + pick(g, "+", "-", " + ", " - ") + g.expression(depth-1)
	case kind == 5:
		return "(" + g.expression(depth-1) + ")"
	}
	return pick(g, "add", "sub", "mul", "div", "min", "max") + "(" + g.expression(depth-1) + pick(g, ",", " , ") + g.expression(depth-1) + ")"
}
