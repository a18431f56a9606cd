package mask_test

import (
	"encoding/json"
	"html"
	"net/url"
	"strings"
	"testing"

	"github.com/toolmill/toolmill/internal/engine/mask"
	"github.com/toolmill/toolmill/internal/rigs/awkward"
	"github.com/toolmill/toolmill/sdk"
)

func FuzzNoEscapeOrCutShowsASecretAndOtherTextStays(f *testing.F) {
	for i, middle := range awkward.Texts(150, "a", " ", "+", "%", "41", "&", "amp;", "#", ";", `\`, "u0041", `"`, "<", "é", "😀", "/") {
		f.Add(middle, uint8(i), uint8(i*7))
	}
	escapes := []func(string) string{strings.Clone, url.QueryEscape, html.EscapeString, func(text string) string {
		quoted, _ := json.Marshal(text)
		return string(quoted[1 : len(quoted)-1])
	}}
	f.Fuzz(func(t *testing.T, middle string, ways, cut uint8) {
		// No header or setting holds a control character.
		if strings.ContainsFunc(middle, func(r rune) bool { return r < ' ' || r == '\uFFFD' || r == '…' }) {
			return
		}
		secret := "Qz7a!" + middle + "!Tw3m"
		echo := escapes[ways&3](escapes[ways>>2&3](escapes[ways>>4&3](secret)))
		if got := mask.Known("a %41 "+echo+" &lt; b", secret); got != "a %41 "+sdk.Mask+" &lt; b" {
			t.Errorf("%q as %q gave %q", secret, echo, got)
		}
		excerpt := "a " + echo[:min(len(echo), 4+int(cut))] + mask.Ellipsis
		if got := mask.Known(excerpt, secret); got != "a "+sdk.Mask+mask.Ellipsis {
			t.Errorf("%q as %q gave %q", secret, excerpt, got)
		}
		if other := "Tw3m " + middle + mask.Ellipsis; !strings.Contains(middle, "Qz7") &&
			mask.Known(other, secret) != other {
			t.Errorf("%q changed %q", secret, other)
		}
	})
}
