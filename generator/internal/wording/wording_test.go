package wording_test

import (
	"strings"
	"testing"

	"github.com/toolmill/toolmill/generator/internal/wording"
	"github.com/toolmill/toolmill/sdk"
)

// parse reads "METHOD /path | id | summary | description", of which the end may be left out.
func parse(row string) wording.Operation {
	parts := strings.Split(row+"|||", "|")
	for i := range parts {
		parts[i] = strings.TrimSpace(parts[i])
	}
	method, path, _ := strings.Cut(parts[0], " ")
	return wording.Operation{Method: method, Path: path, ID: parts[1], Summary: parts[2], Description: parts[3]}
}

func TestAGetThatTakesAnActionIsAWrite(t *testing.T) {
	for row, want := range map[string]sdk.Effect{
		"GET /x | emptyTrash":                                                               sdk.Delete,
		"GET /x | payInvoice":                                                               sdk.Update,
		"GET /payInvoice":                                                                   sdk.Update,
		"GET /users/{id}/ban | banUser":                                                     sdk.Update,
		"GET /x | unfollowUser":                                                             sdk.Update,
		"GET /x | transferFunds":                                                            sdk.Update,
		"GET /x | Jobs_Start":                                                               sdk.Create,
		"GET /x | Search_DeleteSaved":                                                       sdk.Delete,
		"GET /x | clearSearchHistory":                                                       sdk.Delete,
		"GET /x | getOrCreateCart":                                                          sdk.Create,
		"GET /x | deleteaccount":                                                            sdk.Delete,
		"GET /jobs/{id}/run":                                                                sdk.Create,
		"GET /pizzas/{id}/order | orderPizza":                                               sdk.Create,
		"GET /freezers/{id}/defrost | defrostFreezer":                                       sdk.Create,
		"GET /recordings/{id} | getRec | Delete a recording":                                sdk.Delete,
		"GET /jobs/{id} | job | Run the job":                                                sdk.Create,
		"GET /jobs/{id}/go | get_jobs_id_go | Restart job":                                  sdk.Update,
		"GET /x | | Defrost the freezer":                                                    sdk.Create,
		"GET /x | | Book a room":                                                            sdk.Create,
		"GET /x | | [Beta] Permanently removes the file":                                    sdk.Delete,
		"GET /x | | | <p>This endpoint sends an SMS.</p>":                                   sdk.Create,
		"GET /x | | | Use this method to lock the door":                                     sdk.Update,
		"GET /x | | | Allows a user to cancel their order":                                  sdk.Update,
		"GET /x | | | Deprecated. Reboots the device":                                       sdk.Update,
		"GET /x | | Gets the next message and deletes it":                                   sdk.Delete,
		"GET /x | | Sales | The report will be sent by email.":                              sdk.Create,
		"GET /x | | Clear history":                                                          sdk.Delete,
		"GET /x | | Update settings":                                                        sdk.Update,
		"GET /map/new | | Create a map":                                                     sdk.Create,
		"GET /x | attachDisk | | This action is deprecated.":                                sdk.Create,
		"GET /x | attachDisk | | This action has moved.":                                    sdk.Create,
		"GET /x | updateGroup | | We recommend that you use templates.":                     sdk.Update,
		"GET /x | confirmSubscription | | Verifies the owner's wish.":                       sdk.Update,
		"GET /x | createDiskImage":                                                          sdk.Create,
		"GET /x | restoreWatchList":                                                         sdk.Update,
		"GET /x | startTrafficAnalysis":                                                     sdk.Create,
		"GET /x | acquireLock":                                                              sdk.Create,
		"GET /x | | Generate an API key":                                                    sdk.Create,
		"GET /x | | Verifies the OTP of a phone":                                            sdk.Update,
		"GET /x | | Executes the query string payload webhook":                              sdk.Create,
		"GET /x | | Deleting a photo":                                                       sdk.Delete,
		"GET /x | | Account delete":                                                         sdk.Delete,
		"GET /x | | Invoke function purgeCache":                                             sdk.Delete,
		"GET /x | | Invoke a function":                                                      sdk.Create,
		"GET /x | | | Endpoint for sending messages":                                        sdk.Create,
		"GET /x | | | Allows an app to request additional scopes":                           sdk.Create,
		"GET /x | | | A call to this API starts the engine.":                                sdk.Create,
		"GET /x | getTicket | | Creates a ticket for the queue.":                            sdk.Create,
		"GET /login | login | | Gets a token.":                                              sdk.Create,
		"GET /confirm-email/{token} | confirmEmail | Retrieves a user":                      sdk.Update,
		"GET /delete/user/{id}":                                                             sdk.Delete,
		"GET /api?action=deletePage":                                                        sdk.Delete,
		"GET /users.setActive":                                                              sdk.Update,
		"GET /v1/jobs:cancel":                                                               sdk.Update,
		"GET /order_cancel":                                                                 sdk.Update,
		"GET /verify/{token}":                                                               sdk.Update,
		"GET /pods/{name}/exec | connectGetPodExec | | connect GET requests to exec of Pod": sdk.Update,
	} {
		if got := wording.OfRead(parse(row)); got.Effect != want || got.Source == "" || got.Word == "" {
			t.Errorf("%s: got %+v, want %s with a reason", row, got, want)
		}
	}
}

