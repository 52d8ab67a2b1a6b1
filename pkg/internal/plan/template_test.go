package plan

import (
	"reflect"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
)

// hook is a Helm hook's Job with further fields in its spec, its pod and its container.
func hook(job, pod, container string) Policy {
	return withStep(`job: {template: {apiVersion: batch/v1, kind: Job, status: {},
  metadata: {name: cleanup, creationTimestamp: null, annotations: {helm.sh/hook: pre-delete}},
  spec: {` + job + ` template: {metadata: {name: cleanup}, spec: {` + pod + ` containers: [{` + container + ` MAIN}]}}}}}`)
}

func TestWhatIsHarmlessInAPastedObjectIsIgnored(t *testing.T) {
	for name, policy := range map[string]Policy{
		"Job": hook("", "", ""),
		"Pod": withStep("pod: {template: {apiVersion: v1, kind: Pod, metadata: {name: a, uid: b}, spec: {containers: [{MAIN}]}}}"),
	} {
		g := NewWithT(t)
		g.Expect(policy.Problem).To(BeEmpty(), name)
		template := reflect.ValueOf(DefinitionOf(policy.Spec.Steps[0])).FieldByName("PodTemplate").Interface().(func() (corev1.PodTemplateSpec, error))
		g.Expect(template()).To(And(HaveField("ObjectMeta", BeZero()), HaveField("Spec.Containers", HaveLen(1))))
	}
}

func TestAllFaultsOfAPastedJobShowAtOnce(t *testing.T) {
	policy := hook(
		"backoffLimit: 3, ttlSecondsAfterFinished: 60, activeDeadlineSeconds: 600, paralelism: 2,",
		"restartPolicy: OnFailure, nodeName: a,",
		"command: ls, env: [{name: A, value: 1}], resources: {limits: {memory: lots}}, volumeMounts: [{name: v, mountPath: /v}],",
	)

	var fields []string
	for part := range strings.SplitSeq(policy.Problem, "spec.steps[0].job.template.spec.") {
		if field, _, found := strings.Cut(part, ":"); found {
			fields = append(fields, strings.TrimPrefix(field, "template.spec."))
		}
	}

	NewWithT(t).Expect(fields).
		To(ConsistOf("backoffLimit", "ttlSecondsAfterFinished", "activeDeadlineSeconds", "paralelism",
			"restartPolicy", "nodeName", "containers[0].command", "containers[0].env[0].value",
			"containers[0].resources.limits.memory", "containers[0].volumeMounts[0].name"), policy.Problem)
}

func TestWhatMattersInAPastedObjectGetsItsRemedy(t *testing.T) {
	for fields, want := range map[string]string{
		"pod: {template: {kind: Job, spec: {}}}":                "template.kind: Invalid value: \"Job\": must be Pod",
		"job: {template: {kind: CronJob, spec: {}}}":            "template.kind: Invalid value: \"CronJob\": must be Job",
		"job: {template: {metadata: {namespace: a}, spec: {}}}": "metadata.namespace: Forbidden: the step's runIn chooses",
	} {
		NewWithT(t).Expect(withStep(fields).Problem).To(ContainSubstring(want))
	}
}

func TestAFaultHidesNoOtherAndBringsNoOther(t *testing.T) {
	problem := compile("p",
		"{after: [x], steps: [{name: a, pod: {template: {spec: {containers: [{name: a, image: 5}]}}}}]}").
		ProblemAmong(nil)

	NewWithT(t).Expect(problem).To(And(ContainSubstring("containers[0].image: Invalid value"),
		ContainSubstring("there is no such policy"), Not(ContainSubstring("Required"))))
}

func TestTheProblemFitsIntoACondition(t *testing.T) {
	problem := withStep("pod: {template: {spec: {containers: [" + strings.Repeat("{},", 1000) + "]}}}").Problem

	NewWithT(t).Expect(len(problem)).To(BeNumerically("<", 10<<10))
	NewWithT(t).Expect(problem).To(MatchRegexp(`; and \d+ more errors$`))
}

func TestAMountNeedsAVolumeOfTheTemplateOrTheController(t *testing.T) {
	for _, test := range []struct {
		settings, volume string
		valid            bool
	}{
		{"", "own", true},
		{"", "teardown", true},
		{"inputs: [{name: creds, secret: s}],", "teardown-input-creds", true},
		{"clusterAccess: {clusterRole: view},", "teardown-cluster-access", true},
		{"", "absent", false},
		{"", "teardown-input-creds", false},
		{"", "teardown-cluster-access", false},
	} {
		want := BeEmpty()
		if !test.valid {
			want = ContainSubstring(`initContainers[0].volumeMounts[0].name: Invalid value: "` + test.volume +
				`": the pod has no such volume`)
		}
		NewWithT(
			t).Expect(withStep("pod: {" + test.settings + " template: {spec: {volumes: [{name: own}], containers: [{MAIN}], " +
			"initContainers: [{name: init, image: x, volumeMounts: [{name: " + test.volume + ", mountPath: /v}]}]}}}").Problem).
			To(want)
	}
}

func TestAnUnknownVariableComesWithTheValidOnes(t *testing.T) {
	NewWithT(t).Expect(withStep("http: {status: {url: 'https://a/${cluster.nmae}'}}").Problem).To(HaveSuffix(
		"${cluster.nmae} is unknown; the variables are ${cluster.name}, ${cluster.namespace}, " +
			"${cluster.provider}, ${cluster.purpose}, ${cluster.region}, ${cluster.technicalID}, ${cluster.uid}, ${params.p}, " +
			"${cluster.labels.KEY}, ${steps.STEP.outputs.KEY}"))
}
