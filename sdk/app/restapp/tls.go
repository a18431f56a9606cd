package restapp

import (
	"context"

	"github.com/toolmill/toolmill/sdk/app"
	"github.com/toolmill/toolmill/sdk/app/setting"
	"github.com/toolmill/toolmill/sdk/rest"
)

// Trust offers --ca-file and --insecure alone, for a server that makes its own
// clients. The function that it returns gives their values.
func Trust(a *app.App) func() rest.TLS {
	flags := declareTLSFlags(declarer{set: a.Settings})
	a.OnConfigure(func(context.Context) error { return checkTLS(flags.get(a)) })
	return func() rest.TLS { return flags.get(a) }
}

type tlsFlags struct {
	caFile   setting.Value[string]
	insecure setting.Value[bool]
}

func declareTLSFlags(d declarer) tlsFlags {
	return tlsFlags{
		caFile: d.set.String(d.spec(setting.Spec{
			Name:        "ca-file",
			Placeholder: "FILE",
			Trust:       setting.OwnCredentials,
			Usage:       "Also trust the certificates in this PEM file.",
		})),
		insecure: d.set.Bool(d.spec(setting.Spec{
			Name:  "insecure",
			Trust: setting.OwnCredentials,
			Usage: "Accept any TLS certificate. Prefer --" + flagPrefix(d.upstream) + "ca-file.",
		})),
	}
}

func (f tlsFlags) get(a *app.App) rest.TLS {
	trust := rest.TLS{Insecure: f.insecure.Get()}
	if f.caFile.Given() {
		trust.CAFile = a.Path(f.caFile.Get())
	}
	return trust
}

// checkTLS lets a bad file stop every command, and not only those that connect.
func checkTLS(trust rest.TLS) error {
	_, err := rest.NewTransport(trust)
	return err
}
