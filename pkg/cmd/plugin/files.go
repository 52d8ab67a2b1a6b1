package plugin

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/conversion"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/receipt"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/receipt/signed"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/userfile"
)

// maxFileBytes is for a report with its logs.
const maxFileBytes = 256 << 20

// readText takes - for standard input.
func readText(in io.Reader, file string, limit int) (string, error) {
	if file == "-" {
		return userfile.Read(in, "standard input", limit)
	}
	return userfile.ReadFile(file, limit)
}

func (src *sources) readFiles(context.Context) (found answer, _ error) {
	for _, given := range src.files {
		files, err := jsonFilesIn(given)
		if err != nil {
			return found, fmt.Errorf("--filename: %w", err)
		}
		for _, file := range files {
			e, err := readExport(src.streams.In, file)
			if err != nil {
				return found, fmt.Errorf("%s: %w", file, err)
			}
			found.entries = append(found.entries, e)
		}
	}
	if slices.ContainsFunc(found.entries, func(e entry) bool { return e.signed != nil }) {
		fmt.Fprintln(src.streams.ErrOut, `The signatures of files are not checked here; "kubectl teardown verify" does that.`)
	}
	return found, nil
}

// jsonFilesIn gives the path itself, unless that is a directory.
func jsonFilesIn(path string) (files []string, _ error) {
	if info, err := os.Stat(path); path == "-" || err == nil && !info.IsDir() {
		return []string{path}, nil
	}
	children, err := os.ReadDir(path)
	for _, child := range children {
		if filepath.Ext(child.Name()) == ".json" {
			files = append(files, filepath.Join(path, child.Name()))
		}
	}
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("%s has no file that ends in .json", path)
	}
	return files, err
}

// readExport takes what "report -o json" and "report -o signed" write.
func readExport(in io.Reader, file string) (entry, error) {
	content, err := readText(in, file, maxFileBytes)
	if err != nil {
		return entry{}, err
	}
	var exported struct {
		receipt.Receipt

		PayloadType string `json:"payloadType"`
	}
	switch err := json.Unmarshal([]byte(content), &exported); {
	case err != nil:
		return entry{}, fmt.Errorf("it is not one JSON report or signed receipt: %w", err)
	case exported.PayloadType != "":
		envelope, err := signed.ParseEnvelope(content)
		if err != nil {
			return entry{}, err
		}
		statement, err := signed.Read(envelope)
		return entryOf(statement.Predicate, envelope), err
	case exported.Teardown == nil:
		return entry{}, errors.New(
			`it has neither "teardown" nor "payloadType", so "kubectl teardown report" has not written it`,
		)
	case exported.Version != receipt.FormatVersion:
		return entry{}, fmt.Errorf("version is %d, and this release reads %d", exported.Version, receipt.FormatVersion)
	}
	conversion.Teardown(exported.Teardown)
	return entry{Teardown: *exported.Teardown}, nil
}
