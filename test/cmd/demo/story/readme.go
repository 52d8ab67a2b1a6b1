package story

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/programs"
)

// Illustrate blocks a real deletion and skips its step, for docs/report.png.
func Illustrate(ctx context.Context, cluster *localcluster.Cluster, out io.Writer) error {
	s, object := begin(cluster, out), localcluster.DemoCluster("default", "prod")
	object.SetLabels(map[string]string{"demo": "readme"})
	s.kubectl(ctx, "apply -f test/cmd/demo/story/policy-readme.yaml")
	s.do(func() error { return s.client.Create(ctx, object) })
	s.follow(ctx, object.GetUID(), inPhase(v1alpha1.PhaseArmed))
	s.do(func() error { return s.client.Delete(ctx, object) })
	s.follow(ctx, object.GetUID(), func(status v1alpha1.TeardownStatus) bool {
		return status.Blocked() && status.Steps[1].Phase == v1alpha1.StepBackingOff
	})
	s.kubectl(ctx, "teardown skip prod records --yes --reason", "the DNS team will delete it")
	s.follow(ctx, object.GetUID(), inPhase(v1alpha1.PhaseIncomplete))
	page, report := filepath.Join(cluster.Tools.Root, ".dev", "report.html"), s.output(ctx, "teardown report prod -o html")
	s.do(func() error { return os.WriteFile(page, []byte(report), 0o600) })
	s.do(func() error {
		_, err := programs.Browse(ctx, cluster.Tools, page, filepath.Join(cluster.Tools.Root, "docs", "report.png"), 920)
		return err
	})
	return s.err
}

func (s *story) output(ctx context.Context, words string) string {
	var output []byte
	s.do(func() (err error) {
		output, err = s.cluster.Command(ctx, "kubectl", strings.Fields(words)...).Output()
		return err
	})
	return string(output)
}
