package plugin

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/cli-runtime/pkg/genericiooptions"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/conversion"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/receipt/signed"
)

// sources say where list, leftovers and status read: the current cluster, several clusters, or files. A cluster may be a
// garden, which has signed receipts and no Teardowns.
type sources struct {
	open    opener
	flags   *genericclioptions.ConfigFlags
	streams genericiooptions.IOStreams

	contexts, files []string
}

// entry is a Teardown, and where it was read.
type entry struct {
	v1alpha1.Teardown

	// from is the session that can ask more about it. It is nil for a file.
	from *session
	// context is set if several were asked.
	context string
	// signed is set if the Teardown only outlines a signed receipt, and envelope then holds that.
	signed   *signed.Receipt
	envelope v1alpha1.Envelope
}

// answer is all that could be read. Each error in missing stands for a part that could not.
type answer struct {
	entries []entry
	missing []error
}

// partialError comes after an answer that lacks something.
type partialError struct{ missing []error }

func (e partialError) Error() string {
	return "the answer is partial:\n" + printable.Text(errors.Join(e.missing...).Error())
}

func (src *sources) addTo(command *cobra.Command) {
	command.Flags().StringSliceVar(&src.contexts, "contexts", nil,
		"Ask these contexts side by side, or all; the exit code is 5 if one does not answer")
	command.Flags().StringArrayVarP(&src.files, "filename", "f", nil,
		"Read a file or a directory that report has written, and no cluster; repeatable")
	command.MarkFlagsMutuallyExclusive("contexts", "filename")
}

// run makes the RunE of a command that reads. The session may have no client.
func (src *sources) run(do func(context.Context, *session, []entry) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, _ []string) error {
		s, read := offlineSession(src.streams, *src.flags.Namespace), src.readFiles
		switch {
		case command.Flags().Changed("contexts"):
			read = src.readContexts
		case len(src.files) == 0:
			var err error
			if s, err = src.open(); err != nil {
				return err
			}
			read = s.readCluster
		}
		found, err := read(command.Context())
		if err != nil {
			return explain(command.Name(), err)
		}
		entries := slices.DeleteFunc(latestOf(found.entries), func(e entry) bool { return !s.covers(&e.Teardown) })
		if err = explain(command.Name(), do(command.Context(), s, entries)); len(found.missing) > 0 {
			return errors.Join(err, partialError{found.missing})
		}
		return err
	}
}

// readCluster reads a seed's Teardowns, or a garden's receipts.
func (s *session) readCluster(ctx context.Context) (found answer, _ error) {
	var list v1alpha1.TeardownList
	err := s.client.List(ctx, &list)
	if meta.IsNoMatchError(err) {
		return s.readSigned(ctx)
	}
	for _, teardown := range list.Items {
		conversion.Teardown(&teardown)
		found.entries = append(found.entries, entry{Teardown: teardown, from: s})
	}
	return found, err
}

// latestOf keeps one entry for each Teardown: the Teardown itself, or else its latest receipt, in the fuller copy.
func latestOf(entries []entry) (latest []entry) {
	rank := func(e entry) []int {
		switch {
		case e.signed == nil:
			return []int{1, signed.RevisionOf(&e.Teardown)}
		case e.signed.ForOwner:
			return []int{0, e.signed.Revision, 0}
		}
		return []int{0, e.signed.Revision, 1}
	}
	index := map[types.UID]int{}
	for _, e := range entries {
		id := cmp.Or(e.UID, types.UID(e.Name))
		if i, known := index[id]; !known {
			index[id], latest = len(latest), append(latest, e)
		} else if slices.Compare(rank(e), rank(latest[i])) > 0 {
			latest[i] = e
		}
	}
	return latest
}

// where names the seed, or else the context. It is empty for the current cluster's own Teardowns.
func (e entry) where() string {
	if e.signed != nil {
		return cmp.Or(e.signed.Seed, e.context)
	}
	return e.context
}

func comeFromElsewhere(entries []entry) bool {
	return slices.ContainsFunc(entries, func(e entry) bool { return e.where() != "" })
}

// findEntry is find among what has been read.
func (s *session) findEntry(entries []entry, name string) (entry, error) {
	teardowns := make([]v1alpha1.Teardown, len(entries))
	for i, e := range entries {
		teardowns[i] = e.Teardown
	}
	chosen, err := s.choose(teardowns, name)
	if err != nil {
		return entry{}, err
	}
	return entries[slices.IndexFunc(entries, func(e entry) bool { return e.UID == chosen.UID && e.Name == chosen.Name })], nil
}
