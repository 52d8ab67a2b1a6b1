// Package celcondition compiles and evaluates the conditions of steps, which are CEL expressions.
package celcondition

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/checker"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/ext"
	"k8s.io/utils/lru"
)

const (
	// maxCost is in CEL's units. It allows a loop over the labels, and no loop inside a loop.
	maxCost = 100_000
	// assumedSize is that of every string, list and map in an estimate. The limit also holds while an expression runs.
	assumedSize = 317
)

// Cluster is the variable cluster.
type Cluster struct {
	Kind        string            `cel:"kind"`
	Namespace   string            `cel:"namespace"`
	Name        string            `cel:"name"`
	UID         string            `cel:"uid"`
	Labels      map[string]string `cel:"labels"`
	TechnicalID string            `cel:"technicalID"`
	Provider    string            `cel:"provider"`
	Region      string            `cel:"region"`
	Purpose     string            `cel:"purpose"`
}

// Step is an entry of the variable steps.
type Step struct {
	Phase   string            `cel:"phase"`
	Outputs map[string]string `cel:"outputs"`
}

// Values are those of the variables.
type Values struct {
	Cluster Cluster
	Params  map[string]string
	Steps   map[string]Step
	// Undone names the steps that have not done their work. Whether they would have set an output is unknown.
	Undone []string
}

// ErrUnknown means that a condition's result depends on an output of a step that has not done its work.
var ErrUnknown = errors.New("it reads an output of a step that has not done its work")

// Condition is a compiled expression. It is safe for concurrent use.
type Condition struct {
	Reads []Read

	program cel.Program
}

var environment = sync.OnceValues(func() (*cel.Env, error) {
	return cel.NewEnv(append(kindComparisons(),
		cel.OptionalTypes(), ext.Strings(),
		ext.NativeTypes(reflect.TypeFor[Cluster](), reflect.TypeFor[Step](), ext.ParseStructTags(true)),
		cel.ASTValidators(cel.ValidateRegexLiterals()),
		cel.Variable("cluster", cel.ObjectType(reflect.TypeFor[Cluster]().String())),
		cel.Variable("params", cel.MapType(cel.StringType, cel.StringType)),
		cel.Variable("steps", cel.MapType(cel.StringType, cel.ObjectType(reflect.TypeFor[Step]().String()))))...)
})

// compiled spares a fleet the compilation for each cluster.
var compiled = lru.New(1000)

// Compile checks an expression's syntax, types and cost.
func Compile(expression string) (*Condition, error) {
	if known, found := compiled.Get(expression); found {
		return known.(*Condition), nil
	}
	env, err := environment()
	if err != nil {
		return nil, err
	}
	checked, issues := env.Compile(expression)
	if issues.Err() != nil {
		first := issues.Errors()[0]
		return nil, fmt.Errorf("at %d:%d: %s", first.Location.Line(), first.Location.Column()+1, first.Message)
	}
	if checked.OutputType() != cel.BoolType {
		return nil, fmt.Errorf("it has to give true or false, and gives a %s", checked.OutputType())
	}
	if cost, err := env.EstimateCost(checked, sizeEstimator{}); err != nil {
		return nil, err
	} else if cost.Max > maxCost {
		return nil, fmt.Errorf("it may cost %d, and the limit is %d; use fewer loops", cost.Max, maxCost)
	}
	condition := &Condition{Reads: readsOf(checked.NativeRep())}
	if slices.ContainsFunc(condition.Reads, func(read Read) bool { return slices.Equal(read.Path, []string{"steps"}) }) {
		return nil, errors.New("it has to name each step that it reads, as steps.NAME or steps['NAME']")
	}
	if condition.program, err = env.Program(
		checked,
		cel.CostLimit(maxCost),
		cel.EvalOptions(cel.OptPartialEval),
	); err != nil {
		return nil, err
	}
	compiled.Add(expression, condition)
	return condition, nil
}

// Holds evaluates the condition.
func (c *Condition) Holds(values Values) (bool, error) {
	var unknown []*cel.AttributePatternType
	for _, name := range values.Undone {
		unknown = append(unknown, cel.AttributePattern("steps").QualString(name).QualString("outputs"))
	}
	variables, err := cel.PartialVars(
		map[string]any{"cluster": values.Cluster, "params": values.Params, "steps": values.Steps}, unknown...)
	if err != nil {
		return false, err
	}
	result, _, err := c.program.Eval(variables)
	if types.IsUnknown(result) {
		return false, ErrUnknown
	}
	return result == types.True, err
}

type sizeEstimator struct{}

func (sizeEstimator) EstimateSize(checker.AstNode) *checker.SizeEstimate {
	return &checker.SizeEstimate{Max: assumedSize}
}

func (sizeEstimator) EstimateCallCost(string, string, *checker.AstNode, []checker.AstNode) *checker.CallEstimate {
	return nil
}
