package demo

import (
	"net/http"
	"slices"

	"github.com/toolmill/toolmill/internal/plumbing/demokit"
)

// task is the publishing of a branch. The work is done at once, but the first
// poll still says that it is running, so that a client has to poll properly.
type task struct {
	ID         guid `json:"taskId"`
	IsComplete bool `json:"isComplete"`
	polled     bool
	failed     []failedItem
}

type failedItem struct {
	ID              guid   `json:"id"`
	OperationStatus string `json:"operationStatus"`
}

func (k *contentKind) publishBranch(top *contentNode, body publishRequest) *answer {
	job := &task{ID: newGUID()}
	var walk func(*contentNode)
	walk = func(n *contentNode) {
		cultures := demokit.Filter(n.item.cultures(), func(culture text) bool {
			asked := culture == "" || slices.Contains(body.Cultures, culture) || slices.Contains(body.Cultures, "*")
			return asked && (n == top || body.IncludeUnpublished || n.item.isLiveIn(culture))
		})
		if len(cultures) > 0 || n == top {
			if refusal := k.publish(n, cultures); refusal != nil {
				job.failed = append(job.failed, failedItem{n.id, refusal.body.(*problem).OperationStatus})
				return
			}
		}
		if n.item.isLive() {
			for _, child := range k.children[n.id] {
				walk(child)
			}
		}
	}
	walk(top)
	k.cms.tasks[job.ID] = job
	return ok(job)
}

func (m *cms) pollTask(c *call, _ *contentNode) *answer {
	job := m.tasks[c.ids[1]]
	if job == nil {
		return notFound("TaskResultNotFound", "task")
	}
	job.IsComplete = job.polled
	job.polled = true
	if job.IsComplete && len(job.failed) > 0 {
		return &answer{status: http.StatusBadRequest, body: &problem{
			Type:            "Error",
			Title:           "Failed branch operation",
			Status:          http.StatusBadRequest,
			OperationStatus: "FailedBranch",
			Failed:          job.failed,
		}}
	}
	return ok(job)
}
