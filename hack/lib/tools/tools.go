// Package tools provides the programs that development needs, without installing anything on the
// system. Each is linked into one bin directory, from PATH or else from a private download.
package tools

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
)

// Box is the set of tools of one checkout.
type Box struct {
	// Root is the checkout.
	Root string
	// Progress is told about slow work.
	Progress io.Writer
}

// A Tool is a set of programs that come from one place.
type Tool struct {
	Name     string
	Programs []string
	// Usable vets a program that is already on the machine. Nil accepts any.
	Usable func(ctx context.Context, path string) bool
	// AlsoIn names directories to search after PATH.
	AlsoIn []string
	Fetch  FetchFunc
}

// FetchFunc puts a tool's programs somewhere below dir and returns the directories to look in.
type FetchFunc func(ctx context.Context, box Box, dir string) ([]string, error)

// Bin is the directory that holds the programs.
func (b Box) Bin() string { return filepath.Join(b.Root, ".dev", "bin") }

// Path is where a program is once its tool has been ensured.
func (b Box) Path(program string) string { return filepath.Join(b.Bin(), program) }

// Ensure makes the tools' programs available in Bin.
func (b Box) Ensure(ctx context.Context, tools ...Tool) error {
	if err := os.MkdirAll(b.Bin(), 0o755); err != nil {
		return err
	}
	lock, err := os.Open(b.Bin())
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := unix.Flock(int(lock.Fd()), unix.LOCK_EX); err != nil {
		return err
	}
	for _, tool := range tools {
		if err := b.ensure(ctx, tool); err != nil {
			return fmt.Errorf("providing %s: %w", tool.Name, err)
		}
	}
	return nil
}

func (b Box) ensure(ctx context.Context, tool Tool) error {
	if _, ok := tool.locate(ctx, []string{b.Bin()}); ok {
		return nil
	}
	paths, ok := tool.locate(ctx, append(filepath.SplitList(os.Getenv("PATH")), tool.AlsoIn...))
	if !ok {
		fmt.Fprintf(b.Progress, "Fetching %s into .dev/tools\n", tool.Name)
		dir := filepath.Join(b.Root, ".dev", "tools", tool.Name)
		if err := os.RemoveAll(dir); err != nil {
			return err
		}
		dirs, err := tool.Fetch(ctx, b, dir)
		if err != nil {
			return err
		}
		if paths, ok = tool.locate(ctx, dirs); !ok {
			return fmt.Errorf("the download holds no usable %s", strings.Join(tool.Programs, ", "))
		}
	}
	for _, path := range paths {
		link := b.Path(filepath.Base(path))
		if path == link {
			continue
		}
		if err := os.Remove(link); err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
		if err := os.Symlink(path, link); err != nil {
			return err
		}
	}
	return nil
}

// locate finds all of the tool's programs, or reports false.
func (t Tool) locate(ctx context.Context, dirs []string) ([]string, bool) {
	var paths []string
	for _, program := range t.Programs {
		for _, dir := range dirs {
			path, err := exec.LookPath(filepath.Join(dir, program))
			if err == nil && filepath.IsAbs(path) && (t.Usable == nil || t.Usable(ctx, path)) {
				paths = append(paths, path)
				break
			}
		}
	}
	return paths, len(paths) == len(t.Programs)
}

// Run runs a command quietly. If it fails, the error holds what it printed.
func Run(cmd *exec.Cmd) error {
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, output)
	}
	return nil
}

// Go prepares a go command in dir. All builds share its settings, and so one build cache.
func Go(ctx context.Context, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	return cmd
}

// Build compiles one of the checkout's commands for a platform.
func Build(ctx context.Context, root, command, system, arch, output string) error {
	build := Go(ctx, root, "build", "-ldflags=-s -w", "-o", output, "./cmd/"+command)
	build.Env = append(build.Env, "GOOS="+system, "GOARCH="+arch)
	return Run(build)
}

// ModuleDir finds the files of a module that the one in dir requires. It downloads them if no build has.
func ModuleDir(ctx context.Context, dir, module string) (string, error) {
	list := func() (string, error) {
		found, err := Go(ctx, dir, "list", "-m", "-f", "{{.Dir}}", module).Output()
		if err != nil {
			return "", fmt.Errorf("finding module %s: %w", module, err)
		}
		return strings.TrimSpace(string(found)), nil
	}
	if found, err := list(); found != "" || err != nil {
		return found, err
	} else if err := Run(Go(ctx, dir, "mod", "download", module)); err != nil {
		return "", err
	}
	return list()
}
