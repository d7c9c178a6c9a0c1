// Just enough JSON to read the referee's messages, which are compact and well formed.
#pragma once
#include <cstdlib>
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

    static Json parse(const std::string& line) {
        const char* at = line.c_str();
        return read(at);
    }

  private:
    static Json read(const char*& at) {
        Json value;
        if (*at == '{' || *at == '[') {
            const bool object = *at++ == '{';
            while (*at != '}' && *at != ']') {
                if (*at == ',') at++;
                if (object) value.keys.push_back(read_text(at)), at++;
                value.items.push_back(read(at));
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
        return value;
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
