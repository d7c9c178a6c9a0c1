// The conversation with the referee: one JSON message per line, on stdin and stdout.

package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"os"
)

// Request is one for the simulator, such as Request{"op": "apply", "state": 1, "index": 0}.
type Request map[string]any

var input = bufio.NewReader(os.Stdin)

// play plays one match. choose returns an index into turn.Moves.
func play(choose func(start *Start, turn *Decide) int) {
	var start Start
	receive("start", &start)
	send(map[string]any{"type": "ready"})
	for {
		var turn Decide
		receive("decide", &turn)
		send(map[string]any{"type": "move", "id": turn.Id, "index": choose(&start, &turn)})
	}
}

// simulateAll makes many requests at once. The result of a wrong one has an Error.
func simulateAll(requests ...Request) []Simulated {
	send(map[string]any{"type": "simulate", "requests": requests})
	var answer struct{ Results []Simulated }
	receive("simulated", &answer)
	return answer.Results
}

// simulate makes one request, and panics if it is wrong.
func simulate(request Request) Simulated {
	result := simulateAll(request)[0]
	if result.Error != nil {
		panic(*result.Error)
	}
	return result
}

func send(message any) {
	if err := json.NewEncoder(os.Stdout).Encode(message); err != nil {
		panic(err)
	}
}

// receive reads the next message of that type. The program ends with its input.
func receive(wanted string, into any) {
	for {
		line, err := input.ReadBytes('\n')
		if err != nil {
			os.Exit(0)
		}
		if typeOf(line) == wanted {
			decode(line, into)
			return
		}
	}
}

func typeOf(data []byte) string {
	var tagged struct{ Type string }
	decode(data, &tagged)
	return tagged.Type
}

// withDefaults is the same object, with the defaults for the keys that it lacks.
func withDefaults(data []byte, defaults string) []byte {
	var fields map[string]json.RawMessage
	decode([]byte(defaults), &fields)
	decode(data, &fields)
	whole, _ := json.Marshal(fields)
	return whole
}

// decode leaves zero what is missing, or of another shape.
func decode(data []byte, into any) {
	var otherShape *json.UnmarshalTypeError
	if err := json.Unmarshal(data, into); err != nil && !errors.As(err, &otherShape) {
		panic(err)
	}
}
