// Command registration writes the objects that register the extension with Gardener.
package main

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"embed"
	"encoding/base64"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"text/template"

	"github.com/google/go-containerregistry/pkg/name"
	"sigs.k8s.io/yaml"
)

const (
	project  = "gardener-extension-teardown"
	chartDir = "charts/" + project
)

//go:embed templates
var templates embed.FS

type registration struct {
	// OCIChart is a reference, and RawChart an archive in base64.
	OCIChart, RawChart string
	// Values are YAML.
	Values string
	// Observe switches the extension on for every Shoot.
	Observe bool
	// ArchiveNamespace is empty if no receipt is published. ReceiptCRDs are YAML documents.
	ArchiveNamespace, ReceiptCRDs string
}

func main() {
	registry := flag.String("registry", "registry.example", "Where the images are, and the chart below charts/")
	valuesFile := flag.String("values", "", "A file with the chart's values, such as policies")
	version := flag.String("version", "", "That of the pushed images and chart; by default those in Chart.yaml")
	out := flag.String("out", "example/gardener", "The directory to write to")
	flag.Parse()
	if err := run(strings.TrimSuffix(*registry, "/"), *version, *valuesFile, *out); err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(1)
	}
}

func run(registry, version, valuesFile, out string) error {
	if _, err := name.NewRepository(registry+"/"+project, name.StrictValidation); err != nil && registry != "localhost" {
		return fmt.Errorf("the registry has to be HOST or HOST/PATH, without a scheme: %w", err)
	}
	var chart struct{ Version, AppVersion string }
	description, err := os.ReadFile(filepath.Join(chartDir, "Chart.yaml"))
	if err := cmp.Or(err, yaml.Unmarshal(description, &chart)); err != nil {
		return err
	}
	r := registration{OCIChart: fmt.Sprintf("%s/charts/%s:%s", registry, project, cmp.Or(version, chart.Version))}
	tag := cmp.Or(version, chart.AppVersion)
	defaults := values{
		Image:      image{Repository: registry + "/" + project, Tag: tag},
		CloudImage: image{Repository: registry + "/teardown-cloud", Tag: tag},
	}
	if r.Values, err = readValues(valuesFile, defaults); err != nil {
		return err
	}
	if err := r.readGardenSettings(os.DirFS(chartDir)); err != nil {
		return fmt.Errorf("%s: %w", valuesFile, err)
	}
	archive, err := pack(os.DirFS(chartDir))
	if err != nil {
		return err
	}
	r.RawChart = base64.StdEncoding.EncodeToString(archive)
	return write(r, out)
}

// pack has no times or owners in it, so that the same chart gives the same archive.
func pack(chart fs.FS) ([]byte, error) {
	var buffer bytes.Buffer
	compressor := gzip.NewWriter(&buffer)
	archive := tar.NewWriter(compressor)
	err := fs.WalkDir(chart, ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(chart, file)
		if err := cmp.Or(
			err,
			archive.WriteHeader(&tar.Header{Name: path.Join(project, file), Mode: 0o644, Size: int64(len(content))}),
		); err != nil {
			return err
		}
		_, err = archive.Write(content)
		return err
	})
	err = errors.Join(err, archive.Close(), compressor.Close())
	return buffer.Bytes(), err
}

func write(r registration, out string) error {
	indent := func(spaces int, text string) string {
		return strings.ReplaceAll("\n"+strings.TrimSuffix(text, "\n"), "\n", "\n"+strings.Repeat(" ", spaces))
	}
	all := template.Must(template.New("").Funcs(template.FuncMap{"indent": indent}).ParseFS(templates, "templates/*"))
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	for _, file := range []string{"extension.yaml", "garden.yaml", "controller-registration.yaml"} {
		var content bytes.Buffer
		if err := all.ExecuteTemplate(&content, file, r); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(out, file), content.Bytes(), 0o644); err != nil {
			return err
		}
	}
	return nil
}
