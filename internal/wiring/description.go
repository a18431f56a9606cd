package wiring

import "github.com/toolmill/toolmill/sdk/app/setting"

// DescribeFlag makes any server print its [Description].
const DescribeFlag = "--describe-server"

// Description is what a packager must know of a server. It comes from the
// program alone, never from the environment or a file.
type Description struct {
	// Name is the server's name: the command, and any words that make it serve.
	Name string `json:"name"`
	// Version is the server's version, as the source states it.
	Version  string             `json:"version,omitzero"`
	Summary  string             `json:"summary"`
	Settings []DescribedSetting `json:"settings"`
}

// DescribedSetting is a setting that a client can give in a variable.
type DescribedSetting struct {
	Name        string       `json:"name"`
	Variable    string       `json:"variable"`
	Group       string       `json:"group,omitzero"`
	Kind        setting.Kind `json:"kind"`
	Usage       string       `json:"usage"`
	Placeholder string       `json:"placeholder,omitzero"`
	Default     string       `json:"default,omitzero"`
	Choices     []string     `json:"choices,omitzero"`
	Secret      bool         `json:"secret,omitzero"`
}
