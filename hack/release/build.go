package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/hack/lib/tools"
)

const distDir = "dist"

func (r *release) build(ctx context.Context) error {
	index, err := r.buildImages(ctx)
	if err != nil {
		return err
	}
	if err := r.writeImageArchive(index); err != nil {
		return err
	}
	if _, err := r.packageChart(ctx); err != nil {
		return err
	}
	if err := r.buildPlugins(ctx); err != nil {
		return err
	}
	return r.writeChecksums()
}

// packageChart makes the chart name the release's image.
func (r *release) packageChart(ctx context.Context) (file string, _ error) {
	source := filepath.Join(r.tools.Root, ".dev", "build", "chart")
	if err := errors.Join(r.tools.Ensure(ctx, tools.Helm), os.RemoveAll(source),
		os.CopyFS(source, os.DirFS(filepath.Join("charts", project)))); err != nil {
		return "", err
	}
	values, err := os.ReadFile(filepath.Join(source, "values.yaml"))
	if err != nil {
		return "", err
	}
	named := strings.Replace(string(values), "repository: localhost/"+project, "repository: "+r.registry+"/"+project, 1)
	if err := os.WriteFile(filepath.Join(source, "values.yaml"), []byte(named), 0o644); err != nil {
		return "", err
	}
	file = project + "-" + r.version + ".tgz"
	r.written = append(r.written, file)
	return filepath.Join(distDir, file), r.helm(ctx, "package", source, "--destination", distDir, "--version", r.version,
		"--app-version", r.version)
}

func (r *release) helm(ctx context.Context, args ...string) error {
	return tools.Run(exec.CommandContext(ctx, r.tools.Path("helm"), args...))
}

func (r *release) write(file string, content []byte, mode os.FileMode) error {
	r.written = append(r.written, file)
	return errors.Join(os.MkdirAll(distDir, 0o755), os.WriteFile(filepath.Join(distDir, file), content, mode))
}

func (r *release) writeChecksums() error {
	var sums []byte
	for _, file := range r.written {
		content, err := os.ReadFile(filepath.Join(distDir, file))
		if err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(content), file)
	}
	err := r.write("checksums.txt", sums, 0o644)
	if err == nil {
		fmt.Printf("Wrote version %s to %s/:\n  %s\n", r.version, distDir, strings.Join(r.written, "\n  "))
	}
	return err
}
