package plugin

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/receipt"
)

type reportOptions struct {
	output choice
	all    bool
	dir    string
}

func reportCommand(src sources) *cobra.Command {
	open := src.open
	o := reportOptions{output: choice{value: "json", allowed: []string{"json", "html", "signed"}}}
	command := &cobra.Command{
		Use:     "report (NAME | --all --dir DIR)",
		Short:   "Export a receipt with its logs, as JSON or as one HTML page, or signed and without logs",
		Example: "  kubectl teardown report prod -o html > prod.html\n  kubectl teardown report --all --dir receipts",
		Args: func(command *cobra.Command, args []string) error {
			if o.all != (o.dir != "") || o.all && len(args) > 0 {
				return errors.New("give a name, or both --all and --dir")
			} else if o.all {
				return nil
			}
			return exactlyOneName(command, args)
		},
		RunE: func(command *cobra.Command, args []string) error {
			if o.output.value == "signed" {
				return src.run(func(ctx context.Context, s *session, entries []entry) error {
					return o.exportSigned(ctx, s, entries, args)
				})(command, args)
			} else if o.all {
				return open.run(o.exportAll)(command, args)
			}
			return open.bind(func(ctx context.Context, s *session, teardown *v1alpha1.Teardown) error {
				return o.write(ctx, s, teardown, s.Out)
			})(command, args)
		},
	}
	o.output.addTo(command)
	command.Flags().BoolVar(&o.all, "all", false, "Export every teardown that has ended")
	command.Flags().StringVar(&o.dir, "dir", "", "The directory for --all, which gets one file for each")
	return command
}

// write gives what it can read, and then reports what it could not.
func (o *reportOptions) write(ctx context.Context, s *session, teardown *v1alpha1.Teardown, out io.Writer) error {
	gathered, missing := receipt.Gather(ctx, s.client, teardown, time.Now())
	if missing != nil {
		missing = fmt.Errorf("the report on %s lacks logs: %w", teardown.Name, missing)
	}
	if o.output.value == "html" {
		return errors.Join(gathered.WriteHTML(out), missing)
	}
	return errors.Join(gathered.WriteJSON(out), missing)
}

func (o *reportOptions) exportAll(ctx context.Context, s *session) error {
	teardowns, err := s.list(ctx)
	if err != nil {
		return err
	}
	var entries []entry
	for _, teardown := range teardowns {
		entries = append(entries, entry{Teardown: teardown})
	}
	return o.exportEach(s, entries, func(e entry) error { return o.export(ctx, s, &e.Teardown) })
}

// exportEach goes on after an error.
func (o *reportOptions) exportEach(s *session, entries []entry, export func(entry) error) error {
	if err := os.MkdirAll(o.dir, 0o700); err != nil {
		return fmt.Errorf("--dir: %w", err)
	}
	var errs []error
	whole := 0
	for _, e := range entries {
		if !e.Status.Phase.Ended() {
			continue
		} else if err := export(e); err != nil {
			errs = append(errs, err)
		} else {
			whole++
		}
	}
	fmt.Fprintf(s.ErrOut, "Exported %s to %s.\n", phrase.Count(whole, "whole receipt"), o.dir)
	return errors.Join(errs...)
}

// export never replaces an earlier export with less: retention may have removed the logs since.
func (o *reportOptions) export(ctx context.Context, s *session, teardown *v1alpha1.Teardown) error {
	path := filepath.Join(o.dir, teardown.Name+"."+o.output.value)
	var content bytes.Buffer
	missing := o.write(ctx, s, teardown, &content)
	if _, err := os.Stat(path); err == nil && missing != nil {
		return fmt.Errorf("%s is left as it was, because %w", path, missing)
	}
	return errors.Join(o.writeFile(filepath.Base(path), content.Bytes()), missing)
}

// writeFile leaves no half file. A name that is read from the garden cannot lead out of the directory.
func (o *reportOptions) writeFile(name string, content []byte) error {
	path := filepath.Join(o.dir, filepath.Base(name))
	if err := os.WriteFile(path+".part", content, 0o600); err != nil {
		return err
	}
	return os.Rename(path+".part", path)
}
