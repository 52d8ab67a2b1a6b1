package celcondition

import (
	"slices"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
)

// Read is one use of a variable, such as steps.find.phase == 'Skipped'.
type Read struct {
	// Path is the variable, and the constant keys after it.
	Path []string
	// Literals are the strings that its value is compared with.
	Literals []string
}

// Key gives a part of the path. It is empty if the path ends before that.
func (r Read) Key(i int) string {
	if i < len(r.Path) {
		return r.Path[i]
	}
	return ""
}

func readsOf(checked *ast.AST) (reads []Read) {
	for _, use := range ast.MatchDescendants(ast.NavigateAST(checked), ast.KindMatcher(ast.IdentKind)) {
		if slices.Contains([]string{"cluster", "params", "steps"}, use.AsIdent()) {
			reads = append(reads, follow(use))
		}
	}
	return reads
}

// follow goes from a variable outwards, for as long as the expression only picks a part of it.
func follow(use ast.NavigableExpr) Read {
	read := Read{Path: []string{use.AsIdent()}}
	for {
		parent, found := use.Parent()
		if !found {
			return read
		} else if parent.Kind() == ast.SelectKind {
			read.Path, use = append(read.Path, parent.AsSelect().FieldName()), parent
			continue
		}
		call := parent.AsCall()
		isFirst := len(call.Args()) > 0 && call.Args()[0].ID() == use.ID()
		switch call.FunctionName() {
		case operators.Index, operators.OptIndex, operators.OptSelect:
			key := literalsOf(call.Args()[1])
			if !isFirst || len(key) != 1 {
				return read
			}
			read.Path = append(read.Path, key...)
		case "value", "orValue":
		case operators.In, kindIn:
			if isFirst {
				read.Literals = literalsOf(call.Args()[1])
			} else {
				read.Path = append(read.Path, literalsOf(call.Args()[0])...)
			}
			return read
		case operators.Equals, operators.NotEquals:
			read.Literals = slices.Concat(literalsOf(call.Args()[0]), literalsOf(call.Args()[1]))
			return read
		default:
			return read
		}
		use = parent
	}
}

// literalsOf takes a string, optional.of of one, or a list of those.
func literalsOf(expression ast.Expr) (literals []string) {
	parts := expression.AsList().Elements()
	if call := expression.AsCall(); call.FunctionName() == "optional.of" {
		parts = call.Args()
	} else if literal, isString := expression.AsLiteral().(types.String); isString {
		return []string{string(literal)}
	}
	for _, part := range parts {
		literals = append(literals, literalsOf(part)...)
	}
	return literals
}
