package auth_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolmill/toolmill/sdk/auth"
)

func TestTheOldTokenServesWhileARenewalHangs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		first := true
		source := &auth.TokenSource{Login: func(ctx context.Context) (string, time.Time, error) {
			if first {
				first = false
				return "old", time.Now().Add(5 * time.Minute), nil
			}
			<-ctx.Done()
			return "", time.Time{}, ctx.Err()
		}}
		for _, age := range []time.Duration{0, 250 * time.Second} {
			time.Sleep(age)
			ctx, cancel := context.WithTimeout(t.Context(), 5*time.Second)
			if token, err := source.Token(ctx); token != "old" || err != nil {
				t.Errorf("after %s: %q, %v", age, token, err)
			}
			cancel()
		}
		time.Sleep(time.Minute)
		if token, err := source.Token(t.Context()); err == nil {
			t.Errorf("an expired token was used: %q", token)
		}
	})
}
