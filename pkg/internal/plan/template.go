package plan

import (
	"errors"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metav1validation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/json"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// What the controller adds to every pod, and a template may therefore not use.
const (
	Volume            = "teardown"
	AccessVolume      = "teardown-cluster-access"
	InputVolumePrefix = "teardown-input-"
	MountPath         = "/teardown"
)

// PodTemplate decodes a pod step's template.
func PodTemplate(step v1alpha1.PodStep) (corev1.PodTemplateSpec, error) {
	template, errs := decodeStrictly[corev1.PodTemplateSpec](step.Template, field.NewPath("template"))
	return template, errs.ToAggregate()
}

func decodeStrictly[T any](raw runtime.RawExtension, at *field.Path) (decoded T, errs field.ErrorList) {
	mistyped, err := json.UnmarshalStrict(raw.Raw, &decoded)
	if err != nil {
		return decoded, field.ErrorList{field.Invalid(at, field.OmitValueType{}, strings.TrimPrefix(err.Error(), "json: "))}
	}
	for _, err := range mistyped {
		if unknown, ok := errors.AsType[json.FieldError](err); ok {
			errs = append(errs, field.Forbidden(at.Child(unknown.FieldPath()), "unknown field"))
		}
	}
	return decoded, errs
}

func validatePodStep(step v1alpha1.PodStep, at *field.Path) field.ErrorList {
	template, errs := decodeStrictly[corev1.PodTemplateSpec](step.Template, at.Child("template"))
	if len(errs) > 0 {
		return errs
	}
	return append(validatePodTemplate(template, at.Child("template")), validateWorkload(step.Workload, template.Spec, at)...)
}

func validateWorkload(workload v1alpha1.Workload, pod corev1.PodSpec, at *field.Path) (errs field.ErrorList) {
	var names []string
	for _, container := range pod.Containers {
		names = append(names, container.Name)
	}
	if workload.Container != "" && !slices.Contains(names, workload.Container) {
		errs = append(errs, field.NotSupported(at.Child("container"), workload.Container, names))
	}
	if workload.ClusterAccess != nil && workload.RunIn == v1alpha1.RunInWorkNamespace {
		errs = append(errs, field.Forbidden(at.Child("runIn"), "with clusterAccess, a Shoot's pods have to run in its control plane; leave it out"))
	}
	return errs
}

func validatePodTemplate(template corev1.PodTemplateSpec, at *field.Path) field.ErrorList {
	errs := validateMetadata(template.ObjectMeta, at.Child("metadata"))
	spec, at := template.Spec, at.Child("spec")
	forbid := func(present bool, at *field.Path, why string) {
		if present {
			errs = append(errs, field.Forbidden(at, why))
		}
	}
	forbid(spec.RestartPolicy != "" && spec.RestartPolicy != corev1.RestartPolicyNever, at.Child("restartPolicy"), "the controller does the retries; leave it out or use Never")
	forbid(spec.ActiveDeadlineSeconds != nil, at.Child("activeDeadlineSeconds"), "use the step's timeout")
	forbid(spec.NodeName != "", at.Child("nodeName"), "pods start behind a scheduling gate; use nodeSelector")
	for i, volume := range spec.Volumes {
		forbid(volume.Name == Volume || volume.Name == AccessVolume || strings.HasPrefix(volume.Name, InputVolumePrefix), at.Child("volumes").Index(i).Child("name"), "the controller uses this name")
	}
	if len(spec.Containers) == 0 {
		errs = append(errs, field.Required(at.Child("containers"), ""))
	}
	names := sets.New[string]()
	for i, container := range spec.InitContainers {
		errs = append(errs, validateContainer(container, names, at.Child("initContainers").Index(i))...)
	}
	for i, container := range spec.Containers {
		errs = append(errs, validateContainer(container, names, at.Child("containers").Index(i))...)
		forbid(container.RestartPolicy != nil, at.Child("containers").Index(i).Child("restartPolicy"), "the controller does the retries")
	}
	return errs
}

func validateMetadata(meta metav1.ObjectMeta, at *field.Path) field.ErrorList {
	errs := metav1validation.ValidateLabels(meta.Labels, at.Child("labels"))
	errs = append(errs, apivalidation.ValidateAnnotations(meta.Annotations, at.Child("annotations"))...)
	if !equality.Semantic.DeepEqual(meta, metav1.ObjectMeta{Labels: meta.Labels, Annotations: meta.Annotations, Finalizers: meta.Finalizers}) {
		errs = append(errs, field.Forbidden(at, "only labels, annotations and finalizers may be set"))
	}
	for key := range meta.Labels {
		if strings.HasPrefix(key, v1alpha1.GroupName+"/") {
			errs = append(errs, field.Forbidden(at.Child("labels").Key(key), "the controller sets these labels"))
		}
	}
	return errs
}

func validateContainer(container corev1.Container, names sets.Set[string], at *field.Path) (errs field.ErrorList) {
	if problems := validation.IsDNS1123Label(container.Name); len(problems) > 0 {
		errs = append(errs, field.Invalid(at.Child("name"), container.Name, problems[0]))
	} else if names.Has(container.Name) {
		errs = append(errs, field.Duplicate(at.Child("name"), container.Name))
	}
	names.Insert(container.Name)
	if container.Image == "" {
		errs = append(errs, field.Required(at.Child("image"), ""))
	}
	for i, mount := range container.VolumeMounts {
		if strings.HasPrefix(path.Join("/", mount.MountPath)+"/", MountPath+"/") {
			errs = append(errs, field.Forbidden(at.Child("volumeMounts").Index(i).Child("mountPath"), "the controller mounts "+MountPath))
		}
	}
	return errs
}

// TemplateOf gives the pod template of a pod or job step.
func TemplateOf(step v1alpha1.Step) (corev1.PodTemplateSpec, error) {
	if step.Job != nil {
		job, err := JobTemplate(*step.Job)
		return job.Spec.Template, err
	}
	return PodTemplate(*step.Pod)
}
