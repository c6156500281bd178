package form

import (
	"regexp"
	"sync"
)

// A builtIn is a form that is compiled when it is first needed.
type builtIn struct {
	*Form
	grammar func() (*Grammar, error)
}

func newBuiltIn(f Form) builtIn {
	return builtIn{&f, sync.OnceValues(func() (*Grammar, error) { return Compile(&f) })}
}

// Digits is a regex for a number.
const Digits = "[0-9]+"

const (
	irName   = `[-\w.$]+|"[^"]*"`
	asmLabel = `[\w$][\w.$]*|\.[^L][\w.$]*|"[^"]*"`
)

var (
	irValue    = Value{Name: "TMP", Match: `%(` + irName + `)|^(` + irName + `):(?: ;|$)`}
	irMetadata = Value{Name: "META", Match: `!(\d+)\b`, Pattern: Digits, Global: true}
)

// Fallback stands in where no form fits. Such output may still quote IR.
var Fallback = sync.OnceValue(func() *Grammar {
	value := Value{Name: "TMP", Match: `%([\w.]+)`}
	return &Grammar{Form: &Form{Values: []Value{value}}, ValueREs: []*regexp.Regexp{regexp.MustCompile(value.Match)}}
})

// Neutral matches the opcodes that return their first operand if the others are zero, in the usual spellings of IRs.
var Neutral = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:\w+\.|g_)?(?:getelementptr|ptr_add|add|sub|or|xor|shl|[al]?shr)(?:i|\d\w*)?$`)
})

// builtIns are in the order in which they are tried. A report may quote IR, so it comes before that.
var builtIns = []builtIn{
	newBuiltIn(Form{
		Name: "analysis", Marks: []string{" function", "Function: "},
		Start: `^(?:Printing analysis .*|[A-Za-z][\w ]*) for (?:machine )?function:? (?:'(.*)':?|@?([^ :]+):?)$|^Function: ([^ :]+): `,
		Values: []Value{
			{Name: "TMP", Match: `%(\d+)\b`, Pattern: Digits},
			irMetadata,
			{Name: "ADDR", Match: `\b0x([0-9a-f]{9,12})\b`, Pattern: "[0-9a-f]+"},
		},
	}),
	newBuiltIn(Form{
		Name: "mir", Marks: []string{"\nbody:"},
		Start: `^name: (\S+)$`, Body: `^body:`, End: `^\.\.\.$`, Open: `^ [A-Z]\w*(?: |$)`,
		Values: []Value{{Name: "REG", Match: `%(\d+)\b`, Pattern: Digits}, {Name: "BB", Match: `\bbb\.(\d+)\b`, Pattern: Digits}, irMetadata},
	}),
	newBuiltIn(Form{
		Name: "llvm", Marks: []string{"define "},
		Start: `^define [^@]*@(` + irName + `)\(`, End: `^\}$`,
		Noise: `^ ?;`, Trim: ` ; (?:preds = .*|No predecessors!)$`, Open: `^ (?:call|invoke) `,
		Values: []Value{irValue, irMetadata, {Name: "ATTR", Match: `#(\d+)\b`, Pattern: Digits, Global: true}},
	}),
	newBuiltIn(Form{
		Name: "mlir", Marks: []string{"func"},
		Start: `^ ?(?:\w+\.)+func (?:\w+ )*@(` + irName + `)\(.*\{$`, End: `^ ?\}`, Nests: true,
		Trim: ` // (?:\d+ preds|pred|no predecessors).*$`, Open: `^ ?(?:\w+|\})(?: |$)`,
		Values: []Value{
			{Name: "VAL", Match: `%([-\w.$]+)`},
			{Name: "BB", Match: `\^bb(\d+)`, Pattern: Digits},
			{Name: "MAP", Match: `#((?:map|set|loc)\d*)\b`, Pattern: "[a-z]+[0-9]*", Global: true},
		},
	}),
	assembly(`^(?:` + asmLabel + `): (?:[#;@!|]|//) @"?(?:\\01)?([^"]+)"?$|^(?:\.\w+ )*\.(?:func|entry) (?:\(.*\) )?([\w$]+)\(`),
	// Without comments, any label that is not local is taken for a function's.
	assembly(`^\.?([A-KM-Za-z_][\w.$]*):$`),
	newBuiltIn(Form{
		Name: "remarks-yaml", Marks: []string{"--- !"},
		Start: `^--- !(Passed|Missed|Analysis\w*|Failure)$`, End: `^\.\.\.$`, About: `^Function: '?([^']+)'?$`,
	}),
	newBuiltIn(Form{
		Name: "remarks", Marks: []string{"remark: "}, About: `\b(?:into|in function) '?([^' ]+)`,
		Noise: `^ ?\d* ?\||^\d+ (?:remark|warning)s? generated`,
	}),
}

func assembly(start string) builtIn {
	return newBuiltIn(Form{
		Name: "assembly", Marks: []string{"-- Begin function", ".text", ".globl", "func_end"}, Start: start,
		End: `^(?:\.?L|\$|L\.\.)func_end\d+:|-- End function$|Traceback table begin$|^ \.(?:cfi_endproc|size |section \.rodata,"a",@progbits$)`,
		Noise: `^ ?\.(?:cfi_(?:startproc|endproc|personality|lsda)|p2align|align|loc|file|cv_\w+|size|type|globl|section|text|ident|addrsig` +
			`|fnstart|fnend|ent|end|frame|f?mask|set|seh_proc|seh_endproc|subsections_via_symbols)\b` +
			`|^(?:\.?L|\$|L\.\.)func_(?:begin|end)\d+:|\$local:$|^ \.(?:long|quad) 0$|-- End function$|Traceback table begin$`,
		Open: `^ [A-Za-z]`,
		Values: []Value{
			{Name: "BB", Match: `BB(\d+_\d+)\b`, Pattern: "[0-9_]+"},
			{Name: "POOL", Match: `(?:CPI|JTI)(\d+_\d+)\b`, Pattern: "[0-9_]+"},
			{Name: "ID", Match: `%(\d+)\b`, Pattern: Digits},
			{Name: "LABEL", Match: `L(?:tmp|pcrel_hi|loh)(\d+)\b`, Pattern: Digits},
		},
	})
}