func TestANounThatLooksLikeAVerbStaysARead(t *testing.T) {
	for _, row := range []string{
		"GET /transfers",
		"GET /transfers/{id} | transferById",
		"GET /orders/{id} | order | Get the order",
		"GET /orders/{id} | | Order details",
		"GET /orders/{id}/items | orderItems",
		"GET /run/{id}",
		"GET /imports/{id} | importStatus | Import status",
		"GET /stop-words | getStopWords | Stop words",
		"GET /pulls/{id}/merge | | Check if a pull request has been merged",
		"GET /updates | Updates_List | Updates for a device",
		"GET /deletedkeys",
		"GET /delete/status/{id}",
		"GET /series/{id}/for-edit",
		"GET /users/{id}/last-login",
		"GET /movies/upcoming | upcomingMovies",
		"GET /x | daysToSell",
		"GET /x | generateAddress",
		"GET /x | servers_get_DestroyProgress",
		"GET /x | List_Notes_for_Whitelist",
		"GET /x | listCards | | Create and manage the cards.",
		"GET /plans/{id} | Plans_Get | | Invokes the plan.",
		"GET /x | | Invoke function delta",
		"GET /x | | Get create/update model",
		"GET /x | | Generate an invoice document",
		"GET /x | | Runs the gross to net report",
		"GET /x | | Apply filters to the answer",
		"GET /x | | Send a name to receive a list of firms",
		"GET /x | | Acquire the date of birth",
		"GET /x | | Show the tree | This enables the browsing of it.",
		"GET /x | | | Shut down. See the guide.",
		"GET /x | | | Sending an id returns the user.",
		"GET /html/login | | Generate HTML for the login form",
		"GET /address/parse | | Split an address into parts",
		"GET /notifications | notifyGetList | List the threads",
		"GET /x | canDelete",
		"GET /x | | Execute a query",
		"GET /x | | Generate a QR code",
		"GET /x | | Convert an amount",
		"GET /x | | Retrievs the user",
		"GET /x | | Cancel fee of a ride",
		"GET /x | | | Accounts the user has muted.",
		"GET /x | | | Enables a guest to view the cart.",
		"GET /x | | List users | Set the limit to see more.",
		"GET /x | | List of users that can edit or delete the page",
		"GET /x | | Liste des utilisateurs",
	} {
		if got := wording.OfRead(parse(row)); got.Effect > sdk.Read {
			t.Errorf("%s: got %+v", row, got)
		}
	}
}

