package tools

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	. "github.com/onsi/gomega"
)

func TestDownloadKeepsOnlyWhatMatchesItsChecksum(t *testing.T) {
	g := NewWithT(t)
	sum := fmt.Appendf(nil, "%x  name\n", sha256.Sum256([]byte("genuine")))
	server := httptest.NewServer(http.FileServerFS(fstest.MapFS{
		"good": {Data: []byte("genuine")}, "good.sha256": {Data: sum},
		"bad": {Data: []byte("tampered")}, "bad.sha256": {Data: sum},
		"unsigned": {Data: []byte("genuine")},
	}))
	defer server.Close()
	dir := t.TempDir()

	g.Expect(DownloadPrograms(t.Context(), server.URL, dir, []string{"good"})).To(ConsistOf(dir))
	g.Expect(os.ReadFile(filepath.Join(dir, "good"))).To(BeEquivalentTo("genuine"))
	for program, want := range map[string]string{"bad": "has checksum", "unsigned": "404"} {
		_, err := DownloadPrograms(t.Context(), server.URL, dir, []string{program})
		g.Expect(err).To(MatchError(ContainSubstring(want)))
		g.Expect(filepath.Join(dir, program)).NotTo(BeAnExistingFile())
	}
}

func TestEnsureFetchesOnlyWhatPathLacks(t *testing.T) {
	for onPath, wantFetches := range map[string]int{"v2": 0, "v1": 1} {
		t.Run(onPath, func(t *testing.T) {
			g := NewWithT(t)
			install := func(dir, version string) {
				g.Expect(os.MkdirAll(dir, 0o755)).To(Succeed())
				g.Expect(os.WriteFile(filepath.Join(dir, "thing"), []byte("#!/bin/sh\necho "+version), 0o755)).To(Succeed())
			}
			t.Setenv("PATH", t.TempDir())
			install(os.Getenv("PATH"), onPath)
			fetches := 0
			tool := Tool{Name: "thing", Programs: []string{"thing"}, Usable: Prints("v2"),
				Fetch: func(_ context.Context, _ Box, dir string) ([]string, error) {
					fetches++
					install(dir, "v2")
					return []string{dir}, nil
				}}
			box := Box{Root: t.TempDir(), Progress: io.Discard}

			g.Expect(box.Ensure(t.Context(), tool, tool)).To(Succeed())

			g.Expect(fetches).To(Equal(wantFetches))
			g.Expect(os.ReadFile(box.Path("thing"))).To(ContainSubstring("v2"))
		})
	}
}
