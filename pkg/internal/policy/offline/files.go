package offline

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

var extensions = []string{".yaml", ".yml", ".json"}

// readPath takes a file of any name, or the manifests in and below a directory that are not hidden.
func (r *reader) readPath(ctx context.Context, path string) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		r.openFile(ctx, path)
		return
	}
	found := false
	err := fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		switch file := filepath.Join(path, name); {
		case err != nil:
			r.report(source{file: file}, errors.Unwrap(err))
		case name != "." && strings.HasPrefix(entry.Name(), "."):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir() && slices.Contains(extensions, strings.ToLower(filepath.Ext(name))):
			found = true
			r.openFile(ctx, file)
		}
		return nil
	})
	if err == nil && !found {
		err = errors.New("the directory has no file that ends in " + strings.Join(extensions, ", "))
	}
	r.report(source{file: path}, err)
}

func (r *reader) openFile(ctx context.Context, path string) {
	file, err := os.Open(path)
	if err != nil {
		r.report(source{file: path}, errors.Unwrap(err))
		return
	}
	defer file.Close()
	r.readFile(ctx, path, file)
}
