// Package manual gives tests the blocks of the manual. Each block of commands stands under a comment that names the test
// which runs it, <!-- run by TestName -->, or begins with the line "# Not run by the tests:" and the reason.
package manual

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// NotRun begins a block of commands that no test runs.
const NotRun = "# Not run by the tests: "

// Block is a fenced block of a page.
type Block struct {
	Language, Content string
	// RunBy is the test that runs it, if any.
	RunBy string
	// Output is the block of text that comes next, if any.
	Output string
}

var fenced = regexp.MustCompile("(?ms)^(?: *<!-- run by (\\S+) -->\n+)? *```(\\w*)\n(.*?)^ *```$")

// Blocks gives all of a page, such as docs/tutorial.md.
func Blocks(t testing.TB, page string) (blocks []Block) {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(Root(t), page))
	if err != nil {
		t.Fatal(err)
	}
	for _, match := range fenced.FindAllStringSubmatch(string(content), -1) {
		if match[2] == "text" && len(blocks) > 0 {
			blocks[len(blocks)-1].Output = match[3]
		}
		blocks = append(blocks, Block{RunBy: match[1], Language: match[2], Content: match[3]})
	}
	return blocks
}

// Commands gives the blocks that the calling test has to run, in the page's order.
func Commands(t testing.TB, page string) (own []Block) {
	t.Helper()
	name, _, _ := strings.Cut(t.Name(), "/")
	for _, block := range Blocks(t, page) {
		if block.RunBy == name {
			own = append(own, block)
		}
	}
	if len(own) == 0 {
		t.Fatalf("%s has no block that is run by %s", page, name)
	}
	return own
}

// Containing gives the content of the first block that has a text.
func Containing(t testing.TB, page, text string) string {
	t.Helper()
	for _, block := range Blocks(t, page) {
		if strings.Contains(block.Content, text) {
			return block.Content
		}
	}
	t.Fatalf("%s has no block with %q", page, text)
	return ""
}

// Root is the checkout.
func Root(t testing.TB) string {
	t.Helper()
	for dir, _ := os.Getwd(); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "docs")); err == nil && filepath.Base(dir) != "suite" {
			return dir
		}
	}
	t.Fatal("the test does not run in the checkout")
	return ""
}
