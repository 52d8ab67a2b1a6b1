package compat

import (
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
)

// resources holds the API's kinds, with their plurals.
var resources = map[string]string{"Teardown": "teardowns", "TeardownPolicy": "teardownpolicies"}

const releasedCRDs, todaysCRDs = golden + "chart/crds/", chart + "files/crds/"

// loadCRD also gives the version v1alpha1.
func loadCRD(t *testing.T, dir, kind string) (
	apiextensionsv1.CustomResourceDefinitionSpec, apiextensionsv1.CustomResourceDefinitionVersion,
) {
	t.Helper()
	file := dir + "teardown.extensions.gardener.cloud_" + resources[kind] + ".yaml"
	spec := load[apiextensionsv1.CustomResourceDefinition](t, file).Spec
	i := slices.IndexFunc(spec.Versions, func(v apiextensionsv1.CustomResourceDefinitionVersion) bool {
		return v.Name == "v1alpha1" && v.Served
	})
	NewWithT(t).Expect(i).NotTo(Equal(-1), "%s does not serve v1alpha1", file)
	return spec, spec.Versions[i]
}

func schemaOf(t *testing.T, version apiextensionsv1.CustomResourceDefinitionVersion) schema {
	return parse[schema](t, encode(t, version.Schema.OpenAPIV3Schema))
}

func TestTheCRDsOfferWhatTheReleaseDid(t *testing.T) {
	for kind := range resources {
		t.Run(kind, func(t *testing.T) {
			g := NewWithT(t)
			released, releasedVersion := loadCRD(t, releasedCRDs, kind)
			today, todaysVersion := loadCRD(t, todaysCRDs, kind)

			g.Expect(schemaBreaks(schemaOf(t, releasedVersion), schemaOf(t, todaysVersion))).To(BeEmpty())
			g.Expect(today).To(And(HaveField("Group", released.Group), HaveField("Scope", released.Scope),
				HaveField("Names.Kind", released.Names.Kind), HaveField("Names.ListKind", released.Names.ListKind),
				HaveField("Names.Plural", released.Names.Plural), HaveField("Names.Singular", released.Names.Singular),
				HaveField("Names.ShortNames", ContainElements(released.Names.ShortNames))))
			g.Expect(todaysVersion.Subresources).To(HaveField("Status", releasedVersion.Subresources.Status))
			g.Expect(todaysVersion.AdditionalPrinterColumns).To(ContainElements(releasedVersion.AdditionalPrinterColumns))
		})
	}
}

func TestStoredObjectsAreValidAndLoseNoFieldInTheAPIServer(t *testing.T) {
	forEachRelease(t, func(t *testing.T, dir string) {
		for kind, plural := range resources {
			g := NewWithT(t)
			_, version := loadCRD(t, todaysCRDs, kind)
			var properties apiextensions.JSONSchemaProps
			g.Expect(apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(
				version.Schema.OpenAPIV3Schema, &properties, nil)).To(Succeed())
			structure, err := structuralschema.NewStructural(&properties)
			g.Expect(err).NotTo(HaveOccurred())
			values, _, err := validation.NewSchemaValidator(&properties)
			g.Expect(err).NotTo(HaveOccurred())
			rules := cel.NewValidator(structure, true, celconfig.PerCallLimit)

			for _, item := range stored(t, dir, plural+".yaml", kind) {
				t.Run(strings.ToLower(kind)+" "+item.GetName(), func(t *testing.T) {
					g, object := NewWithT(t), item.Object
					tracked := structuralschema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true}
					g.Expect(pruning.PruneWithOptions(object, structure, true, tracked)).To(BeEmpty(), "pruned fields")
					g.Expect(validation.ValidateCustomResource(nil, object, values)).To(BeEmpty())
					g.Expect(listtype.ValidateListSetsAndMaps(nil, structure, object)).To(BeEmpty())
					// As an update of itself, so that the rules with oldSelf run too.
					errs, _ := rules.Validate(t.Context(), nil, structure, object, object, celconfig.RuntimeCELCostBudget)
					g.Expect(errs).To(BeEmpty())
				})
			}
		}
	})
}
