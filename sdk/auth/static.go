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

	"github.com/toolmill/toolmill/internal/engine/mask"
	"github.com/toolmill/toolmill/sdk/rest"
)

const authorization = "Authorization"

// static is a credential that never changes.
type static struct {
	in          rest.Location
	name, value string
	secrets     []string
}

// Header sends a value in a header, such as an API key.
func Header(name, value string) rest.Credentials {
	return &static{in: rest.InHeader, name: name, value: value, secrets: headerSecrets(name, value)}
}

// Query sends a value as a query parameter, in place of any other of its name.
func Query(name, value string) rest.Credentials {
	return &static{in: rest.InQuery, name: name, value: value, secrets: []string{value, url.QueryEscape(value)}}
}

// Cookie sends a value as a cookie, in place of any other of its name.
func Cookie(name, value string) rest.Credentials {
	return &static{in: rest.InCookie, name: name, value: value, secrets: []string{value}}
}

// Bearer sends a token in the Authorization header.
func Bearer(token string) rest.Credentials { return Header(authorization, "Bearer "+token) }

// Basic sends a user name and a password.
func Basic(user, password string) rest.Credentials {
	value := "Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+password))
	secret := password
	if len(password) <= 1 {
		// Such an API takes its key as the user, with no password or a dummy.
		secret = user
	}
	secrets := append(headerSecrets(authorization, value), secret)
	return &static{in: rest.InHeader, name: authorization, value: value, secrets: secrets}
}

// headerSecrets returns the parts of a header's value that an upstream may echo alone.
func headerSecrets(name, value string) []string {
	if strings.EqualFold(name, "Cookie") {
		return cookieSecrets(value)
	}
	_, afterScheme, hasScheme := strings.Cut(value, " ")
	if hasScheme && strings.HasSuffix(strings.ToLower(name), "authorization") {
		value = afterScheme
	}
	// In a value such as "token abc", the secret may be the last word.
	lastWord := value[strings.LastIndexByte(value, ' ')+1:]
	return slices.Compact([]string{value, lastWord})
}

func cookieSecrets(header string) []string {
	var secrets []string
	for cookie := range strings.SplitSeq(header, ";") {
		_, value, _ := strings.Cut(cookie, "=")
		// The short ones are preferences, such as a language.
		if len(value) >= mask.MinSecret {
			decoded, _ := url.QueryUnescape(value)
			secrets = append(secrets, value, cmp.Or(decoded, value))
		}
	}
	return slices.Compact(append(secrets, header))
}

// Authorize implements [rest.Credentials].
func (s *static) Authorize(_ context.Context, request *http.Request) error {
	switch s.in {
	case rest.InQuery:
		s.setInQuery(request.URL)
	case rest.InCookie:
		s.setInCookies(request.Header)
	default:
		request.Header.Set(s.name, s.value)
	}
	return nil
}

func (s *static) setInQuery(target *url.URL) {
	pairs := slices.DeleteFunc(strings.Split(target.RawQuery, "&"), func(pair string) bool {
		escapedName, _, _ := strings.Cut(pair, "=")
		name, _ := url.QueryUnescape(escapedName)
		return pair == "" || name == s.name
	})
	pairs = append(pairs, url.QueryEscape(s.name)+"="+url.QueryEscape(s.value))
	target.RawQuery = strings.Join(pairs, "&")
}

func (s *static) setInCookies(header http.Header) {
	const separator = "; "
	cookies := strings.Split(strings.Join(header["Cookie"], separator), separator)
	cookies = slices.DeleteFunc(cookies, func(cookie string) bool {
		return cookie == "" || strings.HasPrefix(cookie, s.name+"=")
	})
	cookies = append(cookies, s.name+"="+s.value)
	header.Set("Cookie", strings.Join(cookies, separator))
}

// Sets reports whether Authorize puts a value in that header, query parameter or cookie.
func (s *static) Sets(in rest.Location, name string) bool {
	if in == rest.InHeader {
		return s.in == in && strings.EqualFold(name, s.name)
	}
	return s.in == in && name == s.name
}

// Renew implements [rest.Credentials]: there is nothing to renew.
func (*static) Renew(*http.Request) bool { return false }

// Secrets implements [rest.Credentials].
func (s *static) Secrets() []string { return s.secrets }
