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

func (v verb) reads() bool { return v.effect == sdk.Read }
func (v verb) acts() bool  { return v.effect > sdk.Read }

// unknownAction stands for a word that only the grammar shows to be a verb.
var unknownAction = verb{sdk.Create, rarely}

// lexicon holds verbs in their base form.
var lexicon = sync.OnceValue(func() map[string]verb {
	verbs := map[string]verb{}
	add := func(effect sdk.Effect, usage usage, words string) {
		for word := range strings.FieldsSeq(words) {
			verbs[word] = verb{effect, usage}
		}
	}
	// Ways of reading, which include computing an answer from the arguments.
	add(sdk.Read, always, `get list search find read fetch retrieve show describe check
		query download preview head is has view lookup browse inspect enumerate obtain`)
	add(sdk.Read, sometimes, `combine probe return display provide give look see discover count compare
		calculate compute estimate determine validate verify test ping echo export convert
		translate transform parse render resolve suggest recommend autocomplete geocode extract
		detect identify recognize analyze analyse classify evaluate predict forecast summarize
		summarise aggregate filter watch stream poll monitor track trace explore explain examine
		select print respond answer output yield contain include represent indicate expose present
		tell access load pull gather collect locate match decode encode format normalize simulate
		measure visualize review receive redirect serve supply detail consult diff tokenize
		lemmatize infer expand implement prompt guess derive deduce recognise retrieval decrypt
		encrypt highlight outline illustrate reveal reflect lint spell rank score plot draw tally
		scaffold`)

	add(sdk.Create, always, `create insert submit resend enqueue instantiate initiate
		invoke`)
	add(sdk.Create, mostly, `notify add send start trigger execute attach register subscribe
		enroll enrol invite buy launch generate duplicate append begin spawn allocate login signin
		signup authenticate authorize authorise perform emit donate sell lend borrow hire
		establish introduce announce propose nominate endorse commence kickoff replicate
		distribute propagate transmit remind poke nudge greet admit adopt acquire spend`)
	add(sdk.Create, sometimes, `run upload import copy clone fork share install deploy
		provision follow join vote upvote downvote purchase reserve make reply broadcast dispatch
		play dial ingest push exec fire mint`)
	add(sdk.Create, rarely, `order post book place issue record report schedule build call
		email text message comment like rate file log store host queue request open backup
		snapshot scan train index ship bid bookmark favorite favourite star checkout deposit
		forward capture process claim sign grant write exchange`)

	add(sdk.Update, always, `logout logoff signout edit modify replace overwrite rename
		reset restart reboot shutdown kill terminate enable disable activate deactivate
		unsubscribe unpublish upsert approve reject dismiss suspend abort revert rollback rotate
		regenerate invalidate detach disconnect unlink unbind unregister deregister unassign
		unlock unblock unban kick amend alter disassociate dissociate optimize optimise
		synchronize synchronise initialize initialise finalize finalise undo undelete reindex
		rebuild reload increment decrement poweroff poweron promote demote redeem deauthorize
		deauthenticate deallocate anonymize anonymise hibernate reinstate relinquish rescind
		retract revive disarm expel nullify deprecate reprocess resync rerun rescan`)
	add(sdk.Update, mostly, `update cancel restore publish move stop set save toggle pay
		ban accept decline deny confirm acknowledge assign associate apply pause resume renew
		refresh retry recover upgrade downgrade expire mute hide configure migrate reconcile
		resize reorder withdraw halt interrupt connect bind finish increase decrease adjust extend
		override quit shut wake failover escalate snooze impersonate mark turn ignore persist seal
		force liquidate disburse remit reimburse recharge enforce calibrate ignite dim brighten
		throttle quarantine isolate vacuum defragment consolidate supersede surrender abandon
		forfeit eject inject engage disengage provoke restrict blacklist whitelist recycle rewind
		resurrect`)
	add(sdk.Update, sometimes, `put patch change swap merge close lock block archive void
		leave sync transfer refund switch complete end settle skip pin freeze arm mount drain
		repair fix replay reverse scale split optout optin bump`)
	add(sdk.Update, rarely, `release charge tag flag link commit power flash`)

	add(sdk.Delete, always, `delete remove destroy erase wipe purge prune truncate revoke
		uninstall flush forget redact expunge evict discard deprovision decommission obliterate
		eliminate shred`)
	add(sdk.Delete, mostly, `clear drop empty cleanup del rm`)
	add(sdk.Delete, sometimes, `trash clean compact`)
	return verbs
})

