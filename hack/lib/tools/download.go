package tools

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// DownloadPrograms fetches single-file programs, each with a .sha256 beside it.
func DownloadPrograms(ctx context.Context, baseURL, dir string, programs []string) ([]string, error) {
	for _, program := range programs {
		url := baseURL + "/" + program
		if err := download(ctx, url, url+".sha256", filepath.Join(dir, program)); err != nil {
			return nil, err
		}
	}
	return []string{dir}, nil
}

// DownloadArchive unpacks a .tar.gz into dir.
func DownloadArchive(ctx context.Context, url, checksumURL, dir string) error {
	archive := filepath.Join(dir, "archive.tar.gz")
	if err := download(ctx, url, checksumURL, archive); err != nil {
		return err
	}
	return Run(exec.CommandContext(ctx, "tar", "-xzf", archive, "-C", dir))
}

// download writes the file only if it has the published checksum.
func download(ctx context.Context, url, checksumURL, path string) error {
	published, err := get(ctx, checksumURL)
	if err != nil {
		return err
	}
	content, err := get(ctx, url)
	if err != nil {
		return err
	}
	if sum := fmt.Sprintf("%x", sha256.Sum256(content)); !slices.Contains(strings.Fields(string(published)), sum) {
		return fmt.Errorf("%s has checksum %s, which is not in %s", url, sum, checksumURL)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o755)
}

func get(ctx context.Context, url string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("GET %s: %s", url, response.Status)
	}
	return io.ReadAll(response.Body)
}
