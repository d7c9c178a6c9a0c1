// A bot that plays at random. Make `choose` smarter.
#include <random>

#include "protocol.hpp"

// Returns an index into turn.moves. turn.view is what you can see, turn.events what happened
// since your last move, and start.components the cards and the board. std::cerr writes to your log.
size_t choose(const Start& start, const Decide& turn) {
    if (turn.id == 1) {
        std::cerr << "Turn " << turn.view.turn << ": " << turn.moves.size() << " moves, such as "
                  << turn.moves[0].type << "\n";
    }
    // Seeded from the match, so that `ladder replay debug` sees the same choices.
    static std::mt19937 dice(std::hash<std::string>{}(start.seed_hash) + start.seat);
    return dice() % turn.moves.size();
}

int main() { play(choose); }
