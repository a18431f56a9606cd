package tenant

import (
	"crypto/rand"
	"encoding/base64"
	"net/http"
	"strings"
	"time"

	"github.com/toolmill/toolmill/internal/plumbing/demokit"
)

const (
	loginOptionsPath = "/tenant/loginOptions"
	cookiePath       = "/tenant/oauth"
	tokenPath        = "/tenant/oauth/token"
)

// grant is what the tenant knows of a token.
type grant struct {
	expires time.Time
	xsrf    string
	revoked bool
}

// RevokeTokens ends every token issued so far, before its time.
func (t *Tenant) RevokeTokens() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.revokeAll()
}

func (t *Tenant) revokeAll() {
	for _, issued := range t.tokens {
		issued.revoked = true
	}
}

func unauthorized(message string) *answer {
	return refuse(http.StatusUnauthorized, "security/Unauthorized", "%s", message)
}

func badCredentials() *answer { return unauthorized("Invalid credentials! : Bad credentials") }

func codeRequired() *answer { return unauthorized("Invalid credentials! : TFA TOTP code required") }

func (t *Tenant) loginOptions(r *http.Request) *answer {
	options := []fields{
		{
			"type":                 "BASIC",
			"id":                   "basic",
			"grantType":            "PASSWORD",
			"userManagementSource": "INTERNAL",
			"visibleOnLoginPage":   t.opts.BasicOnly,
		},
	}
	if !t.opts.BasicOnly {
		options = append(options, fields{
			"type":                 "OAUTH2_INTERNAL",
			"id":                   "oauth",
			"grantType":            "PASSWORD",
			"userManagementSource": "INTERNAL",
			"visibleOnLoginPage":   true,
			"tfaStrategy":          "TOTP",
			"initRequest":          "http://" + r.Host + cookiePath + "?tenant_id=" + ID,
		})
	}
	return ok("loginoptioncollection", fields{"self": origin + loginOptionsPath, "loginOptions": options})
}

func (t *Tenant) isUser(name, password string) bool {
	return strings.TrimPrefix(name, ID+"/") == t.opts.User && password == t.opts.Password
}

func (t *Tenant) login(r *http.Request) *answer {
	tenant := r.URL.Query().Get("tenant_id")
	code := r.PostFormValue("tfa_code")
	switch {
	case t.opts.BasicOnly:
		return unauthorized("OAI-Secure is not enabled for this tenant")
	case r.PostFormValue("grant_type") != "PASSWORD":
		return refuse(http.StatusBadRequest, "security/badRequest", "The grant type is not supported.")
	case tenant != "" && tenant != ID || !t.isUser(r.PostFormValue("username"), r.PostFormValue("password")):
		return badCredentials()
	case t.opts.TFASetup:
		return unauthorized("Invalid credentials! : TFA TOTP setup required")
	case t.opts.TFA != nil && (code == "" || code == "undefined"):
		return codeRequired()
	case t.opts.TFA != nil && !t.opts.TFA(code):
		return unauthorized("Invalid credentials! : Invalid TFA TOTP code")
	}
	now := t.opts.Now()
	issued := &grant{expires: now.Add(t.opts.TokenLifetime), xsrf: rand.Text()}
	claims := fields{
		"iss":       ID + ".demo.invalid",
		"aud":       ID + ".demo.invalid",
		"sub":       t.opts.User,
		"ten":       ID,
		"tfa":       t.opts.TFA != nil,
		"xsrfToken": issued.xsrf,
		"iat":       now.Unix(),
		"exp":       issued.expires.Unix(),
	}
	token := unsignedJWT(claims)
	t.tokens[token] = issued
	if r.URL.Path == tokenPath {
		return ok("", fields{"access_token": token})
	}
	return &answer{status: http.StatusOK, header: http.Header{"Set-Cookie": {
		"authorization=" + token + "; Path=/; HttpOnly", "XSRF-TOKEN=" + issued.xsrf + "; Path=/",
	}}}
}

// unsignedJWT has the form of a token. Its signature is random, since the tenant
// knows its tokens by their text.
func unsignedJWT(claims fields) string {
	encode := base64.RawURLEncoding.EncodeToString
	header := fields{"alg": "RS256", "typ": "JWT"}
	return encode(demokit.JSON(header)) + "." + encode(demokit.JSON(claims)) + "." + encode([]byte(rand.Text()))
}

// authenticate returns nil for a request of the tenant's user.
func (t *Tenant) authenticate(r *http.Request) *answer {
	if name, password, isBasic := r.BasicAuth(); isBasic {
		switch {
		case !t.isUser(name, password):
			return badCredentials()
		case t.opts.TFA != nil || t.opts.TFASetup:
			return codeRequired()
		}
		return nil
	}
	token, isBearer := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	if cookie, err := r.Cookie("authorization"); !isBearer && err == nil {
		token = cookie.Value
	}
	issued := t.tokens[token]
	switch {
	case token == "":
		return unauthorized("Full authentication is required to access this resource")
	case issued == nil || !isBearer && r.Header.Get("X-XSRF-TOKEN") != issued.xsrf:
		return badCredentials()
	case issued.revoked:
		return unauthorized("Invalid credentials! : User has been logged out")
	case !t.opts.Now().Before(issued.expires):
		return unauthorized("Invalid credentials! : Token expired")
	}
	return nil
}
