package cloud

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
)

func TestTheLivingClustersAreReadAsTypedOrRefused(t *testing.T) {
	g, file := NewWithT(t), filepath.Join(t.TempDir(), "living")
	read := func(content string) ([]string, error) {
		g.Expect(os.WriteFile(file, []byte(content), 0o600)).To(Succeed())
		return readLiving([]string{"a, b", "@" + file})
	}

	g.Expect(read("\ufeff# ours\r\nprod # since May\r\n\r\ntest")).To(Equal([]string{"a", "b", "prod", "test"}))
	g.Expect(read("# none\n")).Error().To(MatchError(ContainSubstring("has no ID")))
	g.Expect(read("shoot--*")).Error().To(MatchError(ContainSubstring("is no cluster ID")))
	g.Expect(readLiving([]string{""})).To(BeEmpty())
}
