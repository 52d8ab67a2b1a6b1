package plugin

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericiooptions"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/receipt"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/receipt/signed"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/userfile"
)

// maxSignedBytes is more than the API server stores.
const maxSignedBytes = 4 << 20

func verifyCommand(open opener, streams genericiooptions.IOStreams) *cobra.Command {
	var keyFiles []string
	command := &cobra.Command{
		Use:   "verify FILE",
		Short: "Check the signature of a receipt, and show what it says",
		Long: "Check the signature of a receipt, and show what it says. The exit code is 0 if the signature is valid, whatever\n" +
			"the verdict is. By default, the keys are those of the current cluster: a seed's, or all seeds' on the garden.",
		Example: "  kubectl teardown report prod -o signed > receipt.json\n  kubectl teardown verify receipt.json",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New(
					`give one file that "kubectl teardown report NAME -o signed" has written, or - for standard input`,
				)
			}
			return nil
		},
		RunE: func(command *cobra.Command, args []string) error {
			content, err := readText(streams.In, args[0], maxSignedBytes)
			if err != nil {
				return err
			}
			keys, err := trustedKeys(command.Context(), open, keyFiles)
			if err != nil {
				return err
			}
			if err := verify(command.Context(), streams.Out, content, keys); err != nil {
				return fmt.Errorf("%s is not valid: %s", args[0], printable.Text(err.Error()))
			}
			return nil
		},
	}
	command.Flags().
		StringArrayVar(&keyFiles, "key", nil, "Trust the public keys in this PEM file, and ask no cluster; repeatable")
	return command
}

func trustedKeys(ctx context.Context, open opener, files []string) (keys []signed.Key, _ error) {
	for _, file := range files {
		content, err := userfile.ReadFile(file, maxSignedBytes)
		if err != nil {
			return nil, fmt.Errorf("--key: %w", err)
		}
		parsed, err := signed.ParseKeys(content)
		if err != nil {
			return nil, fmt.Errorf("--key %s: %w", file, err)
		}
		keys = append(keys, parsed...)
	}
	if len(files) > 0 {
		return keys, nil
	}
	s, err := open()
	if err == nil {
		keys, err = s.readKeys(ctx)
	}
	if err != nil {
		return nil, fmt.Errorf("without --key, the keys come from the current cluster: %w", explain("verify", err))
	}
	return keys, nil
}

func verify(ctx context.Context, out io.Writer, content string, keys []signed.Key) error {
	envelope, err := signed.ParseEnvelope(content)
	if err != nil {
		return err
	}
	statement, key, err := signed.Verify(ctx, envelope, keys)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, "The signature is valid: key %s%s, signed at %s.\n\n%s", key.ID,
		phrase.Optional(" of seed %s", printable.Line(key.Seed, 63)), receipt.Stamp(statement.Predicate.SignedAt.Time),
		describeSigned(statement.Predicate))
	return err
}
