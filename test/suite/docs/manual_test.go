package docs

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/hack/lib/commandline"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/manual"
)

var (
	fencedBlock = regexp.MustCompile("(?ms)^ *```\\w*\n.*?^ *```$")
	// A command begins a line or follows a shell's operator, and ends before the next operator or a comment.
	toolCommand = regexp.MustCompile(
		`(?m)(?:^|[|;&(]|\$ |\b(?:do|then|if|until) ) *(?:\w+=\S+ +)*(?:\S*/)?(kubectl teardown|teardown-cloud) +([^|;&<>)#\n]*)`,
	)
	quotedText = regexp.MustCompile(`'[^'\n]*'|"[^"\n]*"`)
)

func pages(g *WithT) []string { return append(filesIn(g, "docs", ".md"), "README.md") }

func TestEveryBlockOfCommandsIsRunOrSaysWhyNot(t *testing.T) {
	g := NewWithT(t)
	tests := testSources(g)
	// The README's two commands are the tests, and the demo that one of them runs.
	for _, page := range filesIn(g, "docs", ".md") {
		for _, block := range manual.Blocks(t, page) {
			first, _, _ := strings.Cut(strings.TrimSpace(block.Content), "\n")
			switch {
			case slices.Contains([]string{"console", "bash", "shell"}, block.Language):
				t.Errorf("%s: use sh for commands and text for output, not %s: %s", page, block.Language, first)
			case block.RunBy != "":
				if !strings.Contains(tests[block.RunBy], `"`+page+`"`) {
					t.Errorf("%s: %s does not exist, or its package does not name this page", page, block.RunBy)
				}
			case block.Language == "sh" && !strings.HasPrefix(page, "docs/contributing/") &&
				!strings.HasPrefix(first, manual.NotRun):
				t.Errorf("%s: this block names no test, and does not begin with %q: %s", page, manual.NotRun, first)
			}
		}
	}
}

// testSources gives the source of each test's package, by the test's name.
func testSources(g *WithT) map[string]string {
	packages, tests := map[string]string{}, map[string]string{}
	for _, file := range append(allFilesIn(g, "test"), allFilesIn(g, "pkg")...) {
		if strings.HasSuffix(file, "_test.go") {
			packages[path.Dir(file)] += read(g, file)
		}
	}
	for _, source := range packages {
		for name := range found(`\nfunc (Test\w+)\(`, source) {
			tests[name] += source
		}
	}
	return tests
}

func TestEveryCommandHasARealNameAndRealFlags(t *testing.T) {
	g := NewWithT(t)
	for _, page := range pages(g) {
		for _, command := range commandsIn(t, page, read(g, page)) {
			if unknown := unknownWord(command[1], strings.Fields(command[2])); unknown != "" {
				t.Errorf("%s: %s has no %s: %s", page, command[1], unknown, command[2])
			}
		}
	}
}

func TestAWrongCommandIsNoticed(t *testing.T) {
	for line, want := range map[string]string{
		"kubectl teardown -n dev status prod -o=json":              "",
		"kubectl teardown COMMAND --help":                          "",
		"kubectl teardown stat prod":                               "stat",
		"kubectl teardown status prod --reason x":                  "--reason",
		"a | teardown-cloud orphans --living @- --vpc a | sort -u": "--vpc",
		"teardown-cloud --inventory":                               "",
		"teardown-cloud --inventori":                               "--inventori",
	} {
		command := toolCommand.FindStringSubmatch(line)
		NewWithT(t).Expect(unknownWord(command[1], strings.Fields(command[2]))).To(Equal(want), line)
	}
}

// commandsIn gives the matches of toolCommand in a page's blocks and inline code. Output is not a command.
func commandsIn(t *testing.T, page, content string) [][]string {
	var code []string
	for _, block := range manual.Blocks(t, page) {
		if block.Language != "text" {
			code = append(code, strings.ReplaceAll(block.Content, "\\\n", " "))
		}
	}
	for inline := range found("`([^`]+)`", fencedBlock.ReplaceAllString(content, "")) {
		code = append(code, strings.ReplaceAll(inline, "\n", " "))
	}
	return toolCommand.FindAllStringSubmatch(quotedText.ReplaceAllString(strings.Join(code, "\n"), "TEXT"), -1)
}

// unknownWord gives the first command or flag that the tool does not have. If the words name no command, or a
// placeholder in its place, the flags of all commands count.
func unknownWord(tool string, words []string) string {
	root, _ := commandline.Of(tool)
	commands, flags := root.Commands, root.Flags
	if name := commandName(root, words); name != strings.ToUpper(name) {
		commands, flags = []string{name}, nil
	}
	for _, name := range commands {
		help, exists := commandline.Of(tool, name)
		if !exists {
			return name
		}
		flags = slices.Concat(flags, help.Flags, help.GlobalFlags)
	}
	for _, word := range words {
		name, _, _ := strings.Cut(strings.Trim(word, "[]"), "=")
		if len(name) > 1 && name[0] == '-' && !slices.ContainsFunc(flags, isNamed(name)) {
			return name
		}
	}
	return ""
}

// commandName gives the first word that is neither a flag nor the value of one.
func commandName(root commandline.Help, words []string) string {
	for i := 0; i < len(words); i++ {
		if !strings.HasPrefix(words[i], "-") {
			return words[i]
		}
		known := slices.IndexFunc(root.Flags, isNamed(words[i]))
		if !strings.Contains(words[i], "=") && (known < 0 || root.Flags[known].Value != "") {
			i++
		}
	}
	return ""
}

func isNamed(name string) func(commandline.Flag) bool {
	return func(flag commandline.Flag) bool { return flag.Name == name || flag.Shorthand == name }
}

func TestEveryLinkLeadsSomewhere(t *testing.T) {
	g := NewWithT(t)
	for _, page := range append(pages(g), "CONTRIBUTING.md", "SECURITY.md", "CHANGELOG.md") {
		for link := range found(`\]\(([^):]+)\)`, read(g, page)) {
			file, anchor, _ := strings.Cut(link, "#")
			target := page
			if file != "" {
				target = path.Join(path.Dir(page), file)
			}
			if !exists(g, target, anchor) {
				t.Errorf("%s links to %s", page, link)
			}
		}
	}
}

func TestEveryPageThatTheSourceNamesExists(t *testing.T) {
	g := NewWithT(t)
	files := []string{"Makefile", "Dockerfile", ".golangci.yaml"}
	for _, dir := range []string{"pkg", "cmd", "hack", "charts", "example", "test/cmd", "test/framework", ".ci", ".github"} {
		files = append(files, allFilesIn(g, dir)...)
	}
	for _, file := range files {
		if strings.HasSuffix(file, "_test.go") || strings.Contains(file, "/testdata/") {
			continue
		}
		// A path that follows a slash belongs to another project's address.
		for named := range found(`(?:^|[^/\w]|\.\./)(docs/[\w/-]+\.md(?:#[\w-]+)?)`, read(g, file)) {
			if page, anchor, _ := strings.Cut(named, "#"); !exists(g, page, anchor) {
				t.Errorf("%s names %s", file, named)
			}
		}
	}
}

// exists reports whether a file exists, and has a heading with the anchor if one is given.
func exists(g *WithT, file, anchor string) bool {
	if _, err := fs.Stat(checkout, file); err != nil || anchor == "" {
		return err == nil
	}
	for heading := range found(`(?m)^#+ (.*)$`, fencedBlock.ReplaceAllString(read(g, file), "")) {
		words := regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading), "")
		if strings.ReplaceAll(words, " ", "-") == anchor {
			return true
		}
	}
	return false
}
