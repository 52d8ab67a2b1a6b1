package celcondition

import (
	"slices"
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
)

// kindIn is the function that a comparison with cluster.kind becomes. No expression can spell its name.
const kindIn = "@kindIn"

// NamesKind reports whether an entry of a policy's kinds stands for a Kind.group.
func NamesKind(entry, kind string) bool {
	bare, _, _ := strings.Cut(kind, ".")
	return entry == kind || entry == bare
}

// kindComparisons make ==, != and in match cluster.kind as a policy's kinds do.
func kindComparisons() []cel.EnvOption {
	equals := func(f cel.MacroExprFactory, _ ast.Expr, args []ast.Expr) (ast.Expr, *cel.Error) {
		return kindEquals(f, args), nil
	}
	differs := func(f cel.MacroExprFactory, _ ast.Expr, args []ast.Expr) (ast.Expr, *cel.Error) {
		if same := kindEquals(f, args); same != nil {
			return f.NewCall(operators.LogicalNot, same), nil
		}
		return nil, nil
	}
	in := func(f cel.MacroExprFactory, _ ast.Expr, args []ast.Expr) (ast.Expr, *cel.Error) {
		if isClusterKind(args[0]) && args[1].Kind() == ast.ListKind {
			return f.NewCall(kindIn, args...), nil
		}
		return nil, nil
	}
	return []cel.EnvOption{
		cel.Macros(cel.GlobalMacro(operators.Equals, 2, equals), cel.GlobalMacro(operators.NotEquals, 2, differs),
			cel.GlobalMacro(operators.In, 2, in)),
		cel.Function(kindIn, cel.Overload("kind_in_list", []*cel.Type{cel.StringType, cel.ListType(cel.StringType)},
			cel.BoolType, cel.BinaryBinding(isKindIn))),
	}
}

func isClusterKind(expression ast.Expr) bool {
	return expression.Kind() == ast.SelectKind && !expression.AsSelect().IsTestOnly() &&
		expression.AsSelect().FieldName() == "kind" && expression.AsSelect().Operand().AsIdent() == "cluster"
}

func isKindIn(kind, list ref.Val) ref.Val {
	for entries := list.(traits.Lister).Iterator(); entries.HasNext() == types.True; {
		if entry, _ := entries.Next().(types.String); NamesKind(string(entry), string(kind.(types.String))) {
			return types.True
		}
	}
	return types.False
}

// kindEquals is nil unless one side is cluster.kind.
func kindEquals(f cel.MacroExprFactory, sides []ast.Expr) ast.Expr {
	if i := slices.IndexFunc(sides, isClusterKind); i >= 0 {
		return f.NewCall(kindIn, sides[i], f.NewList(sides[1-i]))
	}
	return nil
}
