package tenant_test

import (
	"encoding/base64"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/tenant"
)

func TestTheQueryLanguageSelectsAndSorts(t *testing.T) {
	c := connect(t, tenant.Options{})
	c.play(
		[]step{{"POST " + objects, plain, `{"name":"Bob's & co","tags":[{"id":"a"},{"id":"b"}]}`, 201, "id", "10001"}},
	)
	for query, want := range map[string]string{
		"$filter=(has(c8y_IsDevice) and name eq 'Pump 1')":                  "2002",
		"$filter=has(com_cumulocity_model_Agent) $orderby=name":             "2001",
		"$filter=name eq 'pump ?'":                                          "",
		"name eq 'pump 1'":                                                  "",
		"name eq 'pUMP *' and has(c8y_IsDevice) $orderby=name desc":         "2003 2002",
		"name eq '*o*sensor'":                                               "2005 2006",
		"name eq 'Bob''s & co'":                                             "10001",
		"tags.id eq 'b'":                                                    "10001",
		"bygroupid(3101) and not(has(c8y_Patch))":                           "3102 3103",
		"bygroupid(3101,3201) and not c8y_Firmware.version eq '1.1*'":       "3102 3202",
		"isinhierarchyof(1002) and hasany(c8y_Firmware,c8y_IsDeviceGroup)":  "1002 2002 2003",
		"id eq 2001 or id eq '2002' and type eq 'none'":                     "2001",
		"demo_Rating.kilowatts gt 7.5d":                                     "2003",
		"demo_Rating.kilowatts eq 7.5":                                      "",
		"c8y_Availability.lastMessage le '2026-03-02T12:00:00+01:00'":       "2003",
		"creationTime.date ge '2026-03-02'":                                 "10001",
		"name eq null and has(c8y_Software)":                                "3202",
		"has(c8y_IsDevice) and bygroupid(1002) $orderby=type desc, id desc": "2003 2002 2004",
		"name eq 'x":                     "400",
		"name is 'x'":                    "400",
		"has(c8y_IsDevice) and":          "400",
		"(has(a)":                        "400",
		"near(a)":                        "400",
		"has(a) has(b)":                  "400",
		strings.Repeat("(", 1e4) + "a()": "400",
	} {
		answer := c.get(objects + "?query=" + url.QueryEscape(query))
		got := strings.NewReplacer(`"`, "", "[", "", "]", "", ",", " ").Replace(answer.Get("managedObjects.#.id").Raw)
		if answer.Code != 200 {
			got = fmt.Sprint(answer.Code)
		}
		if got != want {
			t.Errorf("%.80s: got %q, want %q", query, got, want)
		}
	}
	c.play([]step{
		{
			"GET " + objects + "?q=$filter= $orderby=name&pageSize=9",
			"",
			"",
			200,
			"managedObjects.#.id",
			`["2004","2005","2006","2001","2002","2003"]`,
		},
		{"GET " + objects + "?type=none&query=name eq 'Pumps'", "", "", 200, "managedObjects.#.id", `["3001"]`},
		{"GET " + objects + "?text=riverside", "", "", 200, "managedObjects.#.id", `["1001"]`},
	})
}

func TestFollowingNextGivesEveryItemOnce(t *testing.T) {
	for roles, want := range map[bool][]int64{false: {24, 24, 0}, true: {23, 23, 2, 0}} {
		c := connect(t, tenant.Options{InventoryRoles: roles})
		var sizes []int64
		seen := map[string]bool{}
		for next := "/measurement/measurements?source=2002&pageSize=24"; next != ""; {
			page := c.get(next)
			for _, id := range page.Get("measurements.#.id").Array() {
				seen[id.Str] = true
			}
			sizes = append(sizes, page.Get("measurements.#").Int())
			next = page.Get("next").Str
		}
		if !slices.Equal(sizes, want) || len(seen) != 48 {
			t.Errorf("with inventory roles %v: pages of %v, %d items", roles, sizes, len(seen))
		}
	}
	connect(t, tenant.Options{}).play([]step{
		{"GET /alarm/alarms", "", "", 200, "statistics", `{"currentPage":1,"pageSize":5}`},
		{
			"GET /alarm/alarms?withTotalPages=true&withTotalElements=true",
			"",
			"",
			200,
			"statistics.[totalPages,totalElements]",
			"[2,8]",
		},
		{"GET /alarm/alarms?pageSize=9000", "", "", 200, "statistics.pageSize", "2000"},
		{"GET /alarm/alarms?pageSize=0", "", "", 422, "", ""},
		{"GET /alarm/alarms?dateFrom=2026-03-02T12:00:00+01:00", "", "", 422, "", ""},
		{"GET /retention/retentions", "", "", 501, "", ""},
	})
}

