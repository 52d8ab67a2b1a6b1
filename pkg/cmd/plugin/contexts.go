package plugin

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/cli-runtime/pkg/genericclioptions"
)

// contextTimeout keeps one seed that is down from holding the answers of the others.
const contextTimeout = "20s"

func (src *sources) readContexts(ctx context.Context) (all answer, _ error) {
	names, err := src.contextNames()
	if err != nil {
		return all, fmt.Errorf("--contexts: %w", err)
	}
	answers, errs := make([]answer, len(names)), make([]error, len(names))
	var asking sync.WaitGroup
	for i, name := range names {
		asking.Go(func() { answers[i], errs[i] = src.readContext(ctx, name) })
	}
	asking.Wait()
	answered := false
	for i, name := range names {
		for _, e := range answers[i].entries {
			e.context = name
			all.entries = append(all.entries, e)
		}
		switch {
		case errs[i] == nil:
			answered = true
		case meta.IsNoMatchError(errs[i]) && !slices.Contains(src.contexts, name):
			fmt.Fprintf(src.streams.ErrOut, "Context %q has neither Teardowns nor receipts.\n", name)
		default:
			answers[i].missing = []error{explain("list", errs[i])}
		}
		for _, err := range answers[i].missing {
			all.missing = append(all.missing, fmt.Errorf("context %s: %w", name, err))
		}
	}
	if !answered {
		return all, errors.Join(append([]error{errors.New("no context has answered")}, all.missing...)...)
	}
	return all, nil
}

func (src *sources) contextNames() ([]string, error) {
	if *src.flags.Context+*src.flags.ClusterName+*src.flags.APIServer != "" {
		return nil, errors.New("leave out --context, --cluster and --server")
	}
	kubeconfig, err := src.flags.ToRawKubeConfigLoader().RawConfig()
	if err != nil {
		return nil, err
	}
	if slices.Equal(src.contexts, []string{"all"}) {
		return slices.Sorted(maps.Keys(kubeconfig.Contexts)), nil
	}
	for _, name := range src.contexts {
		if kubeconfig.Contexts[name] == nil {
			return nil, fmt.Errorf("the kubeconfig has no context %q", name)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(src.contexts))), nil
}

func (src *sources) readContext(ctx context.Context, name string) (answer, error) {
	given, flags := src.flags, genericclioptions.NewConfigFlags(true)
	flags.Context, flags.KubeConfig, flags.Namespace, flags.Timeout = &name, given.KubeConfig, given.Namespace, given.Timeout
	flags.Impersonate, flags.ImpersonateGroup = given.Impersonate, given.ImpersonateGroup
	if *flags.Timeout == "0" {
		flags.Timeout = new(contextTimeout)
	}
	s, err := connect(flags, src.streams.Out)
	if err != nil {
		return answer{}, err
	}
	s.configure(src.streams, flags)
	return s.readCluster(ctx)
}
