package provider

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/userfile"
)

// maxCredentialBytes is what a Secret can hold.
const maxCredentialBytes = 1 << 20

// Credentials are the keys of a Secret, read from a directory that has one file for each.
type Credentials struct {
	dir    string
	values map[string]string
}

// ReadCredentials fails if no file has any content.
func ReadCredentials(dir string) (Credentials, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return Credentials{}, fmt.Errorf("the credentials must be a directory with one file for each key: %w", err)
	}
	credentials := Credentials{dir: dir, values: map[string]string{}}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		// The kubelet mounts each key as a link, beside directories of its own.
		if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
			continue
		}
		content, err := userfile.ReadFile(path, maxCredentialBytes)
		if err != nil {
			return Credentials{}, fmt.Errorf("the credentials cannot be read: %w", err)
		}
		if value := strings.TrimSpace(content); value != "" {
			credentials.values[entry.Name()] = value
		}
	}
	if len(credentials.values) == 0 {
		return Credentials{}, fmt.Errorf("the credentials in %s are empty, and no others are looked for", dir)
	}
	return credentials, nil
}

// Value gives the first of the keys that is set, without the white space around it. It is empty if none is.
func (c Credentials) Value(keys ...string) string {
	for _, key := range keys {
		if value := c.values[key]; value != "" {
			return value
		}
	}
	return ""
}

// Keys are those that are set.
func (c Credentials) Keys() []string { return slices.Sorted(maps.Keys(c.values)) }

// Reload is for a token, which is renewed while the program runs.
func (c Credentials) Reload() (Credentials, error) { return ReadCredentials(c.dir) }
