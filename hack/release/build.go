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

	"github.com/cluster-teardown/gardener-extension-teardown/hack/lib/image"
	"github.com/cluster-teardown/gardener-extension-teardown/hack/lib/tools"
)

const distDir = "dist"

func (r *release) build(ctx context.Context) error {
	for _, released := range r.images {
		index, err := r.buildImage(ctx, released.program)
		if err != nil {
			return err
		}
		if err := r.writeImageArchive(released, index); err != nil {
			return err
		}
	}
	if err := r.buildCloudTools(ctx); err != nil {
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

// buildCloudTools is for the platforms that have no image.
func (r *release) buildCloudTools(ctx context.Context) error {
	for _, target := range r.platforms {
		if target.system == "linux" {
			continue
		}
		binary, err := r.compile(ctx, image.CloudTool, target)
		if err != nil {
			return err
		}
		if err := r.writeBinary(image.CloudTool, target, binary); err != nil {
			return err
		}
	}
	return nil
}

// compile gives the binary's path.
func (r *release) compile(ctx context.Context, program string, target platform) (string, error) {
	fmt.Fprintf(os.Stderr, "Building %s for %s/%s\n", program, target.system, target.arch)
	binary := filepath.Join(r.tools.Root, ".dev", "build", target.system+"-"+target.arch, program)
	if target.system == "windows" {
		binary += ".exe"
	}
	return binary, tools.Build(ctx, r.tools.Root, program, target.system, target.arch, binary)
}

func (r *release) writeBinary(program string, target platform, binary string) error {
	content, err := os.ReadFile(binary)
	if err != nil {
		return err
	}
	name := fmt.Sprintf("%s_%s_%s_%s%s", program, r.version, target.system, target.arch, filepath.Ext(binary))
	return r.write(name, content, 0o755)
}

// packageChart makes the chart name the release's image. That of cloud steps is beside it.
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
