package main

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

const (
	krewManifest = `apiVersion: krew.googlecontainertools.github.com/v1alpha2
kind: Plugin
metadata:
  name: teardown
spec:
  version: v%s
  shortDescription: Explain what holds a cluster's deletion
  description: |
    Shows the teardowns of gardener-extension-teardown, with their steps, causes
    and logs. Retries, skips or releases them, and exports their receipts.
  platforms:
`
	krewPlatform = `  - selector:
      matchLabels: {os: %s, arch: %s}
    uri: %q
    sha256: "%x"
    bin: %s
`
)

func (r *release) buildPlugins(ctx context.Context) error {
	manifest := fmt.Appendf(nil, krewManifest, r.version)
	for _, target := range r.platforms {
		binary, err := r.compile(ctx, plugin, target)
		if err != nil {
			return err
		}
		archive, err := pack(binary, filepath.Join(r.tools.Root, "LICENSE")) // krew requires it
		file := fmt.Sprintf("%s_%s_%s_%s.tar.gz", plugin, r.version, target.system, target.arch)
		if err := cmp.Or(err, r.write(file, archive, 0o644)); err != nil {
			return err
		}
		manifest = fmt.Appendf(manifest, krewPlatform, target.system, target.arch, r.downloadURL+"/"+file,
			sha256.Sum256(archive), filepath.Base(binary))
	}
	return r.write("teardown.yaml", manifest, 0o644)
}

// pack puts files side by side in a tar.gz.
func pack(files ...string) ([]byte, error) {
	var buffer bytes.Buffer
	compressor := gzip.NewWriter(&buffer)
	archive := tar.NewWriter(compressor)
	for _, file := range files {
		content, err := os.ReadFile(file)
		header := &tar.Header{Name: filepath.Base(file), Mode: 0o755, Size: int64(len(content))}
		if err := cmp.Or(err, archive.WriteHeader(header)); err != nil {
			return nil, err
		}
		if _, err := archive.Write(content); err != nil {
			return nil, err
		}
	}
	err := errors.Join(archive.Close(), compressor.Close())
	return buffer.Bytes(), err
}
