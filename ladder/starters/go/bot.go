// A bot that plays at random. Make choose smarter.
package main

import (
	"fmt"
	"hash/crc32"
	"math/rand"
	"os"
)

var dice *rand.Rand

// choose returns an index into turn.Moves. turn.View is what you can see, turn.Events what happened
// since your last move, and start.Components the cards and the board. os.Stderr is your log.
func choose(start *Start, turn *Decide) int {
	if dice == nil {
		fmt.Fprintf(os.Stderr, "Turn %d: %d moves, such as %s\n",
			turn.View.Turn, len(turn.Moves), turn.Moves[0].Type)
		// Seeded from the match, so that `ladder replay debug` sees the same choices.
		seed := int64(crc32.ChecksumIEEE([]byte(start.SeedHash))) + int64(start.Seat)
		dice = rand.New(rand.NewSource(seed))
	}
	return dice.Intn(len(turn.Moves))
}

func main() {
	play(choose)
}
