// The conversation with the referee: one JSON message per line, on stdin and stdout.
#pragma once
#include <iostream>
#include <stdexcept>

#include "game.hpp"

// The next message of that type. The program ends with its input.
inline Json receive(const std::string& type) {
    for (std::string line; std::getline(std::cin, line);) {
        Json message = Json::parse(line);
        if (message["type"].text == type) return message;
    }
    std::exit(0);
}

// Plays one match. `choose` returns an index into turn.moves.
template <class Choose> void play(Choose choose) {
    std::ios::sync_with_stdio(false);
    const auto start = decoded<Start>(receive("start"));
    std::cout << R"({"type":"ready"})" << std::endl;
    while (true) {
        const auto turn = decoded<Decide>(receive("decide"));
        const auto index = choose(start, turn);
        std::cout << R"({"type":"move","id":)" << turn.id << R"(,"index":)" << index << "}"
                  << std::endl;
    }
}

// Requests to the simulator, as JSON with commas between. The result of a wrong one has `error`.
inline std::vector<Simulated> simulate_all(const std::string& requests) {
    std::cout << R"({"type":"simulate","requests":[)" << requests << "]}" << std::endl;
    return decoded<std::vector<Simulated>>(receive("simulated")["results"]);
}

// One request, which throws if it is wrong.
inline Simulated simulate(const std::string& request) {
    auto results = simulate_all(request);
    if (results[0].error) throw std::runtime_error(*results[0].error);
    return std::move(results[0]);
}

// A full game that agrees with your view. The seed, which has no " or \ in it, deals the rest.
inline Simulated imagine(const std::string& seed) {
    return simulate(R"({"op":"imagine","seed":")" + seed + "\"}");
}

// The `index` that greedy would play, and a `shortlist` of those worth a search.
inline Simulated suggest(long state, const std::string& seed) {
    return simulate(R"({"op":"suggest","state":)" + std::to_string(state) + R"(,"seed":")" + seed +
                    "\"}");
}

// The `values` once the move is played, and greedy has played every seat for that many turns.
inline Simulated playout(long state, long index, long turns, const std::string& seed) {
    return simulate(R"({"op":"playout","policy":"greedy","state":)" + std::to_string(state) +
                    R"(,"index":)" + std::to_string(index) + R"(,"turns":)" +
                    std::to_string(turns) + R"(,"seed":")" + seed + "\"}");
}
