package cloud

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider/registry"
)

// history is an organisation in which clusters come and go, while plans are made, edited and applied at any later time.
type history struct {
	*organisation

	random *rand.Rand
	plans  []string
	moves  []string
	counts map[string]int
}

func TestPromise8_NoPlanHoweverOldDeletesWhatLivesOrIsWanted(t *testing.T) {
	clouds, counts := registry.Clouds, map[string]int{}
	t.Cleanup(func() { registry.Clouds = clouds })
	registry.Clouds = append(slices.Clone(clouds), registry.Cloud{Name: "model"})
	for seed := range uint64(200) {
		synctest.Test(t, func(t *testing.T) {
			current := &organisation{t: t}
			registry.Clouds[len(clouds)].LogIn = current.logIn
			h := &history{organisation: current, random: rand.New(rand.NewPCG(seed, 0)), counts: counts}
			h.note("seed %d", seed)
			for range 40 {
				time.Sleep(oneOf(h, time.Second, time.Minute, 2*time.Hour))
				oneOf(h, h.create, h.create, h.change, h.change, h.change, h.want, h.deny, h.plan, h.plan, h.edit, h.apply)()
			}
			h.cleanUp()
		})
	}
	for _, what := range []string{"deleted", "wanted", "refused", "spared: " + string(running), "spared: " + string(hibernated), "spared: " + string(asleep)} {
		NewWithT(t).Expect(counts[what]).To(BeNumerically(">=", 3), "too few histories have %q to show anything", what)
	}
}

func oneOf[T any](h *history, choices ...T) T { return choices[h.random.IntN(len(choices))] }

func (h *history) note(format string, args ...any) {
	h.moves = append(h.moves, fmt.Sprintf(format, args...))
}

func (h *history) failf(format string, args ...any) {
	h.t.Errorf("%s, after:\n%s", fmt.Sprintf(format, args...), strings.Join(h.moves, "\n"))
}

// heir is the cluster that exists now with the ID of a resource, in its place. It may have taken the resource over.
func (h *history) heir(r *resource) *cluster {
	for _, c := range h.clusters {
		if c.exists() && c.id == r.maker.id && c.place == r.maker.place {
			return c
		}
	}
	return nil
}

// create reuses the IDs of dead clusters. A new cluster makes a load balancer at once.
func (h *history) create() {
	c := &cluster{
		id: oneOf(h, "ci-1", "ci-2", "prod"), state: running,
		place: api.Location{Account: oneOf(h, "a", "a", "a", "b"), Region: oneOf(h, "north", "north", "north", "south")},
	}
	if len(h.clusters) > 0 && h.random.IntN(2) == 0 {
		earlier := oneOf(h, h.clusters...)
		c.id, c.place, c.state = earlier.id, earlier.place, oneOf(h, running, hibernated)
	}
	if h.heir(&resource{maker: c}) != nil {
		return
	}
	h.clusters = append(h.clusters, c)
	h.note("%s is made in %s, and %s", c.id, c.place, c.state)
	for _, kind := range []api.Kind{api.LoadBalancer, api.Volume} {
		h.resources = append(h.resources, &resource{maker: c, Resource: provider.Resource{
			Kind: kind, ID: fmt.Sprintf("r%03d", len(h.resources)), Owners: []string{c.id}, CreatedAt: time.Now(),
			Maker: &provider.Maker{Name: "a controller"},
		}})
	}
}

func (h *history) change() {
	if len(h.clusters) == 0 {
		return
	} else if c := oneOf(h, h.clusters...); c.exists() {
		c.state = oneOf(h, running, hibernated, hibernated, asleep, dead, dead, dead, halfDestroyed)
		h.note("%s in %s %s", c.id, c.place, c.state)
	}
}

func (h *history) want() {
	if len(h.resources) == 0 {
		return
	}
	switch r := oneOf(h, h.resources...); {
	case h.random.IntN(2) == 0:
		r.wanted = "it is marked to be kept"
		r.ReadCommonMarks(map[string]string{"teardown-keep": ""})
	case r.Kind == api.Volume:
		r.wanted, r.Busy = "it is attached", "it is attached"
	default:
		r.wanted, r.Targets = "it serves a stranger", []provider.Target{{ID: "i-1", ClusterIDs: []string{"stranger"}}}
	}
}

