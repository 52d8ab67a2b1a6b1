package plugin

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/logarchive"
)

var start = time.Date(2026, 1, 1, 3, 0, 0, 0, time.UTC)

func teardown(name, namespace, cluster string, created time.Time) *v1alpha1.Teardown {
	attempt := func(number int32, secret string) v1alpha1.Attempt {
		began := start.Add(time.Duration(number-1) * 6 * time.Second)
		return v1alpha1.Attempt{Number: number, StartedAt: metav1.NewMicroTime(began), Result: &v1alpha1.Result{
			FinishedAt: metav1.NewMicroTime(began.Add(2 * time.Second)),
			Outcome:    v1alpha1.OutcomeFailed,
			Reason:     "ContainerFailed",
			Details: &v1alpha1.Details{
				LastLines: []string{"AccessDenied"},
			},
			Logs: &v1alpha1.Logs{Namespace: "work", Secret: secret},
		}}
	}
	return &v1alpha1.Teardown{
		ObjectMeta: metav1.ObjectMeta{Name: name, CreationTimestamp: metav1.NewTime(created)},
		Spec: v1alpha1.TeardownSpec{
			Cluster: v1alpha1.Cluster{Kind: "Demo.example.com", Namespace: namespace, Name: cluster},
		},
		Status: v1alpha1.TeardownStatus{
			Phase:      v1alpha1.PhaseBlocked,
			Message:    "dns/records fails",
			Conditions: []metav1.Condition{{Type: v1alpha1.ConditionBlocked, Status: metav1.ConditionTrue}},
			Blocker:    &v1alpha1.Blocker{Policy: "dns", Step: "records", Reason: "ContainerFailed"},
			StartedAt:  &metav1.Time{Time: start},
			Steps: []v1alpha1.StepStatus{
				{
					Policy:   "dns",
					Name:     "records",
					Phase:    v1alpha1.StepBackingOff,
					Message:  "dns/records failed",
					Attempts: []v1alpha1.Attempt{attempt(1, "absent"), attempt(2, "logs")},
				},
			},
		},
	}
}

func newClient(t *testing.T) client.Client {
	g, scheme := NewWithT(t), runtime.NewScheme()
	g.Expect(errors.Join(corev1.AddToScheme(scheme), coordinationv1.AddToScheme(scheme), v1alpha1.AddToScheme(scheme))).
		To(Succeed())
	c := fake.NewClientBuilder().
		WithScheme(scheme).
		WithIndex(&coordinationv1.Lease{}, "metadata.name", func(lease client.Object) []string { return []string{lease.GetName()} }).
		WithObjects(
			teardown("prod-1", "team-a", "prod",
				start), teardown("prod-2", "team-a", "prod", start.Add(time.Hour)), teardown("prod-3", "team-b", "prod", start),
		).
		Build()
	logs := []logarchive.Log{
		{Source: logarchive.Source{Pod: "p", Container: "main"}, Content: []byte("\x1b[2Jhostile"), Problem: "torn"},
	}
	g.Expect(logarchive.Save(t.Context(), c, metav1.ObjectMeta{Namespace: "work", Name: "logs"}, logs)).
		Error().
		NotTo(HaveOccurred())
	return c
}

func execute(c client.Client, args string) (string, error) { return executeOn(c, false, args) }

func executeOn(c client.Client, terminal bool, args string) (string, error) {
	var output strings.Builder
	streams := genericiooptions.IOStreams{Out: &output, ErrOut: &output}
	command := newCommand(streams, genericclioptions.NewConfigFlags(false), func() (*session, error) {
		return &session{client: c, terminal: terminal, now: func() time.Time { return start.Add(12 * time.Second) }}, nil
	})
	command.SetArgs(strings.Fields(args))
	err := command.Execute()
	return output.String(), err
}

func TestStatusGivesTheVerdictFirst(t *testing.T) {
	NewWithT(t).Expect(execute(newClient(t), "status prod-1")).To(Equal(`Blocked: dns/records fails

Cluster:   team-a/prod (Demo.example.com)
Teardown:  prod-1
Started:   2026-01-01T03:00:00Z

STEP         PHASE        ATTEMPTS   TIMELINE (12s)             LAST RESULT
dns
└─ records   BackingOff   2          ▒▒▒▒········▒▒▒▒········   ContainerFailed after 2s

dns/records failed
  Last lines of attempt 2:
    AccessDenied

What you can do:
  kubectl teardown logs prod-1 --step dns/records
  kubectl teardown retry prod-1
  kubectl teardown skip prod-1 dns/records --reason TEXT
  kubectl teardown release prod-1 --reason TEXT
`))
}

func TestNames(t *testing.T) {
	for args, want := range map[string]string{
		"status prod -n team-b":        "Teardown:  prod-3",
		"status team-b/prod":           "Teardown:  prod-3",
		"status prod -n team-a":        "2 clusters have had this name; this is the newest, prod-2",
		"status prod":                  "several clusters are named \"prod\"",
		"status absent":                "no Teardown or cluster is named \"absent\"",
		"status":                       "give the name of one Teardown or cluster",
		"logs prod-1 --step=record":    "its steps are: dns/records",
		"skip prod-1 records":          "--reason is required",
		"skip prod-1 --reason=x":       "usage: kubectl teardown skip NAME STEP",
		"retry prod-1 absent":          "has no step \"absent\"",
		"status prod-1 -o wide":        "     attempt 2 ",
		"status prod-1 -o yaml":        "kind: Teardown\n",
		"status prod-1 --context=it's": `retry prod-1 --context='it'\''s'`,
		"report --all":                 "give a name, or both --all and --dir",
		"report prod-1 -o yaml":        "it is none of json, html",
		"__complete status p":          "prod\n:4",
		"__complete skip prod-1 d":     "dns/records\n:4",
		"logs prod-1 --attempt=3":      "there is no attempt 3",
	} {
		output, _ := execute(newClient(t), args)
		NewWithT(t).Expect(output).To(ContainSubstring(want), args)
	}
}

