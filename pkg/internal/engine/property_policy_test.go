package engine

import (
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
)

// The simulation's policies, as their author thinks of them. The oracle reads these, and never a plan.

type (
	stepSort  int
	condition int
)

const (
	request stepSort = iota
	approval
	builtInInCluster
	podInCluster
)

const (
	always condition = iota
	ifProduction
	ifHard
	ifFound
)

type writtenStep struct {
	name      string
	sort      stepSort
	dependsOn []string
	when      condition
	// source is a request that the step depends on. The step's condition may read its output, and the step may need that.
	source      string
	needsOutput bool
	continues   bool
	late        bool
}

type writtenPolicy struct {
	name, after string
	steps       []writtenStep
	// key is the name of each request's output.
	key                         string
	minutes                     int
	limited, suspended, invalid bool
}

func (p writtenPolicy) step(name string) writtenStep {
	return p.steps[slices.IndexFunc(p.steps, func(step writtenStep) bool { return step.name == name })]
}

func (s *simulation) writePolicy(name, after string) writtenPolicy {
	policy := writtenPolicy{name: name, after: after, key: "id", minutes: 100, limited: s.chance(25)}
	for i := range 1 + s.random.IntN(4) {
		step := writtenStep{name: fmt.Sprint("s", i), late: s.chance(15)}
		for _, earlier := range policy.steps {
			if s.chance(55) {
				step.dependsOn, step.late = append(step.dependsOn, earlier.name), step.late || earlier.late
				if earlier.sort == request {
					step.source = earlier.name
				}
			}
		}
		step.sort = pick(s, request, request, request, request, approval, approval, builtInInCluster, podInCluster)
		if step.late && step.sort != approval {
			step.sort = request
		}
		if step.when = pick(
			s,
			always,
			always,
			always,
			ifProduction,
			ifHard,
			ifFound,
		); step.source == "" &&
			step.when == ifFound {
			step.when = ifHard
		}
		step.needsOutput = step.source != "" && step.sort == request && s.chance(40)
		step.continues = step.sort != approval && s.chance(20)
		policy.steps = append(policy.steps, step)
	}
	return policy
}

// edit gives the next version. Some edits change more than a running teardown may follow.
func (s *simulation) edit(policy writtenPolicy) writtenPolicy {
	policy.steps, policy.minutes = slices.Clone(policy.steps), policy.minutes+1
	policy.suspended, policy.invalid = s.chance(10), s.chance(10)
	switch step := &policy.steps[s.random.IntN(len(policy.steps))]; s.random.IntN(4) {
	case 0:
		gate := writtenStep{name: fmt.Sprint("gate", policy.minutes), sort: pick(s, approval, request), late: step.late}
		step.dependsOn = append(slices.Clone(step.dependsOn), gate.name)
		policy.steps = append(policy.steps, gate)
	case 1:
		policy.key = pick(s, "id", "key")
	}
	return policy
}

func (p writtenPolicy) compile() plan.Policy {
	source := fmt.Sprintf(
		"{suspend: %t, after: [%s], parameters: [{name: mode, enum: [soft, hard], default: soft}], steps: [",
		p.suspended,
		p.after,
	)
	for _, step := range p.steps {
		output := "steps." + step.source + ".outputs." + p.key
		path := map[bool]string{true: "${" + output + "}"}[step.needsOutput]
		source += fmt.Sprintf(
			"{name: %s, dependsOn: [%s], when: %q, ",
			step.name,
			strings.Join(step.dependsOn, ","),
			map[condition]string{
				ifProduction: "cluster.labels.tier == 'production'", ifHard: "params.mode == 'hard'", ifFound: "has(" + output + ")",
			}[step.when],
		)
		source += map[bool]string{true: "stage: AfterInfrastructure, "}[step.late]
		source += map[bool]string{true: "onFailure: Continue, maxAttempts: 2, "}[step.continues]
		source += map[bool]string{true: fmt.Sprintf("timeout: %dm, ", p.minutes)}[step.sort != approval]
		source += map[stepSort]string{
			request:          fmt.Sprintf("http: {request: {url: 'https://a.example/%s'}, outputs: {%s: .id}}", path, p.key),
			approval:         "approval: {}",
			builtInInCluster: "volumes: {}",
			podInCluster:     "pod: {clusterAccess: {clusterRole: view}, template: {spec: {containers: [{name: main, image: x}]}}}",
		}[step.sort] + "}, "
	}
	var spec v1alpha1.TeardownPolicySpec
	if err := yaml.UnmarshalStrict([]byte(source+"]}"), &spec); err != nil {
		panic(err)
	}
	if p.limited {
		spec.MaxClustersPerHour = 1
	}
	if p.invalid {
		spec.Parameters[0].Default = new("neither")
	}
	return plan.Compile(p.name, spec)
}
