// A bot that searches. Greedy's move stands unless another does better in the same imagined deals.
// bot.toml sets the effort.
package main

import (
	"fmt"
	"math"
	"time"
)

type racer struct {
	index int
	total float64
}

// worth is the seat's lead over its best rival where a playout stopped. Winning outweighs any lead.
func worth(result Simulated, seat int) float64 {
	own, rival := 0.0, math.Inf(-1)
	for s, value := range result.Values {
		if result.Outcome != nil {
			value -= float64(100 * result.Outcome.Places[s])
		}
		if s == seat {
			own = value
		} else {
			rival = math.Max(rival, value)
		}
	}
	return own - rival
}

func choose(start *Start, turn *Decide) int {
	// A tenth of the clock, less its last second, so that it lasts however long the match is.
	deadline := time.Now().Add(time.Duration(turn.TimeLeftMs-1000) * time.Millisecond / 10)
	param := func(name string) int { return int(start.Params[name].(float64)) }
	turns := 1 + param("rounds")*start.Players

	root := simulate(Request{"op": "imagine", "seed": turn.Id})
	advice := simulate(Request{"op": "suggest", "state": root.State, "seed": turn.Id})
	favourite := advice.Index
	racers := []racer{{index: favourite}}
	for _, index := range advice.Shortlist {
		if index != favourite && len(racers) <= param("challengers") {
			racers = append(racers, racer{index: index})
		}
	}

	for deal := 0; deal < param("deals") && len(racers) > 1; deal++ {
		seed := fmt.Sprintf("%d/%d", turn.Id, deal)
		state := simulate(Request{"op": "imagine", "seed": seed}).State
		var ahead []racer
		for _, r := range racers {
			if !time.Now().Before(deadline) {
				return favourite
			}
			r.total += worth(simulate(Request{
				"op": "playout", "state": state, "index": r.index,
				"policy": "greedy", "turns": turns, "seed": seed,
			}), start.Seat)
			// A challenger drops out as soon as it is not ahead.
			if r.index == favourite || r.total > ahead[0].total+0.01 {
				ahead = append(ahead, r)
			}
		}
		racers = ahead
	}
	best := racers[0]
	for _, r := range racers {
		if r.total > best.total {
			best = r
		}
	}
	return best.index
}

func main() {
	play(choose)
}
