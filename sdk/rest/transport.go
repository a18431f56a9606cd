package rest

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/toolmill/toolmill/internal/text/textfile"
)

// TLS says which servers to trust. The zero value trusts the system's roots.
type TLS struct {
	// CAFile is a PEM file of certificates to trust as well.
	CAFile string
	// Insecure accepts any certificate.
	Insecure bool
}

// NewTransport returns a transport for a [Client]. Give the same one to the
// credentials, so that logins and calls share connections and trust.
func NewTransport(trust TLS) (*http.Transport, error) {
	// There is one idle connection for each call that can be in flight.
	const maxIdle = 256
	config := &tls.Config{InsecureSkipVerify: trust.Insecure, MinVersion: tls.VersionTLS12}
	if trust.CAFile != "" {
		roots, err := systemRootsWith(trust.CAFile)
		if err != nil {
			return nil, err
		}
		config.RootCAs = roots
	}
	dialer := &net.Dialer{Timeout: 10 * time.Second, KeepAlive: 30 * time.Second}
	return &http.Transport{
		Proxy:                  http.ProxyFromEnvironment,
		DialContext:            dialer.DialContext,
		TLSClientConfig:        config,
		TLSHandshakeTimeout:    10 * time.Second,
		ForceAttemptHTTP2:      true,
		MaxIdleConnsPerHost:    maxIdle,
		IdleConnTimeout:        50 * time.Second,
		MaxResponseHeaderBytes: 1 << 20,
	}, nil
}

// systemRootsWith returns the system's certificates, and those of a PEM file.
func systemRootsWith(caFile string) (*x509.CertPool, error) {
	const maxSize = 4 << 20
	pem, err := textfile.Read(caFile, maxSize)
	if err != nil {
		return nil, fmt.Errorf("reading the CA file: %w", err)
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		return nil, fmt.Errorf("reading the system's certificates: %w", err)
	}
	if !roots.AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("the CA file %s holds no certificate in PEM form (-----BEGIN CERTIFICATE-----)", caFile)
	}
	return roots, nil
}