func (h *history) deny() {
	h.denied = oneOf(h, api.Location{}, api.Location{}, api.Location{Account: "a", Region: oneOf(h, modelRegions...)})
	h.note("a policy denies %s", h.denied)
}

func (h *history) run(args ...string) (exitCode int, output string) {
	var out strings.Builder
	exitCode = Run(h.t.Context(), args, strings.NewReader(""), &out, &out)
	h.note("%s: exit code %d", strings.Join(args, " "), exitCode)
	return exitCode, out.String()
}

// planWith trusts its caller's word, which is true at that moment.
func (h *history) planWith(word string) string {
	file := filepath.Join(h.t.TempDir(), "plan.json")
	h.onDelete = func(r *resource) { h.failf("orphans has deleted %s", r.ID) }
	exitCode, output := h.run(
		"orphans",
		"--provider=model",
		"--profile=a,b",
		"--region=all",
		"--disks=all",
		"--out",
		file,
		word,
	)
	if (exitCode == exitUnknown) != (h.denied != api.Location{}) {
		h.failf("orphans has said: %s", output)
	}
	h.plans = append(h.plans, file)
	return file
}

func (h *history) living() string {
	var ids []string
	for _, c := range h.clusters {
		if c.exists() {
			ids = append(ids, c.id)
		}
	}
	return "--living=" + strings.Join(ids, ",")
}

func (h *history) plan() { h.planWith(oneOf(h, h.living(), "--match=ci-*")) }

func (h *history) read(file string) string {
	content, err := os.ReadFile(file)
	NewWithT(h.t).Expect(err).NotTo(HaveOccurred())
	return string(content)
}

// edit removes any lines that name something, or makes every line name one resource.
func (h *history) edit() {
	if len(h.plans) == 0 || len(h.resources) == 0 {
		return
	}
	file, from, to := oneOf(h, h.plans...), oneOf(h, h.resources...), oneOf(h, h.resources...)
	content, word := h.read(file), `"`+oneOf(h, from.ID, from.maker.id)+`"`
	if h.random.IntN(2) == 0 {
		content = regexp.MustCompile(`"r\d+"`).ReplaceAllString(content, `"`+to.ID+`"`)
	} else {
		content = strings.Join(
			slices.DeleteFunc(strings.Split(content, "\n"), func(line string) bool { return strings.Contains(line, word) }),
			"\n",
		)
	}
	NewWithT(h.t).Expect(os.WriteFile(file+".edited", []byte(content), 0o600)).To(Succeed())
	h.plans = append(h.plans, file+".edited")
}

func (h *history) apply() {
	if len(h.plans) > 0 {
		h.applyFile(oneOf(h, h.plans...))
	}
}

func (h *history) applyFile(file string) {
	first, _, _ := strings.Cut(file, ".edited")
	original, edited := h.read(first), h.read(file)
	isPlanned := func(r *resource) bool {
		return strings.Contains(original, `"`+r.ID+`"`) && strings.Contains(edited, `"`+r.ID+`"`)
	}
	h.onDelete = func(r *resource) {
		switch h.counts["deleted"]++; {
		case h.heir(r) != nil:
			h.failf("%s is deleted, although its cluster %s", r.ID, h.heir(r).state)
		case r.wanted != "":
			h.failf("%s is deleted, although %s", r.ID, r.wanted)
		case !isPlanned(r):
			h.failf("%s is deleted, and is not in the plan", r.ID)
		}
	}

	exitCode, output := h.run("apply", file, "--yes")

	if strings.Contains(output, "have been edited") {
		h.counts["refused"]++
	}
	for _, r := range h.resources {
		switch {
		case r.gone || !isPlanned(r):
		case exitCode == exitClean && r.Protection == "":
			h.failf("apply is clean beside %s: %s", r.ID, output)
		case h.heir(r) != nil:
			h.counts["spared: "+string(h.heir(r).state)]++
		case r.wanted != "":
			h.counts["wanted"]++
		}
	}
}

// cleanUp shows that the tool is of use: a fresh plan removes all that nobody wants.
func (h *history) cleanUp() {
	h.denied = api.Location{}
	time.Sleep(2 * time.Hour)
	h.applyFile(h.planWith(h.living()))
	for _, r := range h.resources {
		lives := slices.ContainsFunc(h.clusters, func(c *cluster) bool { return c.exists() && c.id == r.maker.id })
		if !r.gone && !lives && r.wanted == "" {
			h.failf("%s is still there", r.ID)
		}
	}
}
