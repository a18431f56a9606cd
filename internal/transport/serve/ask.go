package serve

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/toolmill/toolmill/internal/text/rawjson"
)

// askClient sends the client a request and waits for its result.
func (r *Request) askClient(ctx context.Context, method mcp.MCPMethod, params jsontext.Value) (jsontext.Value, error) {
	// An id that cannot be guessed cannot be answered before it is asked.
	id := rawjson.Quote(rand.Text())
	responses := r.session.addQuestion(id)
	defer r.session.removeQuestion(id)
	r.notify(serverMessage(id, method, params))

	select {
	case response := <-responses:
		return resultOf(response)
	case <-ctx.Done():
		// This is sent even for a cancelled call, so that the client closes the form.
		withdrawal := rawjson.AppendMember(nil, "requestId", id)
		r.sender.Send(serverMessage(nil, mcp.MethodNotificationCancelled, withdrawal), false)
		return nil, ctx.Err()
	case <-r.session.closed:
	case <-r.sender.Gone:
	}
	// The client may have answered just before it left.
	if len(responses) > 0 {
		return resultOf(<-responses)
	}
	return nil, errors.New("the client left without answering")
}

func resultOf(response *Message) (jsontext.Value, error) {
	if response.failure != "" {
		return nil, fmt.Errorf("the client answered with the error %s", response.failure)
	}
	return jsontext.Value(response.result), nil
}

// deliverAnswer passes on the response to an open question, and drops any other.
func (s *Session) deliverAnswer(response *Message) {
	if waiting := s.removeQuestion(response.ID); waiting != nil {
		waiting <- response
	}
}

// addQuestion returns the channel on which the response with that id will come.
func (s *Session) addQuestion(id jsontext.Value) <-chan *Message {
	responses := make(chan *Message, 1)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.questions[idKey(string(id))] = responses
	return responses
}

// removeQuestion returns the channel of the question with that id, or nil.
func (s *Session) removeQuestion(id jsontext.Value) chan<- *Message {
	key := idKey(string(id))
	s.mu.Lock()
	defer s.mu.Unlock()
	responses := s.questions[key]
	delete(s.questions, key)
	return responses
}
