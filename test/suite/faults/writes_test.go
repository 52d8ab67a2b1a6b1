package faults

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/fleet"
)

var resourceInPath = regexp.MustCompile(
	`^/(?:api|apis/[^/]+)/[^/]+(?:/namespaces/[^/]+)?/([a-z]+)(?:/[^/]+(/[a-z]+)?)?$`)

// describe names a write by what it does, so that it has the same name in every run.
func (r request) describe() string {
	path := resourceInPath.FindStringSubmatch(r.URL.Path)
	name := r.Method + " " + path[1] + path[2]
	if strings.Contains(r.URL.Path, "/extensions/"+v1alpha1.ExtensionTypeFinal) {
		name = strings.Replace(name, " ", " final ", 1)
	}
	switch strings.Replace(name, " final", "", 1) {
	case "PUT teardowns/status":
		var teardown v1alpha1.Teardown
		_ = json.Unmarshal(r.body, &teardown)
		return name + ": " + stageOf(teardown.Status)
	case "PATCH teardowns":
		return name + ": " + mentioned(r.body, "deletionConfirmedAt", "waitingFor", "infrastructureGoneAt", "released")
	case "PATCH extensions/status":
		return name + ": " + mentioned(r.body, "Delete", "Processing", "Error", "Succeeded")
	case "PATCH extensions", "PATCH democlusters":
		return name + ": " + mentioned(r.body, `"finalizers":[`, `"finalizers":null`, `/teardown"`, "annotations")
	case "POST events":
		return name + ": " + mentioned(r.body, "Hold", "Release")
	}
	return name + ": " + regexp.MustCompile(`-(a|b|leaks)-`).FindString(r.URL.Path+string(r.body))
}

func mentioned(body []byte, words ...string) string {
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return !bytes.Contains(body, []byte(word)) }),
		" ")
}

func stageOf(status v1alpha1.TeardownStatus) string {
	stage := string(status.Phase)
	if status.FirstStageFinishedAt != nil {
		stage += " after the first stage"
	}
	for _, step := range status.Steps {
		stage += fmt.Sprintf(", %s %s", step.Name, step.Phase)
		if step.Phase == v1alpha1.StepRunning && len(step.Attempts[len(step.Attempts)-1].Objects) > 0 {
			stage += fmt.Sprintf(" with pod %d", len(step.Attempts[len(step.Attempts)-1].Objects))
		}
	}
	return stage
}

// record notes every write from now on. The function that it returns gives those since its last call.
func (tr *trial) record() func() []string {
	return tr.recordUnless(func(request) bool { return false })
}

func (tr *trial) recordUnless(ignored func(request) bool) func() []string {
	var mu sync.Mutex
	var writes []string
	tr.proxy.use(func(w http.ResponseWriter, r request, pass func(http.ResponseWriter)) {
		if r.isWrite() && !ignored(r) {
			mu.Lock()
			writes = append(writes, r.describe())
			mu.Unlock()
		}
		pass(w)
	})
	return func() (since []string) {
		mu.Lock()
		defer mu.Unlock()
		since, writes = writes, nil
		return since
	}
}

// ofASlowPod matches what is written only on a busy node, whose pod takes seconds to start or to go.
var ofASlowPod = regexp.MustCompile(
	`the pod is starting|is still terminating|(?s)(TeardownWaiting|is running: ).*attempt 1: starting`)

func (tr *trial) awaitSigned(members ...*fleet.Member) {
	tr.t.Helper()
	for _, member := range members {
		tr.Eventually(func() ([]v1alpha1.TeardownReceipt, error) {
			var list v1alpha1.TeardownReceiptList
			err := host.Client.List(tr.ctx, &list, member.Selector())
			return list.Items, err
		}).Should(HaveLen(1), member.Name)
	}
}

func TestAStepTakesAtMost15WritesAndOneToSignAndNoneWhileItsPodRuns(t *testing.T) {
	for _, trigger := range fleet.Triggers {
		t.Run(string(trigger), func(t *testing.T) {
			tr, name := newTrial(t), "counted-"+strings.ToLower(string(trigger))
			tr.callLog.work = func(entry) (time.Duration, bool) { return 25 * time.Second, true }
			tr.policy(name, "a")
			controller, member := tr.launch(fleet.Alone...), host.Member(trigger, name, name)
			tr.arm(member)
			controller.Kill()
			var slow atomic.Int32
			taken := tr.recordUnless(func(r request) bool { return ofASlowPod.Match(r.body) && slow.Add(1) <= 4 })
			tr.launch(fleet.Alone...)
			tr.Consistently(taken, 3*time.Second).Should(BeEmpty(), "after a restart")
			if trigger == fleet.Gardener {
				tr.Expect(member.Mark(tr.ctx)).To(Succeed())
				tr.Eventually(taken).Should(HaveExactElements("PATCH teardowns: "), "the armed Teardown follows its Shoot")
			}

			tr.delete(member)

			tr.Eventually(member.Teardown).
				WithArguments(tr.ctx).
				Should(HaveField("Status.Message", ContainSubstring("is running")))
			// The cluster's owner hears of progress a little later.
			var writes []string
			tr.Eventually(func() []string {
				news := taken()
				writes = append(writes, news...)
				return news
			}).WithPolling(5 * time.Second).Should(BeEmpty())
			tr.Consistently(taken, 5*time.Second).Should(BeEmpty(), "while the pod runs")
			tr.Expect(tr.callLog.isWorking(name)).To(BeTrue())
			tr.awaitReceipts(member)
			tr.awaitSigned(member)
			writes = append(writes, taken()...)
			t.Logf("%d writes, and %d for a slow pod:\n%s", len(writes), slow.Load(), strings.Join(writes, "\n"))
			signing := slices.Index(writes, "POST teardownreceipts: ")
			tr.Expect(signing).To(BeNumerically(">", slices.Index(writes, "PATCH teardowns: released")), "after the release")
			tr.Expect(len(slices.Delete(writes, signing, signing+1))).To(BeNumerically("<=", 15))
		})
	}
}
