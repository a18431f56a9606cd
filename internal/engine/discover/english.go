package discover

import "github.com/toolmill/toolmill/sdk"

// This file is what search knows of how people word a task. It names no
// platform: those words are the synonyms of toolmill.yaml.

// fillers say nothing of which tool is meant.
const fillers = `a an the this that these those it its s t of to for in on at by with from into onto
	as and or so but if then than
	i we you they them their our your us me my is are was were be been being
	do does did has have had can could should would will
	please want need like let just also any some there here what which who whom whose when where
	why how about up out not no
	called named yet still really now one ones old before after since`

// forms are the terms with which a name says how a thing is picked.
const forms = "id path all singl"

// objects are the words that start what an order is about.
const objects = "a an the this that these those my our it its all on up off out me every"

// intent is what an opening word says that a request would do.
type intent struct {
	effect sdk.Effect
	// verbs are how APIs name that.
	verbs, openings string
}

func intents() []intent {
	return []intent{
		{
			sdk.Read,
			"get list",
			`show list get read view see fetch find search look check display browse inspect download
			count tell compare query
			what which who whom whose when where why how is are was were does do did has have any all`,
		},
		{
			sdk.Create,
			"create add post",
			`create add make new post upload register write open start submit invite generate cut file report leave
			reply attach log record draft define`,
		},
		{
			sdk.Update,
			"update edit set put",
			`update change edit set modify rename replace fix adjust correct close reopen mark turn switch
			put give grant assign move lock unlock enable disable approve save
			allow require bump extend reword rewrite archive hide only let permit`,
		},
		{
			sdk.Delete,
			"delete remove",
			"delete remove drop erase destroy purge wipe discard revoke clear clean empty throw get-rid take-off kick-out",
		},
	}
}

// everyday has a line for each word that APIs use, and after the colon what
// people say for it. Words that a "-" joins are a phrase.
const everyday = `
get: show read view see fetch look-up display inspect retrieve details download tell
list: show all browse every which who enumerate overview how-many any exist
search: find look-for look-up locate query containing matching mention anywhere
find: search look-for locate
create: add make new open start register set-up write submit cut raise define spin-up
add: attach put give grant invite apply new
update: change edit set modify rename fix adjust correct alter rewrite reword save close reopen configure switch turn make bump
edit: change update set modify rename fix adjust correct alter rewrite reword close reopen configure make
set: change replace update configure
delete: remove drop erase destroy purge wipe discard get-rid revoke clear clean-up no-longer throw-away
remove: delete drop take-off kick-out revoke unassign detach get-rid strip
empty: clear-out purge
copy: duplicate clone
move: relocate
sort: reorder order rearrange arrange alphabetically
publish: go-live make-live push-live
unpublish: take-down offline withdraw hide
restore: undelete recover bring-back get-back put-back
rollback: roll-back revert undo go-back
cancel: stop abort kill
enable: turn-on switch-on activate
disable: turn-off switch-off deactivate pause
run: execute trigger kick-off launch
rerun: retry re-run run-again restart
rebuild: regenerate reindex
upload: attach
check: whether verify
validate: valid check-errors
compare: diff difference different between ahead
subscribe: watch
subscription: watch unwatch subscribe unsubscribe mute
transfer: hand-over ownership another-owner
children: child under beneath below inside
ancestors: parents breadcrumb above
root: top-level
reference: used uses depend link-to rely
current: my me myself mine i
authenticated: my me myself mine i
user: people person account someone somebody
member: people person who-in
configuration: settings config options configured
settings: configuration config options preferences
version: history revision earlier previous
audit: history who-changed who-edited who-published
permission: access rights allowed
folder: directory
comment: reply remark note discussion
latest: newest most-recent
status: state healthy running
url: link address
email: mail
statistics: stats
information: info
usage: spent spend cost consumed
`
