package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gardener/gardener/extensions/pkg/terraformer" //nolint:staticcheck // It is the peer that is measured.
	"github.com/go-logr/logr"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"

	"github.com/cluster-teardown/gardener-extension-teardown/hack/lib/image"
	"github.com/cluster-teardown/gardener-extension-teardown/hack/lib/tools"
)

// helm gives the time from the hook's success until Helm deletes the release's one object.
func (s *stopwatch) helm(kind string, sample int) time.Duration {
	namespace := fmt.Sprint("helm-", strings.ToLower(kind), sample)
	for _, args := range [][]string{{"install", "peer", "test/suite/bench/testdata/hooked", "--create-namespace", "--set=kind=" + kind}, {"uninstall", "peer"}} {
		s.Expect(tools.Run(s.Command(s.ctx, "helm", append(args, "--namespace", namespace)...))).To(Succeed())
	}
	return s.when(namespace+"/released", "gone").Sub(s.when(namespace, "succeeded"))
}

// terraformer mostly sleeps, so its samples are taken side by side. Their pods' lengths cover its whole interval.
//
//nolint:staticcheck // The deprecated runner is the peer that is measured.
func (s *stopwatch) terraformer(count int) samples {
	const reference = "localhost/terraformer:dev"
	script := filepath.Join(s.b.TempDir(), "terraformer")
	s.Expect(os.WriteFile(script, []byte("#!/bin/sh\nsleep $LENGTH; echo done\n"), 0o600)).To(Succeed())
	shell, err := image.Busybox(s.ctx, s.Tools.Path("busybox"))
	s.Expect(err).NotTo(HaveOccurred())
	s.Expect(s.Load(s.ctx, shell.WithFile("terraformer", script), reference)).Error().NotTo(HaveOccurred())
	s.Expect(s.Client.Create(s.ctx, &schedulingv1.PriorityClass{ObjectMeta: metav1.ObjectMeta{Name: "gardener-system-300"}})).
		To(Succeed())
	pods, taken := kubernetes.NewForConfigOrDie(s.Admin).CoreV1(), make(samples, count)
	s.each(count, func(i int) error {
		namespace := fmt.Sprint("terraformer-", i)
		if err := s.Client.Create(s.ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}}); err != nil {
			return err
		}
		state := terraformer.CreateOrUpdateState{State: new("{}")}
		err := terraformer.New(logr.Discard(), s.Client, pods, "infra", namespace, "peer", reference).
			SetEnvVars(corev1.EnvVar{Name: "LENGTH", Value: fmt.Sprint(5 * float64(i) / float64(count))}).
			InitializeWith(s.ctx, terraformer.DefaultInitializer(s.Client, "x", "x", []byte("x"), state)).Destroy(s.ctx)
		if returned := time.Now(); err == nil {
			taken[i] = returned.Sub(s.when(namespace, "succeeded"))
		}
		return err
	})
	return taken
}
