package lockout_test

import (
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolmill/toolmill/internal/backend/lockout"
)

func TestARejectedLoginWaitsUntilItChangesOrTheWaitIsOver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var logins lockout.Logins
		wrong := errors.New("wrong password")
		tried := func(credential string, rejected bool) (ran bool) {
			err := logins.Try(t.Context(), credential, func() (bool, error) {
				ran = true
				return rejected, wrong
			})
			if !errors.Is(err, wrong) {
				t.Errorf("the cause is lost: %v", err)
			}
			return ran
		}
		if !tried("a", false) || !tried("a", true) {
			t.Error("an outage held the credential back")
		}
		if tried("a", true) {
			t.Error("a rejected credential was tried again")
		}
		if !tried("b", true) {
			t.Error("a changed credential was held back")
		}
		time.Sleep(lockout.HoldTime)
		if !tried("a", true) || tried("a", true) {
			t.Error("the wait must give exactly one more try")
		}
	})
}

func TestA401CountsAgainstItsOperationBeforeTheCredential(t *testing.T) {
	// A step is an operation's letter, an item's digit, and what becomes of the
	// request: "+" succeeds, "-" gets a 401, and "x" is held back.
	for rule, steps := range map[string]string{
		"the same request is not repeated":      "a1- a1x b1+ a1-",
		"two operations condemn the credential": "a1- b1- c1x a2x",
		"one operation holds only itself":       "a1- a2- a3x b1+",
		"a password that is changed later":      "a1+ b1+ a1- b1- a1x b1x c1x",
		"a single 401 may be a fluke":           "a1+ a1- a1+",
		"items that refuse":                     "a1+ a2- a3- a4x a1+ a4+",
		"an item that worked gets one try":      "a1+ a2- a3- a1- a1x",
		"operations that never took it":         "a1+ b1- c1- d1- e1+",
		"what has worked outlasts them":         "a1+ b1- c1- d1- e1- f1x a2+ f1+",
		"a long wait gives one more try":        "a1- b1- wait c1- c2x d1x wait a1+ b1+",
	} {
		t.Run(rule, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var requests lockout.Requests
				for i, step := range strings.Fields(steps) {
					if step == "wait" {
						time.Sleep(lockout.HoldTime)
						continue
					}
					request := lockout.Request{Operation: lockout.Operation{Path: step[:1]}, Target: step[:2]}
					attempt, err := requests.Begin(t.Context(), request)
					if held := err != nil; held != (step[2] == 'x') {
						t.Fatalf("step %d, %s: %v", i+1, step, err)
					}
					attempt.End(map[byte]int{'+': 200, '-': 401}[step[2]])
				}
			})
		})
	}
}

func TestASlowFirstRequestDoesNotHoldTheOthersForGood(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var requests lockout.Requests
		for range 2 {
			if _, err := requests.Begin(t.Context(), lockout.Request{}); err != nil {
				t.Fatal(err)
			}
		}
	})
}
