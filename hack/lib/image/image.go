// Package image builds container images without a daemon or a registry.
package image

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"debug/elf"
	"errors"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"

	"github.com/cluster-teardown/gardener-extension-teardown/hack/lib/tools"
)

// Image is a single-layer image.
type Image struct {
	config v1.Config
	arch   string
	// files maps a path in the image to a file on this machine.
	files map[string]string
	// links maps a path in the image to its target.
	links map[string]string
}

// The programs that have an image, which has the same name.
const (
	Controller = "gardener-extension-teardown"
	CloudTool  = "teardown-cloud"
)

// Of compiles a program and returns the image that the Dockerfile describes.
func Of(ctx context.Context, root, program, arch string) (Image, error) {
	binary := filepath.Join(root, ".dev", "build", "linux-"+arch, program)
	return Image{
		config: v1.Config{Entrypoint: []string{"/" + program}, User: "65532:65532"},
		arch:   arch,
		files:  map[string]string{program: binary},
	}, tools.Build(ctx, root, program, "linux", arch, binary)
}

// Program gives the file on this machine that the image runs.
func (i Image) Program() string { return i.files[strings.TrimPrefix(i.config.Entrypoint[0], "/")] }

// Busybox returns a shell image. Its default command makes it the node's sandbox image too.
func Busybox(ctx context.Context, busybox string) (Image, error) {
	applets, err := exec.CommandContext(ctx, busybox, "--list").Output()
	if err != nil {
		return Image{}, err
	}
	links := map[string]string{}
	for applet := range strings.FieldsSeq(string(applets)) {
		links["bin/"+applet] = "busybox"
	}
	delete(links, "bin/busybox")
	return Image{
		config: v1.Config{
			Env: []string{"PATH=/bin"}, Cmd: []string{"sh", "-c", "trap 'exit 0' TERM; sleep 999999999 & wait"},
		},
		arch:  runtime.GOARCH,
		files: map[string]string{"bin/busybox": busybox},
		links: links,
	}, nil
}

// WithFile adds an executable file of this machine, at a path without a leading slash.
func (i Image) WithFile(path, file string) Image {
	i.files = maps.Clone(i.files)
	i.files[path] = file
	return i
}

// With adds a program of this machine to /bin, with the loader and the libraries that it needs.
func (i Image) With(ctx context.Context, program string) (Image, error) {
	file, err := elf.Open(program)
	if err != nil {
		return Image{}, err
	}
	defer file.Close()
	i = i.WithFile("bin/"+filepath.Base(program), program)
	if file.Section(".interp") == nil {
		return i, nil
	}
	loader, loaderErr := file.Section(".interp").Data()
	libraries, err := exec.CommandContext(ctx, "ldd", program).Output()
	for _, word := range append(strings.Fields(string(libraries)), strings.TrimRight(string(loader), "\x00")) {
		if filepath.IsAbs(word) {
			i.files[filepath.Clean(word)[1:]] = word
		}
	}
	return i, errors.Join(loaderErr, err)
}

// Write saves the image as an archive that ctr, kind and docker can load, and returns its digest.
func (i Image) Write(reference, archive string) (v1.Hash, error) {
	tag, err := name.NewTag(reference)
	if err != nil {
		return v1.Hash{}, err
	}
	image, err := i.Assemble()
	if err != nil {
		return v1.Hash{}, err
	}
	if err := os.MkdirAll(filepath.Dir(archive), 0o755); err != nil {
		return v1.Hash{}, err
	}
	if err := tarball.WriteToFile(archive, tag, image); err != nil {
		return v1.Hash{}, err
	}
	return image.Digest()
}

// Assemble reads the image's files.
func (i Image) Assemble() (v1.Image, error) {
	content, err := i.layer()
	if err != nil {
		return nil, err
	}
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(content)), nil }
	layer, err := tarball.LayerFromOpener(open, tarball.WithCompressedCaching,
		tarball.WithCompressionLevel(gzip.BestSpeed))
	if err != nil {
		return nil, err
	}
	base, err := mutate.ConfigFile(empty.Image,
		&v1.ConfigFile{OS: "linux", Architecture: i.arch, Config: i.config, RootFS: v1.RootFS{Type: "layers"}})
	if err != nil {
		return nil, err
	}
	return mutate.AppendLayers(base, layer)
}

// layer is sorted and carries no times, so that the same files give the same digest.
func (i Image) layer() ([]byte, error) {
	var buffer bytes.Buffer
	archive := tar.NewWriter(&buffer)
	if err := archive.WriteHeader(&tar.Header{Typeflag: tar.TypeDir, Name: "tmp/", Mode: 0o1777}); err != nil {
		return nil, err
	}
	for _, file := range slices.Sorted(maps.Keys(i.files)) {
		content, err := os.ReadFile(i.files[file])
		if err != nil {
			return nil, err
		}
		if err := archive.WriteHeader(&tar.Header{Name: file, Mode: 0o755, Size: int64(len(content))}); err != nil {
			return nil, err
		}
		if _, err := archive.Write(content); err != nil {
			return nil, err
		}
	}
	for _, link := range slices.Sorted(maps.Keys(i.links)) {
		if err := archive.WriteHeader(
			&tar.Header{Typeflag: tar.TypeSymlink, Name: link, Linkname: i.links[link]}); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return buffer.Bytes(), err
}
