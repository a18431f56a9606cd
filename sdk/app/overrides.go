package app

import "github.com/toolmill/toolmill/sdk/app/setting"

// Overrides holds a server's own spellings, defaults and usage for the settings
// that the features of this package declare. Each field is named after its flag,
// and counts only if the server has the feature.
//
//	Overrides: app.Overrides{
//		Approval:  setting.Override{Default: "auto"},
//		MaxOutput: setting.Override{Name: "maxOutput", Default: "100000"},
//	},
type Overrides struct {
	Env, Policy setting.Override

	ToolModes                                      setting.Override
	IncludeToolCollections, ExcludeToolCollections setting.Override
	IncludeSlices, ExcludeSlices                   setting.Override
	IncludeTools, ExcludeTools                     setting.Override

	Readonly, DryRun, MaxEffect    setting.Override
	Approval, ApprovalTimeout      setting.Override
	AuditLog, Reveal               setting.Override
	AllowPath, DenyPath, MaxFileMB setting.Override

	Discovery, MaxOutput setting.Override
}