func TestAPostIsRaisedByWhatItDoesAndNotByWhatItMakes(t *testing.T) {
	for row, want := range map[string]sdk.Effect{
		"POST /documents | | Add or replace documents":                        sdk.Update,
		"POST /documents | addDocuments | Add or update documents":            sdk.Update,
		"POST /x | | Update, add, or delete targets":                          sdk.Delete,
		"POST /pods/{name}/eviction | createPodEviction":                      sdk.Delete,
		"POST /x | | Request the deletion of a user":                          sdk.Delete,
		"POST /x | | Empty the trash":                                         sdk.Delete,
		"POST /x | | Cancel backups | Ends them. Deletes all backups.":        sdk.Delete,
		"POST /x | | | Use this method to delete a message":                   sdk.Delete,
		"POST /orders/{id}/cancel | orders_cancel_create":                     sdk.Update,
		"POST /deletion-policies | createDeletionPolicy":                      sdk.Create,
		"POST /restorePoints | RestorePoints_Create":                          sdk.Create,
		"POST /apple_pay/domains | PostApplePayDomains | Create a domain":     sdk.Create,
		"POST /files | | Creates a file and links it to the order":            sdk.Create,
		"POST /locks | | Create a lock":                                       sdk.Create,
		"POST /x | | Update user details":                                     sdk.Update,
		"POST /x | | Move or insert sections":                                 sdk.Update,
		"POST /x | cancelDeletion":                                            sdk.Update,
		"POST /x | | Creates and publishes a page":                            sdk.Create,
		"POST /x | terminateInstance":                                         sdk.Delete,
		"POST /x | stopServer | | Terminates the server.":                     sdk.Update,
		"POST /topups | | Top up the balance":                                 sdk.Create,
		"POST /x | deregisterImage":                                           sdk.Delete,
		"POST /x | | Scrub a contact":                                         sdk.Delete,
		"POST /x | | Submit a delete request":                                 sdk.Delete,
		"POST /x | | Reset the link. Deletes all that it has copied.":         sdk.Delete,
		"POST /x | | Close an account | Ends it. This will delete its files.": sdk.Delete,
		"POST /x | | Close an account | Ends it. Delete its files first.":     sdk.Update,
		"POST /delete/user/{id}":                                              sdk.Delete,
		"POST /UpdateGroups | UpdateGroups_Post | Add an update group":        sdk.Create,
		"POST /transfers":                   sdk.Create,
		"POST /refunds | | Create a refund": sdk.Create,
		"POST /rules | createRule | Create a rule that deletes the emails": sdk.Create,
	} {
		if got := wording.OfWrite(parse(row)); max(got.Effect, sdk.Create) != want {
			t.Errorf("%s: got %+v, want %s", row, got, want)
		}
	}
}

func TestAProcedureActsUnlessItsNameSaysThatItReads(t *testing.T) {
	for name, want := range map[string]sdk.Effect{
		"ReleaseHosts": sdk.Update, "ImportBlockList": sdk.Create, "VerifyDomain": sdk.Update,
		"DefrostFreezer": sdk.Create, "PurgeQueue": sdk.Delete, "TestFailover": sdk.Update,
		"DescribeDeletions": 0, "BatchGetItems": 0, "EstimateCost": 0, "DomainMetadata": 0,
		"TestTemplate": 0, "barcode-image": 0,
	} {
		if got := wording.OfProcedure(name); got.Effect != want {
			t.Errorf("%s: got %+v, want %s", name, got, want)
		}
	}
}

func FuzzAnyWordingIsJudged(f *testing.F) {
	for _, text := range []string{"", "This", "if ,", "a and", "<p", "Use to", "Delete and ", "{", "- x -", "lets", "this api api"} {
		f.Add("/"+text, text, text)
	}
	f.Fuzz(func(t *testing.T, path, id, prose string) {
		op := wording.Operation{Method: "GET", Path: path, ID: id, Summary: prose, Description: prose}
		for _, reason := range []wording.Reason{wording.OfRead(op), wording.OfWrite(op)} {
			if reason.Effect > sdk.Read && reason.Word == "" {
				t.Errorf("%+v has no word", reason)
			}
		}
	})
}