func TestADeviceWorksThroughAnOperationUnlessItIsOffline(t *testing.T) {
	for device, want := range map[string]string{
		tenant.PumpID: "PENDING EXECUTING SUCCESSFUL", tenant.FailingID: "PENDING EXECUTING FAILED", tenant.OfflineID: "PENDING PENDING PENDING",
	} {
		c := connect(t, tenant.Options{})
		id := c.send("POST", "/devicecontrol/operations", plain, `{"deviceId":"`+device+`","c8y_Restart":{}}`).
			Get("id").
			Str
		var got []string
		for range 3 {
			got = append(got, c.get("/devicecontrol/operations/"+id).Get("status").Str)
			c.now = c.now.Add(600 * time.Millisecond)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("device %s: got %v, want %s", device, got, want)
		}
	}
}

func TestAWriteHasNoAnswerWithoutAccept(t *testing.T) {
	c := connect(t, tenant.Options{})
	c.header.Del("Accept")
	got := c.send("POST", objects, plain, `{}`)
	if got.Code != 201 || got.Raw != "" ||
		!strings.HasSuffix(got.Header().Get("Location"), "/10001") {
		t.Errorf("got %d %s %v", got.Code, got.Raw, got.Header())
	}
}

func (c *client) login(path, password, code string) reply {
	values := url.Values{
		"grant_type": {"PASSWORD"},
		"username":   {tenant.User},
		"password":   {password},
		"tfa_code":   {code},
	}
	return c.send("POST", path+"?tenant_id="+tenant.ID, "application/x-www-form-urlencoded", values.Encode())
}

func (c *client) refused(got reply, message string) {
	c.t.Helper()
	if got.Code != 401 || !strings.Contains(got.Get("message").Str, message) {
		c.t.Errorf("want 401 with %q, got %d %s", message, got.Code, got.Raw)
	}
}

func TestATokenNeedsThePasswordAndTheCodeAndThenExpiresOrIsRevoked(t *testing.T) {
	const path, current = "/tenant/oauth/token", "/tenant/currentTenant"
	c := connect(t, tenant.Options{TFA: func(code string) bool { return code == "123456" }, TokenLifetime: time.Hour})
	c.refused(c.get(current), "TFA TOTP code required")
	c.header.Del("Authorization")
	c.play(
		[]step{
			{"GET /tenant/loginOptions", "", "", 200, "loginOptions.#.type", `["BASIC","OAUTH2_INTERNAL"]`},
			{"GET " + current, "", "", 401, "", ""},
		},
	)
	c.refused(c.login(path, "wrong", "123456"), "Bad credentials")
	c.refused(c.login(path, tenant.Password, "undefined"), "TFA TOTP code required")
	c.refused(c.login(path, tenant.Password, "000000"), "TOTP")
	for message, end := range map[string]func(){"expired": func() { c.now = c.now.Add(time.Hour) }, "User has been logged out": c.tenant.RevokeTokens} {
		token := c.login(path, tenant.Password, "123456").Get("access_token").Str
		claims, _ := base64.RawURLEncoding.DecodeString(strings.Split(token, ".")[1])
		if gjson.GetBytes(claims, "exp").Int() != c.now.Add(time.Hour).Unix() {
			t.Errorf("the claims are %s", claims)
		}
		c.header.Set("Authorization", "Bearer "+token)
		c.play([]step{{"GET " + current, "", "", 200, "name", tenant.ID}})
		end()
		c.refused(c.get(current), message)
	}
}

func TestACookieNeedsItsXSRFHeader(t *testing.T) {
	c := connect(t, tenant.Options{})
	c.header.Del("Authorization")
	cookies := c.login("/tenant/oauth", tenant.Password, "").ResponseRecorder.Result().Cookies()
	c.header.Set("Cookie", "authorization="+cookies[0].Value)
	c.refused(c.get("/user/currentUser"), "Invalid credentials")
	c.header.Set("X-XSRF-TOKEN", cookies[1].Value)
	c.play([]step{{"GET /user/currentUser", "", "", 200, "userName", tenant.User}})
}
