package main

// c8ySuite puts the launch of c8y-mcp beside that of umbraco-mcp, which it may
// exceed by half. The session is one for CI, whose login waits for the first call.
func c8ySuite(s setup) (*suite, error) {
	umbraco, err := umbracoSuite(s)
	if err != nil {
		return nil, err
	}
	binary, err := s.build("servers/c8y-mcp")
	if err != nil {
		umbraco.close()
		return nil, err
	}
	u, err := newUpstream(map[string]string{"/tenant/currentTenant": `{"name":"t12345"}`})
	if err != nil {
		umbraco.close()
		return nil, err
	}
	ours := &program{name: "c8y-mcp", argv: []string{binary}, dir: s.dir, env: s.c8yEnv(u)}
	ready := func(name string, tools int, flags ...string) measure {
		return measure{quantity: quantity{name: name, unit: " ms"}, take: func(p *program) (float64, error) {
			if p != ours {
				return launch(name, umbracoTools).take(p)
			}
			return launch(name, tools).take(p.with(flags...))
		}}
	}
	return &suite{
		ours: ours, peer: umbraco.ours,
		measures: []measure{
			ready("Launch of c8y-mcp to tool list", 3),
			ready("Launch of c8y-mcp with --typed-tools", 250, "--typed-tools"),
		},
		close: func() {
			u.close()
			umbraco.close()
		},
	}, nil
}

func (s setup) c8yEnv(u *upstream) []string {
	return []string{
		"HOME=" + s.dir,
		"C8Y_HOST=" + u.url(),
		"C8Y_TENANT=t12345",
		"C8Y_USER=bench",
		"C8Y_PASSWORD=bench-password",
		"C8Y_MODE=dev",
	}
}
