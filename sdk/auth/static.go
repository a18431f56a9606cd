// Package auth has the usual kinds of [rest.Credentials].
package auth

import (
	"cmp"
	"context"
	"encoding/base64"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/toolmill/toolmill/internal/engine/redact"
)

// Static is a credential that never changes.
type Static struct {
	apply   func(*http.Request)
	secrets []string
}

// Header sends a value in a header, such as an API key.
func Header(name, value string) *Static {
	return &Static{func(r *http.Request) { r.Header.Set(name, value) }, headerSecrets(name, value)}
}

// headerSecrets returns the parts of a header's value that an upstream may echo alone.
func headerSecrets(name, value string) (secrets []string) {
	if strings.EqualFold(name, "Cookie") {
		for cookie := range strings.SplitSeq(value, ";") {
			// The short ones are preferences, such as a language.
			if _, content, _ := strings.Cut(cookie, "="); len(content) >= redact.MinSecret {
				decoded, _ := url.QueryUnescape(content)
				secrets = append(secrets, content, cmp.Or(decoded, content))
			}
		}
		return slices.Compact(append(secrets, value))
	}
	if _, proof, found := strings.Cut(value, " "); found && strings.HasSuffix(strings.ToLower(name), "authorization") {
		value = proof
	}
	// Of "token abc", it may be the last word.
	return slices.Compact([]string{value, value[strings.LastIndexByte(value, ' ')+1:]})
}

// Query sends a value as a query parameter, in place of any other of its name.
func Query(name, value string) *Static {
	pair := url.QueryEscape(name) + "=" + url.QueryEscape(value)
	return &Static{func(r *http.Request) {
		others := slices.DeleteFunc(strings.Split(r.URL.RawQuery, "&"), func(other string) bool {
			key, _, _ := strings.Cut(other, "=")
			key, _ = url.QueryUnescape(key)
			return other == "" || key == name
		})
		r.URL.RawQuery = strings.Join(append(others, pair), "&")
	}, []string{value, url.QueryEscape(value)}}
}

// Cookie sends a value as a cookie, in place of any other of its name.
func Cookie(name, value string) *Static {
	return &Static{func(r *http.Request) {
		others := slices.DeleteFunc(
			strings.Split(strings.Join(r.Header["Cookie"], "; "), "; "),
			func(other string) bool {
				return other == "" || strings.HasPrefix(other, name+"=")
			},
		)
		r.Header.Set("Cookie", strings.Join(append(others, name+"="+value), "; "))
	}, []string{value}}
}

// Bearer sends a token in the Authorization header.
func Bearer(token string) *Static { return Header("Authorization", "Bearer "+token) }

// Basic sends a user name and a password.
func Basic(user, password string) *Static {
	s := Header("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user+":"+password)))
	if len(password) <= 1 {
		// Such an API takes its key as the user, with no password or a dummy.
		password = user
	}
	s.secrets = append(s.secrets, password)
	return s
}

// Authorize implements [rest.Credentials].
func (s *Static) Authorize(_ context.Context, r *http.Request) error {
	s.apply(r)
	return nil
}

// Renew implements [rest.Credentials]: there is nothing to renew.
func (*Static) Renew(*http.Request) bool { return false }

// Secrets implements [rest.Credentials].
func (s *Static) Secrets() []string { return s.secrets }
