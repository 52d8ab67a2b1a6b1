package providers

import (
	"sync"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/providertest"
)

// answers has a test cloud's last answer to each request.
type answers[Answer any] struct{ last sync.Map }

func (a *answers[Answer]) give(
	decision providertest.Answer, request string, pass func() Answer, refusals map[providertest.Answer]Answer,
) Answer {
	if refusal, refused := refusals[decision]; refused {
		return refusal
	} else if last, found := a.last.Load(request); found && decision == providertest.Lag {
		return last.(Answer)
	}
	answer := pass()
	a.last.Store(request, answer)
	return answer
}
