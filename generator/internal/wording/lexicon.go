package wording

import (
	"strings"
	"sync"

	"github.com/toolmill/toolmill/sdk"
)

// usage says how often a word is a verb in the wording of APIs. The rarer that
// is, the more the grammar around the word has to show it.
type usage uint8

const (
	rarely    usage = iota + 1 // order, record
	sometimes                  // run, lock
	mostly                     // update, start
	always                     // delete, activate
)

// verb is what the lexicon knows of a word. The zero value is an unknown word.
type verb struct {
	effect sdk.Effect
	usage  usage
}

func (v verb) known() bool { return v.usage != 0 }
func (v verb) reads() bool { return v.effect == sdk.Read }
func (v verb) acts() bool  { return v.effect > sdk.Read }

// These stand for words whose meaning comes from the words around them.
var (
	// unknownAction is a word that only the grammar shows to be a verb.
	unknownAction = verb{sdk.Create, rarely}
	// confirmation is the "verify" of a link or a code that was sent to somebody.
	confirmation = verb{sdk.Update, mostly}
	plainReading = verb{sdk.Read, always}
	weakReading  = verb{sdk.Read, sometimes}
	plainDelete  = verb{sdk.Delete, always}
)

// lexicon holds verbs in their base form.
var lexicon = sync.OnceValue(func() map[string]verb {
	const size = 600
	verbs := make(map[string]verb, size)
	add := func(effect sdk.Effect, usage usage, words string) {
		for word := range strings.FieldsSeq(words) {
			verbs[word] = verb{effect, usage}
		}
	}

	// Ways of reading, which include computing an answer from the arguments.
	add(sdk.Read, always, `
		browse check describe download enumerate fetch find get has head inspect is list lookup
		obtain preview query read retrieve search show view`)
	add(sdk.Read, sometimes, `
		access acquire aggregate analyse analyze annotate answer approximate assess audit
		autocomplete autosuggest beautify calculate categorise categorize chart classify collect
		combine compare compile compute consult contain convert correlate count crawl decode
		decrypt deduce define depict derive detail detect determine diagnose diff discover
		display divide draw echo encode encrypt escape estimate evaluate examine expand explain
		explore export expose extract filter forecast format gather geocode give grab graph
		guess highlight identify illustrate implement include indicate infer interpolate
		interpret lemmatize lint load localise localize locate look match measure minify monitor
		multiply normalize outline output overlay paginate parse peek ping plot poll predict
		present prettify print probe produce prompt provide pull quantify rank receive recognise
		recognize recommend redirect reflect render represent resolve respond retrieval return
		reveal review romanize scaffold score scrape scroll see select serve simplify simulate
		skim solve spell spot stream subtract suggest summarise summarize supply surface tally
		tell test tokenize trace track transform translate transliterate traverse troubleshoot
		uncover unescape validate verify visit visualize watch yield`)

	// Actions that add something or set something going.
	add(sdk.Create, always, `
		create enqueue insert instantiate invoke resend submit`)
	add(sdk.Create, mostly, `
		add admit adopt allocate announce append assume attach authenticate authorise authorize
		begin borrow buy commence distribute donate duplicate emit endorse enlist enrol enroll
		establish execute generate greet hire init initiate introduce invite kickoff launch lend
		login nominate notify nudge onboard perform poke propagate propose register remind
		replicate retweet sell send shorten signin signup spawn spend start subscribe topup
		transmit trigger tweet`)
	add(sdk.Create, sometimes, `
		broadcast clone copy deploy dial dispatch downvote exec fire follow fork import ingest
		install join make mint play provision purchase push reply reserve run share upload
		upvote vote`)
	add(sdk.Create, rarely, `
		backup bid book bookmark build call capture checkout claim comment deposit email
		exchange favorite favourite file forward grant host index issue like log message open
		order place post process queue rate record report request scan schedule ship sign signal
		snapshot star store text train write`)

	// Actions that change what exists.
	add(sdk.Update, always, `
		abort activate alter amend anonymise anonymize approve deactivate deallocate
		deauthenticate deauthorize decrement demote deprecate dequeue detach disable disarm
		disassociate disconnect dismiss dissociate edit enable expel finalise finalize hibernate
		increment initialise initialize invalidate kick kill logoff logout modify nack nullify
		optimise optimize overwrite poweroff poweron promote reauthenticate reboot rebuild
		redeem regenerate reindex reinstate reject relinquish reload rename replace reprocess
		rerun rescan rescind reset restart resync retract revert revive rollback rotate shutdown
		signout suspend switchover synchronise synchronize unassign unban unbind unblock
		undelete undo unlink unlock unmount unmute unpair unpause unpublish unsubscribe upsert`)
	add(sdk.Update, mostly, `
		abandon accept ack acknowledge adjust apply assign associate ban bind blacklist brighten
		calibrate cancel certify configure confirm connect consolidate consume cordon
		countersign decline decrease deduct defer defragment deny dim disburse disengage
		downgrade eject enforce engage escalate evacuate expedite expire extend failover finish
		force forfeit halt hide ignite ignore impersonate increase inject interrupt isolate
		keepalive liquidate mark migrate move mute override overrule pause pay persist postpone
		prioritise prioritize prolong provoke publish quarantine quit rearrange recharge
		reconcile reconfigure recover recycle refresh reimburse relaunch relocate remit renew
		reopen reorder repay resize restore restrict resume resurrect retry revise rewind save
		seal set shuffle shut silence snooze stop supersede surrender throttle toggle turn
		update upgrade vacuum veto waive wake whitelist withdraw`)
	add(sdk.Update, sometimes, `
		archive arm block boot bump change close complete drain end fix freeze leave lock merge
		mount optin optout patch pin pop put refund repair replay reverse scale seek settle skip
		split swap switch sync transfer void`)
	add(sdk.Update, rarely, `
		charge commit debit flag flash lease link pair power release tag`)

	// Actions that take something away.
	add(sdk.Delete, always, `
		decommission delete deprovision deregister destroy destruct discard dispose eliminate
		erase evict expunge flush forget obliterate prune purge redact remove revoke shred
		terminate truncate uninstall unregister wipe`)
	add(sdk.Delete, mostly, `
		cleanup clear del drop empty rm scrub unset wipeout`)
	add(sdk.Delete, sometimes, `
		clean compact trash`)
	return verbs
})

