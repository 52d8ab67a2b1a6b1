package cloud

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	strictjson "sigs.k8s.io/json"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/apply"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

// stepCommand is what the pod of a cloud step runs. It has only its Secret, and reports through its log and its termination message.
func (p *program) stepCommand() *cobra.Command {
	command := &cobra.Command{Use: "step REQUEST CREDENTIALS TERMINATION-LOG", Hidden: true, Args: cobra.ExactArgs(3)}
	command.RunE = func(command *cobra.Command, args []string) error {
		// In a pod there is one stream, so that lines stay whole and in order.
		p.credentials, p.errOut = args[1], p.out
		request, err := readRequest(args[0])
		var job apply.Job
		if err == nil {
			job, err = p.job(request, nil)
		}
		var report api.Report
		if err == nil {
			report, err = job.Run(command.Context())
		}
		return errors.Join(err, p.printForController(p.conclude(report, err), args[2]))
	}
	return command
}

// readRequest refuses a field that it does not know, which may be a reason to keep something.
func readRequest(path string) (request api.Request, _ error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return request, err
	}
	unknown, err := strictjson.UnmarshalStrict(content, &request)
	if err = errors.Join(append(unknown, err)...); err == nil && request.Version != api.Version {
		err = fmt.Errorf("it is of version %d", request.Version)
	}
	if err != nil {
		return request, api.Failure{
			Reason:  reason.InvalidStep,
			Message: "the request cannot be read, so the image may be of another release than the controller: " + err.Error(),
		}
	}
	return request, nil
}

func (p *program) printForController(report api.Report, terminationLog string) error {
	const maxMessage = 500
	message := cmp.Or(report.Error, report.Summary())
	for _, line := range append(report.Remarks(), message) {
		p.log(line)
	}
	digest, err := api.PrintForController(p.out, report)
	if err != nil {
		return err
	}
	ending, err := json.Marshal(api.PodEnding{Message: printable.Line(message, maxMessage), Digest: digest})
	if err != nil {
		return err
	}
	return os.WriteFile(terminationLog, ending, 0o644)
}
