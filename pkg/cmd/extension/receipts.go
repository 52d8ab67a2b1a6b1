package extension

import (
	"cmp"
	"errors"
	"time"

	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/controller/signing"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/policy/policystore"
)

const ownKeySecret = name + "-signing-key"

type receiptOptions struct {
	givenKeySecret string
	garden         signing.Garden
}

func (o *receiptOptions) addFlags(flags *pflag.FlagSet) {
	flags.StringVar(&o.garden.Seed, "seed-name", "", "The name of this cluster, for receipts and notifications.")
	flags.StringVar(&o.givenKeySecret, "signing-key-secret", "",
		"A Secret beside the controller, whose key.pem signs receipts. By default the controller makes "+ownKeySecret+".")
	flags.StringVar(
		&o.garden.Kubeconfig,
		"garden-kubeconfig",
		"",
		"Publish receipts to this garden. It needs --seed-name.",
	)
	flags.StringVar(&o.garden.Namespace, "archive-namespace", "teardown-receipts",
		"The garden's namespace for the receipts of all seeds.")
	flags.DurationVar(&o.garden.MaxAge, "archive-max-age", 400*24*time.Hour, "How long the garden keeps receipts.")
}

func (o *receiptOptions) validate() error {
	errs := []error{positive("archive-max-age", o.garden.MaxAge)}
	if problems := validation.IsValidLabelValue(o.garden.Seed); len(problems) > 0 {
		errs = append(errs, errors.New("--seed-name: "+problems[0]))
	}
	if problems := validation.IsDNS1123Label(o.garden.Namespace); len(problems) > 0 {
		errs = append(errs, errors.New("--archive-namespace: "+problems[0]))
	}
	if o.garden.Kubeconfig != "" && o.garden.Seed == "" {
		errs = append(errs, errors.New("--garden-kubeconfig needs --seed-name"))
	}
	return errors.Join(errs...)
}

func addSigning(mgr manager.Manager, o *options, policies *policystore.Store) error {
	publisher := &signing.Publisher{Client: mgr.GetClient(), APIReader: mgr.GetAPIReader(), Namespace: o.workNamespace}
	if o.receipts.garden.Kubeconfig != "" {
		publisher.Garden = &o.receipts.garden
	}
	signer := &signing.Signer{
		Client: mgr.GetClient(), PolicyStore: policies, Namespace: o.workNamespace, Publishes: publisher.Garden != nil,
		Keys: &signing.KeyStore{
			Client: mgr.GetClient(), APIReader: mgr.GetAPIReader(), Seed: o.receipts.garden.Seed,
			IsGiven: o.receipts.givenKeySecret != "",
			Secret: client.ObjectKey{
				Namespace: cmp.Or(o.manager.LeaderElectionNamespace, o.workNamespace),
				Name:      cmp.Or(o.receipts.givenKeySecret, ownKeySecret),
			},
		},
	}
	return errors.Join(signer.AddToManager(mgr), publisher.AddToManager(mgr))
}
