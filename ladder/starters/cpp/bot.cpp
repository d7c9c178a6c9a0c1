// A bot that plays at random. Make `choose` smarter.
#include <iostream>
#include <random>

#include "json.hpp"

std::mt19937 dice;

// Returns an index into turn["moves"]. turn["view"] is what you can see, turn["events"] what
// happened since your last move, and start["components"] the cards and the board.
// std::cerr writes to your log.
size_t choose(const Json& start, const Json& turn) {
    const auto& moves = turn["moves"].items;
    if (turn["id"].integer() == 1) {
        std::cerr << "Turn " << turn["view"]["turn"].integer() << ": " << moves.size()
                  << " moves, such as " << moves[0]["type"].text << "\n";
    }
    return dice() % moves.size();
}

int main() {
    std::ios::sync_with_stdio(false);
    Json start;
    for (std::string line; std::getline(std::cin, line);) {
        const Json message = Json::parse(line);
        if (message["type"].text == "start") {
            start = message;
            // Seeded from the match, so that `ladder replay debug` sees the same choices.
            dice.seed(std::hash<std::string>{}(start["seed_hash"].text) + start["seat"].integer());
            std::cout << R"({"type":"ready"})" << std::endl;
        } else if (message["type"].text == "decide") {
            const size_t index = choose(start, message);
            std::cout << R"({"type":"move","id":)" << message["id"].integer() << R"(,"index":)"
                      << index << "}" << std::endl;
        }
    }
}