func TestLogsAreHarmlessAndOneMissingArchiveHidesNoOther(t *testing.T) {
	g := NewWithT(t)

	output, err := execute(newClient(t), "logs prod-1")

	g.Expect(output).
		To(HavePrefix("==> dns/records, attempt 2 (Failed): pod p, container main\n\\x1b[2Jhostile\n[this log may be incomplete: torn]\n"))
	g.Expect(err).To(MatchError(ContainSubstring(`attempt 1 (Failed): secrets "absent" not found`)))
}

func TestLogsWarnOfValuesThatMayNotBeMasked(t *testing.T) {
	g, c, unmasked := NewWithT(t), newClient(t), teardown("unmasked", "team-c", "unmasked", start)
	unmasked.Status.Steps[0].Attempts[1].Result.Logs.Problem = "its values may not be masked"
	g.Expect(c.Create(t.Context(), unmasked)).To(Succeed())

	g.Expect(execute(c, "logs unmasked --attempt=2")).
		To(HavePrefix("==> dns/records, attempt 2 (Failed): its values may not be masked\n"))
}

func TestAStreamThatEndsShortOfTheArchiveWasNotWhole(t *testing.T) {
	g, followed := NewWithT(t), &stream{ended: make(chan struct{})}
	g.Expect(followed.Write([]byte("half\n"))).To(Equal(5))
	close(followed.ended)

	g.Expect(followed.wasWhole(5)).To(BeTrue())
	g.Expect(followed.wasWhole(10)).To(BeFalse())
}

func TestAReportWithADamagedLogIsNotWhole(t *testing.T) {
	g, c, archive := NewWithT(t), newClient(t), &corev1.Secret{}
	g.Expect(c.Get(t.Context(), client.ObjectKey{Namespace: "work", Name: "logs"}, archive)).To(Succeed())
	archive.Data["p.main.log.gz"] = nil
	g.Expect(c.Update(t.Context(), archive)).To(Succeed())

	_, err := execute(c, "report prod-1")

	g.Expect(err).To(MatchError(ContainSubstring("p.main.log.gz is damaged")))
}

func TestColourIsForTerminalsThatWantIt(t *testing.T) {
	g := NewWithT(t)
	t.Setenv("NO_COLOR", "")
	g.Expect(executeOn(newClient(t), true, "status prod-1")).
		To(And(HavePrefix("\x1b[31mBlocked\x1b[0m: "), ContainSubstring("\x1b[31m▒▒▒▒\x1b[0m")))
	t.Setenv("NO_COLOR", "1")
	g.Expect(executeOn(newClient(t), true, "status prod-1")).NotTo(ContainSubstring("\x1b"))
}

func TestStatusNoticesAControllerThatIsDown(t *testing.T) {
	for silence, warns := range map[time.Duration]bool{10 * time.Second: false, time.Hour: true} {
		g, c := NewWithT(t), newClient(t)
		lease := &coordinationv1.Lease{
			ObjectMeta: metav1.ObjectMeta{Namespace: "system", Name: "gardener-extension-teardown-leader-election"},
		}
		lease.Spec.RenewTime = new(metav1.NewMicroTime(start.Add(-silence)))
		g.Expect(c.Create(t.Context(), lease)).To(Succeed())

		output, _ := execute(c, "status prod-1")

		g.Expect(strings.Contains(output, "Warning: the controller was last heard of")).To(Equal(warns), output)
	}
}

func TestAnExportIsNeverReplacedWithLess(t *testing.T) {
	g, c, dir := NewWithT(t), newClient(t), t.TempDir()
	ended := teardown("done", "team-c", "done", start)
	ended.Status.Phase, ended.Status.Steps[0].Attempts = v1alpha1.PhaseAbandoned, ended.Status.Steps[0].Attempts[1:]
	g.Expect(c.Create(t.Context(), ended)).To(Succeed())
	g.Expect(execute(c, "report --all --dir "+dir)).To(ContainSubstring("Exported 1 whole receipt"))
	g.Expect(c.Delete(t.Context(), &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: "work", Name: "logs"}})).
		To(Succeed())

	_, err := execute(c, "report --all --dir "+dir)

	g.Expect(err).To(MatchError(ContainSubstring("is left as it was")))
	g.Expect(os.ReadDir(dir)).To(HaveLen(1))
	g.Expect(os.ReadFile(filepath.Join(dir, "done.json"))).To(ContainSubstring(`\u001b[2Jhostile`))
}

func TestWatchRedrawsATerminal(t *testing.T) {
	g, c, ended := NewWithT(t), newClient(t), teardown("done", "team-c", "done", start)
	ended.Status.Phase = v1alpha1.PhaseSucceeded
	g.Expect(c.Create(t.Context(), ended)).To(Succeed())

	g.Expect(executeOn(c, true, "watch done")).
		To(And(HavePrefix(toTop), ContainSubstring("└─ records"), HaveSuffix(eraseScreen)))
}