// lookUp finds a word in its base form. A known verb with a prefix that undoes
// or repeats it, as in "unfollow" and "redeploy", is a verb too.
func lookUp(word string) verb {
	if known, found := lexicon()[word]; found {
		return known
	}
	for _, prefix := range []string{"un", "re", "de"} {
		stem, found := strings.CutPrefix(word, prefix)
		if !found || len(stem) < 3 || !lexicon()[stem].acts() || notPrefixed.has(word) {
			continue
		}
		if prefix == "re" {
			return verb{min(lexicon()[stem].effect, sdk.Update), mostly}
		}
		return verb{sdk.Update, mostly}
	}
	return verb{}
}

// lookUpInflected also finds the third person, as in "deletes" and "modifies".
func lookUpInflected(word string) (v verb, thirdPerson bool) {
	v = lookUp(word)
	if v.usage != 0 || !strings.HasSuffix(word, "s") {
		return v, false
	}
	v = lookUp(word[:len(word)-1])
	if v.usage != 0 {
		return v, true
	}
	if stem, found := strings.CutSuffix(word, "ies"); found {
		return lookUp(stem + "y"), true
	}
	return lookUp(strings.TrimSuffix(word, "es")), !strings.HasSuffix(word, "ss")
}

// wordList is words with a space on both sides of each. As a constant it costs
// nothing at start-up.
type wordList string

func (l wordList) has(word string) bool { return strings.Contains(string(l), " "+word+" ") }

func (l wordList) hasAny(words []string) bool {
	for _, word := range words {
		if l.has(word) {
			return true
		}
	}
	return false
}

const (
	// notPrefixed only look like a prefix and a verb.
	notPrefixed wordList = " remark recall "

	// determiners start an object, so the word before one is a verb.
	determiners wordList = " a an the all any this these those your my our their its one" +
		" some each every multiple several another existing specified given me it them "

	prepositions wordList = " of for by to in on at from with into as per about via using" +
		" within without between under over after before since during across through "

	// nonVerbs can stand where a verb would, and name no action.
	nonVerbs wordList = " if when whether while where which what who how why that once" +
		" unless although because but not no only also just both either here there now note" +
		" please warning important be is are was were been has have had do does did can could" +
		" may might must should will would use uses need needs require requires support supports" +
		" take takes work works allow allows let lets help helps accepts expects offers behaves" +
		" acts exists differs depends follows applies handle handles manage manages specify" +
		" specifies pass passes define defines know learn understand keep try tries attempt" +
		" attempts ensure ensures ask asks choose navigate iterate page paginate limit limits" +
		" sort sorts group groups narrow refine go say says mean means cover covers consist" +
		" consists focus focuses deal deals always plus experimental deprecated beta example" +
		" overview summary description "

	// facts end a phrase that names information, as in "Import status".
	facts wordList = " status statuses state states history histories detail details info" +
		" information list lists listing log logs stats statistics count counts summary fee fees" +
		" estimate example examples preview metrics analytics progress result results types type" +
		" options reasons check overview metadata rates limits times time date dates report" +
		" reports file page form url policy policies settings config configuration rules events" +
		" activity methods rate search "

	// records are the facts that nobody acts on with a verb such as "update", so
	// "Update history" names a history, while "Update settings" may update.
	records wordList = " history histories fee fees estimate analytics metrics progress" +
		" reasons stats statistics count counts example examples preview check types events page" +
		" form details info information log logs list "

	// questions are what a verb such as "run" or "perform" only reads with.
	questions wordList = " query queries search searches lookup lookups check checks" +
		" healthcheck validation calculation comparison analysis get read list match ping" +
		" download detection recognition classification introspection conversion translation" +
		" prediction estimation retrieval inspection evaluation extraction lemmatization "

	// renderings are what a verb such as "generate" makes for the answer alone.
	renderings wordList = " report reports pdf csv zip archive image images png svg chart" +
		" graph qr qrcode barcode thumbnail preview list summary random fake sample example" +
		" lorem text scaffold skeleton document content page screenshot placeholder hash uuid" +
		" name names feed suggestions response representation json xml html "

	// deletions are the nouns of deleting, as in "create an eviction".
	deletions wordList = " deletion deletions removal removals eviction evictions erasure" +
		" erasures revocation revocations redaction redactions destruction purge purges "

	// errands can follow the noun of an action and still mean that action.
	errands wordList = " job jobs request requests task tasks operation operations process "
)
