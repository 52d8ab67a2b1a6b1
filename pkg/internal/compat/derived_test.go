package compat

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// Kubernetes' own mark on the pod of a Job.
const jobNameLabel = "batch.kubernetes.io/job-name"

func newClient(objects ...client.Object) client.Client {
	return fake.NewClientBuilder().WithScheme(scheme).WithObjects(objects...).Build()
}

// expectSameMeta compares what an object is found by. New labels are free.
func expectSameMeta(g *WithT, released, today metav1.Object) {
	g.Expect(today.GetNamespace() + "/" + today.GetName()).To(Equal(released.GetNamespace() + "/" + released.GetName()))
	g.Expect(today.GetOwnerReferences()).To(Equal(released.GetOwnerReferences()), released.GetName())
	for key, value := range released.GetLabels() {
		if strings.HasPrefix(key, "teardown.extensions.gardener.cloud/") {
			g.Expect(today.GetLabels()).To(HaveKeyWithValue(key, value), released.GetName())
		}
	}
}

func TestATeardownKeepsItsNameLabelAndFinalizer(t *testing.T) {
	forEachRelease(t, func(t *testing.T, dir string) {
		for cluster, released := range storedTeardowns(t, dir) {
			t.Run(cluster, func(t *testing.T) {
				g := NewWithT(t)

				today, err := createTeardown(t.Context(), newClient(), released.Spec)

				g.Expect(err).NotTo(HaveOccurred())
				expectSameMeta(g, released, today)
				g.Expect(today.Finalizers).To(ContainElements(released.Finalizers))
			})
		}
	})
}

func TestHoldersKeepTheirFinalizerAndConfig(t *testing.T) {
	forEachRelease(t, func(t *testing.T, dir string) {
		g, teardowns := NewWithT(t), storedTeardowns(t, dir)
		for _, extension := range stored(t, dir, "holders.yaml", "Extension") {
			g.Expect(extension.GetFinalizers()).To(ConsistOf(extensionFinalizer))
			g.Expect(extension.Object["spec"]).To(HaveKeyWithValue("type", v1alpha1.ExtensionType))
		}
		for _, cluster := range stored(t, dir, "holders.yaml", "DemoCluster") {
			finalizers := []string{v1alpha1.Finalizer}
			if hold := teardowns[cluster.GetName()].Spec.SecondHold; hold != nil && hold.Missing == "" {
				finalizers = append(finalizers, v1alpha1.FinalizerFinal)
			}
			g.Expect(cluster.GetFinalizers()).To(ConsistOf(finalizers), cluster.GetName())
			g.Expect(parseConfig(cluster.GetAnnotations()[v1alpha1.AnnotationConfig])).
				To(Equal(teardowns[cluster.GetName()].Spec.Choices), cluster.GetName())
		}
	})
}

// The new controller adopts them by these.
func TestPodsAndJobsKeepTheirNamesAndLabels(t *testing.T) {
	forEachRelease(t, func(t *testing.T, dir string) {
		teardown := storedTeardowns(t, dir)["running"]
		for kind, step := range map[string]string{"Pod": "pod", "Job": "job"} {
			t.Run(kind, func(t *testing.T) {
				g := NewWithT(t)
				released := slices.DeleteFunc(stored(t, dir, "derived.yaml", kind), func(object unstructured.Unstructured) bool {
					labels := object.GetLabels()
					return labels[v1alpha1.LabelPolicy] != "waiting" || kind == "Pod" && labels[jobNameLabel] != ""
				})
				g.Expect(released).To(HaveLen(1))
				i := slices.IndexFunc(teardown.Status.Steps, func(s v1alpha1.StepStatus) bool { return s.Name == step })

				today := workloadMeta(teardown, teardown.Status.Steps[i])

				expectSameMeta(g, &released[0], &today)
			})
		}
	})
}

func TestThePodOfACloudStepKeepsItsNameAndLabels(t *testing.T) {
	g, teardown := NewWithT(t), storedTeardowns(t, golden)["cloud-running"]
	var released *corev1.Pod
	g.Expect(storedAs[*corev1.Pod](t, golden, "derived.yaml", "Pod")).
		To(ContainElement(HaveField("Labels", HaveKeyWithValue(v1alpha1.LabelPolicy, "cloud")), &released))

	today := workloadMeta(teardown, teardown.Status.Steps[0])

	expectSameMeta(g, released, &today)
}

