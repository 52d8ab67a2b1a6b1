// Package receipt is a Teardown with its logs, in forms that outlast the cluster which stores them.
package receipt

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/logarchive"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
)

// FormatVersion is that of the JSON.
const FormatVersion = 1

// Receipt is what "kubectl teardown report" writes.
type Receipt struct {
	Version    int                `json:"version"`
	ExportedAt metav1.Time        `json:"exportedAt"`
	Teardown   *v1alpha1.Teardown `json:"teardown"`
	Logs       []Log              `json:"logs"`
}

// Log is one container's. Step is empty for a pod that only the final cleaning found.
type Log struct {
	Step      string `json:"step,omitempty"`
	Attempt   int32  `json:"attempt,omitempty"`
	Pod       string `json:"pod,omitempty"`
	Container string `json:"container,omitempty"`
	Problem   string `json:"problem,omitempty"`
	Content   string `json:"content"`
}

// Gather always gives a receipt. The error says which archives are missing from it.
func Gather(ctx context.Context, reader client.Reader, teardown *v1alpha1.Teardown, now time.Time) (Receipt, error) {
	receipt := Receipt{
		Version:    FormatVersion,
		ExportedAt: metav1.NewTime(now),
		Teardown:   teardown.DeepCopy(),
		Logs:       []Log{},
	}
	receipt.Teardown.SetGroupVersionKind(v1alpha1.SchemeGroupVersion.WithKind("Teardown"))
	receipt.Teardown.ManagedFields = nil
	var errs []error
	add := func(step string, attempt int32, stored *v1alpha1.Logs) {
		logs, err := Open(ctx, reader, stored)
		if err != nil {
			errs, logs = append(errs, err), []logarchive.Log{{Problem: "the archive cannot be read: " + err.Error()}}
		} else if stored != nil && stored.Secret == "" {
			logs = []logarchive.Log{{Problem: stored.Problem}}
		}
		for _, log := range logs {
			if log.Damaged {
				errs = append(errs, errors.New(log.Problem))
			}
			receipt.Logs = append(receipt.Logs, Log{
				Step:      step,
				Attempt:   attempt,
				Pod:       log.Pod,
				Container: log.Container,
				Problem:   log.Problem,
				Content:   string(log.Content),
			})
		}
	}
	for _, step := range teardown.Status.Steps {
		for _, attempt := range step.Attempts {
			add(plan.IDOf(step).String(), attempt.Number, LogsOf(attempt))
		}
	}
	if final := teardown.Status.FinalCleaning; final != nil {
		add("", 0, final.Logs)
	}
	return receipt, errors.Join(errs...)
}

// LogsOf is nil until an attempt has ended, and if nothing of it ran.
func LogsOf(attempt v1alpha1.Attempt) *v1alpha1.Logs {
	if attempt.Result == nil {
		return nil
	} else if attempt.Cleaning == nil {
		return attempt.Result.Logs
	}
	return cmp.Or(attempt.Result.Logs, attempt.Cleaning.Logs)
}

// Open reads an archive. It gives nothing where nothing was stored.
func Open(ctx context.Context, reader client.Reader, logs *v1alpha1.Logs) ([]logarchive.Log, error) {
	if logs == nil || logs.Secret == "" {
		return nil, nil
	}
	secret := &corev1.Secret{}
	if err := reader.Get(ctx, client.ObjectKey{Namespace: logs.Namespace, Name: logs.Secret}, secret); err != nil {
		return nil, err
	}
	archive, err := logarchive.Decode(secret.Data)
	if err != nil {
		return nil, fmt.Errorf("in Secret %s: %w", secret.Name, err)
	}
	return archive, nil
}

// WriteJSON writes all of the receipt.
func (r Receipt) WriteJSON(out io.Writer) error {
	encoded, err := json.MarshalIndent(r, "", "  ")
	if err == nil {
		_, err = io.WriteString(out, printable.JSON(string(encoded))+"\n")
	}
	return err
}
