package compare

import "strings"

// valueLetters lists the short options that take a value.
var valueLetters = map[string]string{"diff": "CDFILSUWXx", "cmp": "in"}

// letters holds the long options that matter here, each with its short one.
var letters = map[string]string{
	"--recursive": "r", "--exclude": "x", "--exclude-from": "X", "--ignore-matching-lines": "I",
	"--label": "L", "--width": "W", "--bytes": "n", "--ignore-initial": "i",
}

// splitArgs reads a program's arguments as getopt does. It returns the values of each option by its letter.
func splitArgs(program string, args []string) (options map[string][]string, files []string) {
	options = map[string][]string{}
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if arg == "--" {
			return options, append(files, args[i+1:]...)
		}
		if len(arg) < 2 || arg[0] != '-' {
			files = append(files, arg)
			continue
		}
		short := arg[1:]
		if strings.HasPrefix(arg, "--") {
			name, value, _ := strings.Cut(arg, "=")
			if letters[name] == "" {
				continue
			}
			short = letters[name] + value
		}
		for ; short != "" && !strings.Contains(valueLetters[program], short[:1]); short = short[1:] {
			options[short[:1]] = []string{""}
		}
		if len(short) == 1 && i+1 < len(args) {
			i++
			short += args[i]
		}
		if short != "" {
			options[short[:1]] = append(options[short[:1]], short[1:])
		}
	}
	return options, files
}
