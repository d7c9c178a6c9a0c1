// Just enough JSON to read the referee's messages, which are compact and well formed.
#pragma once
#include <cstdlib>
#include <map>
#include <optional>
#include <string>
#include <vector>

struct Json {
    bool null = false;
    double number = 0;              // also 1 for true and 0 for false
    std::string text;
    std::vector<Json> items;        // of an array, or an object's values
    std::vector<std::string> keys;  // of an object

    long integer() const { return static_cast<long>(number); }

    // A key that is not there gives null.
    const Json& operator[](const std::string& key) const {
        static const Json missing = parse("null");
        for (size_t i = 0; i < keys.size(); i++)
            if (keys[i] == key) return items[i];
        return missing;
    }

    // The same object, with the defaults for the keys that it lacks. Of two, the first counts.
    Json with_defaults(const std::string& defaults) const {
        Json whole = *this, more = parse(defaults);
        whole.keys.insert(whole.keys.end(), more.keys.begin(), more.keys.end());
        whole.items.insert(whole.items.end(), more.items.begin(), more.items.end());
        return whole;
    }

    static Json parse(const std::string& line) {
        const char* at = line.c_str();
        Json value;
        read(at, value);
        return value;
    }

  private:
    static void read(const char*& at, Json& value) {
        if (*at == '{' || *at == '[') {
            const bool object = *at++ == '{';
            value.items.reserve(4);
            while (*at != '}' && *at != ']') {
                if (*at == ',') at++;
                if (object) value.keys.push_back(read_text(at)), at++;
                read(at, value.items.emplace_back());
            }
            at++;
        } else if (*at == '"') {
            value.text = read_text(at);
        } else if (*at == 'n' || *at == 't' || *at == 'f') {
            value.null = *at == 'n';
            value.number = *at == 't';
            at += *at == 'f' ? 5 : 4;
        } else {
            char* end;
            value.number = std::strtod(at, &end);
            at = end;
        }
    }

    static std::string read_text(const char*& at) {
        static const std::string escapes = "\"\\/bfnrt", meanings = "\"\\/\b\f\n\r\t";
        std::string text;
        for (at++; *at != '"'; at++) {
            if (*at != '\\') {
                text += *at;
            } else if (*++at == 'u') {  // only control characters are sent this way
                text += static_cast<char>(std::stoi(std::string(at + 1, 4), nullptr, 16));
                at += 4;
            } else {
                text += meanings[escapes.find(*at)];
            }
        }
        at++;
        return text;
    }
};

// From JSON to the types of game.hpp. What is missing, or of another shape, gives zero or empty.
inline void decode(const Json& json, Json& into) { into = json; }
inline void decode(const Json& json, bool& into) { into = json.number != 0; }
inline void decode(const Json& json, long& into) { into = json.integer(); }
inline void decode(const Json& json, double& into) { into = json.number; }
inline void decode(const Json& json, std::string& into) { into = json.text; }

template <class T> T decoded(const Json& json) {
    T value{};
    decode(json, value);
    return value;
}

template <class T> std::optional<T> decode_if(bool wanted, const Json& json) {
    return wanted ? std::optional<T>(decoded<T>(json)) : std::nullopt;
}

template <class T> void decode(const Json& json, std::optional<T>& into) {
    if (!json.null) decode(json, into.emplace());
}

template <class T> void decode(const Json& json, std::vector<T>& into) {
    into = std::vector<T>(json.items.size());
    for (size_t i = 0; i < into.size(); i++) into[i] = decoded<T>(json.items[i]);
}

template <class T> void decode(const Json& json, std::map<std::string, T>& into) {
    for (size_t i = 0; i < json.keys.size(); i++) decode(json.items[i], into[json.keys[i]]);
}
