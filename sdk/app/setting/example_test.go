package setting_test

import (
	"errors"
	"fmt"

	"github.com/toolmill/toolmill/sdk/app/setting"
)

func ExampleSet() {
	set := &setting.Set{Prefix: "shop"}
	timeout := set.Duration(setting.Spec{Name: "timeout", Default: "30s"})
	readonly := set.Bool(setting.Spec{Name: "readonly", Guard: true})

	err := errors.Join(
		set.AddFlags([]string{"--timeout=2m"}),
		set.AddEnvironment([]string{"SHOP_TIMEOUT=5s", "SHOP_READONLY=yes"}),
		set.Resolve(),
	)
	fmt.Println(timeout.Get(), "from", timeout.Origin().Where)
	fmt.Println(readonly.Get(), "from", readonly.Origin().Where, err)
	// Output:
	// 2m0s from --timeout
	// true from SHOP_READONLY <nil>
}