// lookUp finds a word in its base form. A known action with a prefix that undoes
// or repeats it, as in "unfollow" and "redeploy", is an action too.
func lookUp(word string) verb {
	verbs := lexicon()
	known, found := verbs[word]
	const prefixLength, shortestStem = 2, 3
	if found || len(word) < prefixLength+shortestStem {
		return known
	}
	prefix := word[:prefixLength]
	if prefix != "un" && prefix != "re" && prefix != "de" {
		return verb{}
	}
	stem := verbs[word[prefixLength:]]
	switch {
	case !stem.acts() || notPrefixed.has(word):
		return verb{}
	case prefix == "re":
		return verb{min(stem.effect, sdk.Update), mostly}
	}
	return verb{sdk.Update, mostly}
}

// lookUpInflected also finds the third person, as in "deletes" and "modifies".
func lookUpInflected(word string) (found verb, thirdPerson bool) {
	found = lookUp(word)
	if found.known() || !strings.HasSuffix(word, "s") {
		return found, false
	}
	found = lookUp(strings.TrimSuffix(word, "s"))
	if found.known() {
		return found, true
	}
	if stem, cut := strings.CutSuffix(word, "ies"); cut {
		return lookUp(stem + "y"), true
	}
	return lookUp(strings.TrimSuffix(word, "es")), isPlural(word)
}

// baseOfGerund returns the "delete" of "deleting" and the "stop" of "stopping",
// or "" if the word is no gerund of a known verb.
func baseOfGerund(word string) string {
	stem, cut := strings.CutSuffix(word, "ing")
	if !cut || len(stem) < 2 {
		return ""
	}
	for _, base := range []string{stem, stem + "e", stem[:len(stem)-1]} {
		if lookUp(base).known() {
			return base
		}
	}
	return ""
}

// gluedVerbs are the verbs that identifiers often run together with their object.
var gluedVerbs = []string{
	"get", "list", "delete", "remove", "purge", "destroy", "revoke", "create", "update", "cancel",
	"activate", "deactivate", "enable", "disable", "send",
}

// lookUpGlued also finds a verb that an identifier runs together with its
// object, as in "deleteaccount".
func lookUpGlued(word string) verb {
	const shortestObject = 3
	known := lookUp(word)
	if known.known() {
		return known
	}
	for _, stem := range gluedVerbs {
		object, cut := strings.CutPrefix(word, stem)
		if !cut || len(object) < shortestObject || wordEndings.has(object) {
			continue
		}
		// "deletedkeys" are keys that were deleted, but "deletedata" deletes.
		isParticiple := object[0] == 'd' && !strings.ContainsAny(object[1:2], "aeiour")
		if !isParticiple {
			return lookUp(stem)
		}
	}
	return verb{}
}

// isReading reports whether a word of an identifier plainly reads, as "get" does.
func isReading(word string) bool { return lookUpGlued(word) == plainReading }
