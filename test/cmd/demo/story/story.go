// Package story is the demo. It waits for each thing that it claims, so it is a test as well.
package story

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	logf "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/gardenlet"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
)

const epilogue = `
The cluster is still up. To play by hand:

  export KUBECONFIG="$PWD/.dev/kubeconfig" PATH="$PWD/.dev/bin:$PATH"
  kubectl apply -f example/policy-dns.yaml -f example/democluster.yaml
  kubectl teardown list
  kubectl delete democluster playground
  kubectl teardown status playground
  kubectl teardown logs playground

"make down" removes it.
`

// story does nothing more after its first error, so that it can be read from top to bottom.
type story struct {
	cluster *localcluster.Cluster
	client  client.Client
	out     io.Writer
	err     error
	// said is the last status message that was shown.
	said string
}

// Tell runs the demo. It can be run again on the same cluster.
func Tell(ctx context.Context, cluster *localcluster.Cluster, out io.Writer) error {
	s := begin(cluster, out)
	suffix := rand.String(4)
	s.deleteShoot(ctx, "alpha-"+suffix)
	s.deleteHangingCluster(ctx, "beta-"+suffix)
	s.say(epilogue)
	return s.err
}

func begin(cluster *localcluster.Cluster, out io.Writer) *story {
	logf.SetLogger(logr.Discard())
	s := &story{cluster: cluster, out: out}
	config, err := cluster.Config()
	if s.err = err; err == nil {
		s.client, s.err = localcluster.NewClient(config)
	}
	return s
}

func (s *story) deleteShoot(ctx context.Context, name string) {
	s.say("\n1. A Shoot is deleted, and released once its teardown pod has succeeded.")
	s.kubectl(ctx, "apply -f example/policy-dns.yaml")
	shoot := gardenlet.NewShoot(s.client, name, map[string]string{"dns": "managed"})
	s.say("\ngardenlet's code deploys the Extension of Shoot " + name + ":")
	s.do(func() error { return shoot.Reconcile(ctx) })
	s.follow(ctx, shoot.UID, inPhase(v1alpha1.PhaseArmed))
	s.say("\nThe Shoot is deleted, and gardenlet's code deletes the Extension:")
	s.do(func() error { return shoot.Delete(ctx) })
	s.follow(ctx, shoot.UID, inPhase(v1alpha1.PhaseSucceeded))
	s.do(func() error { return errors.Join(shoot.AwaitRelease(ctx), shoot.RemoveFromSeed(ctx)) })
	if s.cluster.WithoutPlugin {
		s.say("\nThe Shoot is released. Building the kubectl plugin for the rest of the demo.")
		s.do(func() error { return s.cluster.BuildPlugin(ctx) })
	}
	s.say("\nThe Extension is gone. The logs outlive the pod and its namespace:")
	s.kubectl(ctx, "teardown logs "+name)
}

func (s *story) deleteHangingCluster(ctx context.Context, name string) {
	s.say("\n2. A DemoCluster's pod hangs and times out, so the cluster stays held.")
	s.kubectl(ctx, "apply -f test/cmd/demo/story/policy-hanging.yaml")
	object := localcluster.DemoCluster("default", name)
	object.SetLabels(map[string]string{"demo": "disks"})
	s.do(func() error { return s.client.Create(ctx, object) })
	s.follow(ctx, object.GetUID(), inPhase(v1alpha1.PhaseArmed))
	s.kubectl(ctx, "delete democluster "+name+" --wait=false")
	s.follow(ctx, object.GetUID(), func(status v1alpha1.TeardownStatus) bool {
		return len(status.Steps) > 0 &&
			(status.Steps[0].Phase == v1alpha1.StepBackingOff || len(status.Steps[0].Attempts) > 1)
	})
	s.kubectl(ctx, "teardown status "+name)
	s.kubectl(ctx, "teardown logs "+name+" --attempt=1")
	s.kubectl(
		ctx,
		"get democluster "+name+" -o custom-columns=NAME:.metadata.name,DELETED:.metadata.deletionTimestamp,HELD-BY:.metadata.finalizers",
	)

	s.say("\n3. The policy is fixed. The next attempt uses it, and the cluster is released.")
	s.kubectl(ctx, "patch teardownpolicy demo-disks --type=json -p",
		`[{"op":"replace","path":"/spec/steps/0/pod/template/spec/containers/0/env/0/value","value":"storage.example"}]`)
	s.follow(ctx, object.GetUID(), inPhase(v1alpha1.PhaseSucceeded))
	s.until(ctx, func() (bool, error) {
		err := s.client.Get(ctx, client.ObjectKeyFromObject(object), object)
		return apierrors.IsNotFound(err), client.IgnoreNotFound(err)
	})
	s.say("\nThe DemoCluster is gone. The Teardowns stay as receipts:")
	s.kubectl(ctx, "teardown list")
}

func inPhase(phase v1alpha1.Phase) func(v1alpha1.TeardownStatus) bool {
	return func(status v1alpha1.TeardownStatus) bool { return status.Phase == phase }
}

// follow prints a Teardown's messages until it reaches the wanted state.
func (s *story) follow(ctx context.Context, cluster types.UID, reached func(v1alpha1.TeardownStatus) bool) {
	s.until(ctx, func() (bool, error) {
		var list v1alpha1.TeardownList
		if err := s.client.List(ctx, &list, client.MatchingLabels{v1alpha1.LabelClusterUID: string(cluster)}); err != nil ||
			len(list.Items) == 0 {
			return false, err
		}
		status := list.Items[0].Status
		if status.Message != s.said && status.Phase != "" {
			s.said = status.Message
			s.say(fmt.Sprintf("  %s  %-9s  %s", time.Now().UTC().Format("15:04:05Z"), status.Phase, status.Message))
		}
		return reached(status), nil
	})
}

func (s *story) until(ctx context.Context, done func() (bool, error)) {
	s.do(func() error {
		return wait.PollUntilContextCancel(ctx, 100*time.Millisecond, true,
			func(context.Context) (bool, error) { return done() })
	})
}

// kubectl shows a command and runs it. The quoted arguments come last.
func (s *story) kubectl(ctx context.Context, words string, quoted ...string) {
	shown := words
	for _, argument := range quoted {
		shown += " '" + argument + "'"
	}
	s.say("\n$ kubectl " + shown)
	s.do(func() error {
		cmd := s.cluster.Command(ctx, "kubectl", append(strings.Fields(words), quoted...)...)
		cmd.Stdout, cmd.Stderr = s.out, s.out
		return cmd.Run()
	})
}

func (s *story) say(line string) {
	s.do(func() error {
		_, err := fmt.Fprintln(s.out, line)
		return err
	})
}

func (s *story) do(action func() error) {
	if s.err == nil {
		s.err = action()
	}
}
