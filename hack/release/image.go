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

// buildImage also writes the program's binaries for Linux.
func (r *release) buildImage(ctx context.Context, program string) (v1.ImageIndex, error) {
	var images []mutate.IndexAddendum
	for _, target := range r.platforms {
		if target.system != "linux" {
			continue
		}
		fmt.Fprintf(os.Stderr, "Building %s for linux/%s\n", program, target.arch)
		built, err := image.Of(ctx, r.tools.Root, program, target.arch)
		if err != nil {
			return nil, err
		}
		assembled, err := built.Assemble()
		if err := errors.Join(err, r.writeBinary(program, target, built.Program())); err != nil {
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
func (r *release) writeImageArchive(released releasedImage, index v1.ImageIndex) error {
	dir := filepath.Join(r.tools.Root, ".dev", "build", "layout")
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	files, err := layout.Write(dir, empty.Index)
	if err != nil {
		return err
	}
	names := layout.WithAnnotations(
		map[string]string{"io.containerd.image.name": released.tag.Name(), "org.opencontainers.image.ref.name": r.version})
	var content bytes.Buffer
	archive := tar.NewWriter(&content)
	if err := errors.Join(files.AppendIndex(index, names), archive.AddFS(os.DirFS(dir)), archive.Close()); err != nil {
		return err
	}
	return r.write(fmt.Sprintf("%s_%s_image.tar", released.program, r.version), content.Bytes(), 0o644)
}
