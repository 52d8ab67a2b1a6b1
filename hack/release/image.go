package main

import (
	"archive/tar"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/types"

	"github.com/cluster-teardown/gardener-extension-teardown/hack/lib/image"
)

// buildImages also writes the controller's binaries.
func (r *release) buildImages(ctx context.Context) (v1.ImageIndex, error) {
	var images []mutate.IndexAddendum
	for _, target := range r.platforms {
		if target.system != "linux" {
			continue
		}
		fmt.Fprintf(os.Stderr, "Building the controller for linux/%s\n", target.arch)
		controller, err := image.Controller(ctx, r.tools.Root, target.arch)
		if err != nil {
			return nil, err
		}
		assembled, err := controller.Assemble()
		binary, readErr := os.ReadFile(controller.Program())
		if err := errors.Join(err, readErr,
			r.write(fmt.Sprintf("%s_%s_linux_%s", project, r.version, target.arch), binary, 0o755)); err != nil {
			return nil, err
		}
		images = append(images, mutate.IndexAddendum{
			Add:        assembled,
			Descriptor: v1.Descriptor{Platform: &v1.Platform{OS: target.system, Architecture: target.arch}},
		})
	}
	if len(images) == 0 {
		return nil, errors.New("PLATFORMS: the image needs one for linux")
	}
	return mutate.AppendManifests(mutate.IndexMediaType(empty.Index, types.DockerManifestList), images...), nil
}

// writeImageArchive writes an OCI layout, the one archive format that holds several platforms.
func (r *release) writeImageArchive(index v1.ImageIndex) error {
	dir := filepath.Join(r.tools.Root, ".dev", "build", "layout")
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	files, err := layout.Write(dir, empty.Index)
	if err != nil {
		return err
	}
	names := layout.WithAnnotations(
		map[string]string{"io.containerd.image.name": r.image.Name(), "org.opencontainers.image.ref.name": r.version})
	var content bytes.Buffer
	archive := tar.NewWriter(&content)
	if err := errors.Join(files.AppendIndex(index, names), archive.AddFS(os.DirFS(dir)), archive.Close()); err != nil {
		return err
	}
	return r.write(fmt.Sprintf("%s_%s_image.tar", project, r.version), content.Bytes(), 0o644)
}