func TestASavedInputIsFoundAndSavedAsInTheRelease(t *testing.T) {
	forEachRelease(t, func(t *testing.T, dir string) {
		teardown := storedTeardowns(t, dir)["running"]
		for _, test := range []struct {
			source v1alpha1.InputSource
			input  v1alpha1.Input
			data   map[string][]byte
		}{
			{
				v1alpha1.InputSource{Kind: "Secret", Name: "running-cloud"},
				v1alpha1.Input{Secret: "${cluster.name}-cloud", KeepCopy: true},
				map[string][]byte{"token": []byte("valid-token")},
			},
			{
				v1alpha1.InputSource{Kind: "ConfigMap", Name: "running-settings"},
				v1alpha1.Input{ConfigMap: "${cluster.name}-settings", KeepCopy: true},
				map[string][]byte{"region": []byte("north")},
			},
		} {
			t.Run(test.source.Kind, func(t *testing.T) {
				g, copies := NewWithT(t), storedAs[client.Object](t, dir, "derived.yaml", test.source.Kind)
				g.Expect(readInput(t.Context(), newClient(copies...), teardown, test.input)).To(Equal(test.data))

				meta := metav1.ObjectMeta{Namespace: teardown.Spec.Cluster.Namespace, Name: test.source.Name}
				c := newClient(&corev1.Secret{ObjectMeta: meta, Data: test.data},
					&corev1.ConfigMap{ObjectMeta: meta, BinaryData: test.data})
				g.Expect(saveInput(t.Context(), c, teardown, test.source)).To(Succeed())

				var released client.Object
				g.Expect(copies).To(ContainElement(HaveField("GetLabels()", And(HaveKeyWithValue(v1alpha1.LabelInput, "saved"),
					HaveKeyWithValue(v1alpha1.LabelClusterUID, string(teardown.Spec.Cluster.UID)))), &released))
				today := &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: test.source.Kind}}
				g.Expect(c.Get(t.Context(), client.ObjectKeyFromObject(released), today)).To(Succeed())
				expectSameMeta(g, released, today)
			})
		}
	})
}

// A released plugin, or kubectl with gunzip, has to be able to read what today's controller writes.
func TestALogArchiveIsWrittenAsInTheRelease(t *testing.T) {
	forEachRelease(t, func(t *testing.T, dir string) {
		teardown, secrets := storedTeardowns(t, dir)["succeeded"], storedAs[*corev1.Secret](t, dir, "derived.yaml", "Secret")
		for _, step := range teardown.Status.Steps {
			t.Run(step.Policy+" "+step.Name, func(t *testing.T) {
				g, c := NewWithT(t), newClient()
				released, today := &corev1.Secret{}, &corev1.Secret{}
				g.Expect(secrets).To(ContainElement(HaveField("Name", step.Attempts[0].Result.Logs.Secret), &released))

				g.Expect(rewriteArchive(t.Context(), c, teardown, step, released)).To(Succeed())

				g.Expect(c.Get(t.Context(), client.ObjectKeyFromObject(released), today)).To(Succeed())
				expectSameMeta(g, released, today)
				g.Expect(today.Type).To(Equal(released.Type))
				g.Expect(changedValues("", unpackArchive(t, released), unpackArchive(t, today))).To(BeEmpty())
			})
		}
	})
}

func unpackArchive(t *testing.T, archive *corev1.Secret) map[string]any {
	g, files := NewWithT(t), map[string]any{}
	for key, content := range archive.Data {
		if key == "index.json" {
			files[key] = parse[any](t, content)
			continue
		}
		reader, err := gzip.NewReader(bytes.NewReader(content))
		g.Expect(err).NotTo(HaveOccurred(), key)
		log, err := io.ReadAll(reader)
		g.Expect(err).NotTo(HaveOccurred(), key)
		files[key] = string(log)
	}
	return files
}

// A fence is recognized by its name and by the message of its refusal. The server takes no new fence.
func TestAFenceOfTheReleaseIsRecognized(t *testing.T) {
	forEachRelease(t, func(t *testing.T, dir string) {
		teardown := storedTeardowns(t, dir)["succeeded"]
		fences := storedAs[*admissionv1.ValidatingAdmissionPolicy](t, dir, "fences.yaml", "ValidatingAdmissionPolicy")
		var policy *v1alpha1.TeardownPolicy
		NewWithT(t).Expect(storedPolicies(t, dir)).To(ContainElement(HaveField("Name", "fences"), &policy))
		for _, definition := range policy.Spec.Steps {
			t.Run(definition.Name, func(t *testing.T) {
				g := NewWithT(t)
				var step v1alpha1.StepStatus
				var fence *admissionv1.ValidatingAdmissionPolicy
				g.Expect(teardown.Status.Steps).To(ContainElement(HaveField("Name", definition.Name), &step))
				g.Expect(fences).To(ContainElement(HaveField("Name", step.Record.Fence.Policy), &fence))
				url, mux := newAPIServer(t, dir)
				kubeSystem := corev1.Namespace{ObjectMeta: metav1.ObjectMeta{UID: teardown.Status.KubeSystemUID}}
				mux.Handle("GET /api/v1/namespaces/kube-system", respond(t, http.StatusOK, kubeSystem))
				mux.Handle("POST /api/v1/namespaces/default/", respond(t, http.StatusForbidden, metav1.Status{
					TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Status"},
					Status:   metav1.StatusFailure, Code: http.StatusForbidden, Message: fence.Spec.Validations[0].Message,
				}))

				result, err := resumeFence(t.Context(), newClient(), url, teardown, step, definition)

				g.Expect(result.Reason, err).To(Equal(step.Attempts[0].Result.Reason), result.Message)
			})
		}
	})
}
