package aws

import (
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/creack/pty"
	. "github.com/onsi/gomega"
)

func TestOnlyATerminalGetsAProgressBar(t *testing.T) {
	l, g := newLaptop(t)
	l.exportKeys()
	l.EnableRegions("us-east-2")
	const line = "orphans --provider aws --region all"
	screen, terminal, err := pty.Open()
	g.Expect(err).NotTo(HaveOccurred())
	defer screen.Close()

	command := exec.CommandContext(t.Context(), os.Args[0], strings.Fields(line)...)
	command.Env, command.Stderr = l.environment(), terminal
	g.Expect(command.Run()).To(Succeed())

	g.Expect(terminal.Close()).To(Succeed())
	shown, _ := io.ReadAll(screen) // ends with an error once the terminal is closed
	g.Expect(string(shown)).To(ContainSubstring("] 1 of 2 places\r\x1b[K"))
	g.Expect(l.enter(line).Log).NotTo(ContainSubstring("\x1b"))
}
