// Command release builds a release's files, and pushes its images and chart.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"

	"github.com/cluster-teardown/gardener-extension-teardown/hack/lib/image"
	"github.com/cluster-teardown/gardener-extension-teardown/hack/lib/tools"
)

const (
	project = "gardener-extension-teardown"
	plugin  = "kubectl-teardown"
)

type release struct {
	tools tools.Box
	// version has no "v", and fits an image's tag.
	version     string
	registry    string
	images      []releasedImage
	platforms   []platform
	downloadURL string
	// written names the files in dist.
	written []string
}

type releasedImage struct {
	program string
	tag     name.Tag
}

type platform struct{ system, arch string }

func main() {
	registry := flag.String("registry", "", "HOST or HOST/PATH")
	platforms := flag.String("platforms", "", "SYSTEM/ARCH, with spaces between them")
	downloadURL := flag.String("download-url", "", "Where the files will be, for the krew manifest")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	r, err := newRelease(strings.TrimSuffix(*registry, "/"), *platforms, strings.TrimSuffix(*downloadURL, "/"))
	if err == nil {
		err = r.run(ctx, flag.Arg(0))
	}
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(1)
	}
}

// newRelease takes the version that Go has stamped on this program, as it does on those that it builds.
func newRelease(registry, platforms, downloadURL string) (*release, error) {
	info, _ := debug.ReadBuildInfo()
	version, stamped := strings.CutPrefix(info.Main.Version, "v")
	if !stamped {
		return nil, errors.New("the version comes from git, and this is no git checkout")
	}
	root, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	r := &release{
		tools:       tools.Box{Root: root, Progress: os.Stderr},
		version:     strings.ReplaceAll(version, "+", "-"),
		registry:    registry,
		downloadURL: downloadURL,
	}
	for _, program := range []string{image.Controller, image.CloudTool} {
		tag, err := name.NewTag(registry+"/"+program+":"+r.version, name.StrictValidation)
		if err != nil {
			return nil, fmt.Errorf("REGISTRY has to be HOST or HOST/PATH, without a scheme: %w", err)
		}
		r.images = append(r.images, releasedImage{program: program, tag: tag})
	}
	for entry := range strings.FieldsSeq(strings.ReplaceAll(platforms, ",", " ")) {
		system, arch, found := strings.Cut(entry, "/")
		if !found {
			return nil, fmt.Errorf("PLATFORMS: %q is not of the form linux/amd64", entry)
		}
		r.platforms = append(r.platforms, platform{system: system, arch: arch})
	}
	return r, nil
}

func (r *release) run(ctx context.Context, task string) error {
	switch task {
	case "version":
		_, err := fmt.Println(r.version)
		return err
	case "dist":
		return r.build(ctx)
	case "push":
		return r.push(ctx)
	}
	return errors.New("usage: release [FLAGS] version | dist | push")
}
