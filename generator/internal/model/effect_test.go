package model_test

import (
	"testing"

	"github.com/toolmill/toolmill/sdk"
)

func TestProseParametersAndBatchesRaiseAnEffect(t *testing.T) {
	steps := func(members string) string {
		return "post: {requestBody: {content: {application/json: {schema: {properties: {steps: {type: array, items: {properties: {" + members + "}}}}}}}}}"
	}
	procedure := func(name string) string {
		return "{name: Action, in: query, required: true, schema: {enum: [" + name + "]}}"
	}
	const action = "{name: action, in: query, schema: {enum: [view, delete]}"
	for operation, want := range map[string]sdk.Effect{
		"post: {description: <p>Updates the customer.</p>}":                                           sdk.Update,
		"post: {summary: Removes all sessions, description: Creates nothing}":                         sdk.Delete,
		"post: {summary: Creates a customer, description: Deletes nothing}":                           sdk.Create,
		"put: {summary: Gets it}":                                                                     sdk.Update,
		"get: {summary: Update history}":                                                              sdk.Read,
		"get: {parameters: [" + action + ", required: true}]}":                                        sdk.Delete,
		"get: {parameters: [" + action + "}]}":                                                        sdk.Read,
		"get: {summary: Get the settings, parameters: [" + action + ", required: true}]}":             sdk.Read,
		"get: {operationId: listLog, parameters: [" + action + ", required: true}]}":                  sdk.Read,
		"get: {operationId: GET_ReleaseHosts, parameters: [" + procedure("ReleaseHosts") + "]}":       sdk.Update,
		"get: {operationId: GET_ImportBlockList, parameters: [" + procedure("ImportBlockList") + "]}": sdk.Create,
		"get: {operationId: GET_DescribeHosts, parameters: [" + procedure("DescribeHosts") + "]}":     sdk.Read,
		"post: {parameters: [" + action + "}]}":                                                       sdk.Delete,
		"get: {parameters: [{name: X-HTTP-Method-Override, in: header}]}":                             sdk.Delete,
		"post: {parameters: [{name: _method, in: query, schema: {enum: [put]}}]}":                     sdk.Update,
		steps("request_delete_range: {type: object}"):                                                 sdk.Delete,
		steps("operation: {enum: [create, delete]}"):                                                  sdk.Delete,
		steps("delete_after_merge: {type: boolean}"):                                                  sdk.Create,
	} {
		if got := build(t, "paths: {/t: {"+operation+"}}", "").Catalog.Tools[0].Effect; got != want {
			t.Errorf("%s: got %s, want %s", operation, got, want)
		}
	}
}
