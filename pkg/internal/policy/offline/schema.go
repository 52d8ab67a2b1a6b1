package offline

import (
	"context"
	_ "embed"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"sigs.k8s.io/yaml"
)

// policyCRD is a copy of the chart's, made by "make generate".
//
//go:embed zz_generated.policy-crd.yaml
var policyCRD []byte

// policySchema checks a policy with the API server's own code.
type policySchema struct {
	structure *schema.Structural
	values    validation.SchemaValidator
	rules     *cel.Validator
}

var loadSchema = sync.OnceValues(func() (s policySchema, err error) {
	var crd apiextensionsv1.CustomResourceDefinition
	var properties apiextensions.JSONSchemaProps
	if err := yaml.Unmarshal(policyCRD, &crd); err != nil {
		return s, err
	}
	if err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(
		crd.Spec.Versions[0].Schema.OpenAPIV3Schema, &properties, nil); err != nil {
		return s, err
	}
	if s.structure, err = schema.NewStructural(&properties); err != nil {
		return s, err
	}
	s.rules = cel.NewValidator(s.structure, true, celconfig.PerCallLimit)
	s.values, _, err = validation.NewSchemaValidator(&properties)
	return s, err
})

func (s policySchema) check(ctx context.Context, policy *unstructured.Unstructured) field.ErrorList {
	defaulting.PruneNonNullableNullsWithoutDefaults(policy.Object, s.structure)
	errs := validation.ValidateCustomResource(nil, policy.Object, s.values)
	errs = append(errs, listtype.ValidateListSetsAndMaps(nil, s.structure, policy.Object)...)
	// The rules take the types for granted.
	if len(errs) == 0 {
		errs, _ = s.rules.Validate(ctx, nil, s.structure, policy.Object, nil, celconfig.RuntimeCELCostBudget)
	}
	return errs
}
