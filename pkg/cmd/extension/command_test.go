package extension

import (
	"io"
	"testing"

	. "github.com/onsi/gomega"
)

func TestABadFlagIsNamedBeforeAnythingIsContacted(t *testing.T) {
	const kind = `--resource-trigger={"group":"example.com","version":"v1","kind":"A","resource":"as"}`
	for want, args := range map[string][]string{
		`unknown field "plural"`:                   {`--resource-trigger={"plural":"as"}`},
		"version, kind and resource are required":  {`--resource-trigger={"kind":"A"}`},
		"A.example.com is held twice":              {kind, kind},
		"--retention-max-age must be more than 0":  {"--retention-max-age=0s"},
		"--work-namespace: a lowercase RFC 1123":   {"--work-namespace=Work"},
		"--heartbeat-renew-interval-seconds must ": {"--heartbeat-renew-interval-seconds=0"},
	} {
		command := NewCommand()
		command.SetArgs(append(args, "--kubeconfig=absent"))
		command.SetErr(io.Discard)
		NewWithT(t).Expect(command.Execute()).To(MatchError(ContainSubstring(want)))
	}
}
