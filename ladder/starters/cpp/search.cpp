// A bot that searches. Greedy's move stands unless another does better in the same imagined deals.
// bot.toml sets the effort.
#include <algorithm>
#include <chrono>

#include "protocol.hpp"

struct Racer {
    long index;
    double total = 0;
};

// The seat's lead over its best rival where a playout stopped. Winning outweighs any lead.
double worth(const Simulated& result, long seat) {
    std::vector<double> values = result.values;
    if (result.outcome)
        for (size_t s = 0; s < values.size(); s++) values[s] -= 100 * result.outcome->places[s];
    const double own = values[seat];
    values.erase(values.begin() + seat);
    return own - *std::max_element(values.begin(), values.end());
}

long choose(const Start& start, const Decide& turn) {
    // A tenth of the clock, less its last second, so that it lasts however long the match is.
    const auto now = std::chrono::steady_clock::now;
    const auto deadline = now() + std::chrono::milliseconds((turn.time_left_ms - 1000) / 10);
    const auto param = [&](const char* name) { return start.params.at(name).integer(); };
    const long turns = 1 + param("rounds") * start.players;

    const std::string id = std::to_string(turn.id);
    const Simulated advice = suggest(imagine(id).state, id);
    const long favourite = advice.index;
    std::vector<Racer> racers = {{favourite}};
    for (long index : advice.shortlist)
        if (index != favourite && long(racers.size()) <= param("challengers"))
            racers.push_back({index});

    for (long deal = 0; deal < param("deals") && racers.size() > 1; deal++) {
        const std::string seed = id + "/" + std::to_string(deal);
        const long state = imagine(seed).state;
        for (Racer& racer : racers) {
            if (now() >= deadline) return favourite;
            racer.total += worth(playout(state, racer.index, turns, seed), start.seat);
        }
        // A challenger drops out as soon as it is not ahead.
        const auto is_behind = [par = racers[0].total + 0.01](Racer r) { return r.total <= par; };
        racers.erase(std::remove_if(racers.begin() + 1, racers.end(), is_behind), racers.end());
    }
    const auto by_total = [](Racer a, Racer b) { return a.total < b.total; };
    return std::max_element(racers.begin(), racers.end(), by_total)->index;
}

int main() { play(choose); }
