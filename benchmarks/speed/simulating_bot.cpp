// Does the work of simulator.py's two searches through the protocol, and answers with their move.
#include <iostream>
#include <queue>
#include <tuple>

#include "json.hpp"

using std::string;
using std::to_string;

Json params;
const string IMAGINE = R"({"op":"imagine","seed":1})";

// A result for each request.
std::vector<Json> simulate(const string& requests) {
    std::cout << R"({"type":"simulate","requests":[)" << requests << "]}" << std::endl;
    string line;
    std::getline(std::cin, line);
    return Json::parse(line)["results"].items;
}

long by_playouts(long moves, long seat) {
    // States are numbered in order, so the batch that makes this one can also name it.
    static long made = 0;
    const string playout = R"(,{"op":"playout","policy":"random","state":)" + to_string(++made) +
                           R"(,"turns":)" + to_string(params["turns"].integer());
    const long batch = params["batch"].integer();
    string requests = IMAGINE;
    for (long n = 0; n < batch; n++)
        requests += playout + R"(,"index":)" + to_string(n % moves) + R"(,"seed":)" + to_string(n) + "}";
    const auto results = simulate(requests);
    auto value = [&](long n) { return results[1 + n]["values"].items[seat].number; };
    long best = 0;
    for (long n = 0; n < batch; n++)
        if (value(n) > value(best)) best = n;
    return best % moves;
}

long by_tree(long moves, long seat) {
    // The value, minus the order of making, the state, its count of moves, and the first move.
    using Node = std::tuple<double, long, long, long, long>;
    std::priority_queue<Node> open;
    open.push({0, 0, simulate(IMAGINE)[0]["state"].integer(), moves, -1});
    long made = 0;
    while (made < params["nodes"].integer()) {
        string requests;
        std::vector<long> firsts;
        while (!open.empty() && long(firsts.size()) < params["batch"].integer()) {
            const auto [value, order, state, moves, first] = open.top();
            open.pop();
            for (long index = 0; index < moves; index++) {
                requests += string(firsts.empty() ? "" : ",") + R"({"op":"apply","values":true)" +
                            R"(,"state":)" + to_string(state) + R"(,"index":)" + to_string(index) + "}";
                firsts.push_back(first < 0 ? index : first);
            }
        }
        if (firsts.empty()) return 0;
        const auto results = simulate(requests);
        for (size_t n = 0; n < firsts.size(); n++) {
            const Json& child = results[n];
            open.push({child["values"].items[seat].number, -++made, child["state"].integer(),
                       child["move_count"].integer(), firsts[n]});
        }
    }
    return std::get<4>(open.top());
}

int main() {
    std::ios::sync_with_stdio(false);
    for (string line; std::getline(std::cin, line);) {
        const Json message = Json::parse(line);
        if (message["type"].text == "start") {
            params = message["params"];
            std::cout << R"({"type":"ready"})" << std::endl;
        } else if (message["type"].text == "decide") {
            const auto search = params["search"].text == "tree" ? by_tree : by_playouts;
            const long index = search(message["moves"].items.size(), message["view"]["seat"].integer());
            std::cout << R"({"type":"move","id":)" << message["id"].integer() << R"(,"index":)"
                      << index << "}" << std::endl;
        }
    }
}
