// A minimal JSON reader for tests, without dependencies.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

namespace knockon::testing {

/// A value in json_sink's output: `cascades[0]["nodes"][1]["from"].text()`. Input is not validated.
class Json final {
public:
    explicit Json(std::string json) : json_{std::move(json)} {
        json_.erase(json_.find_last_not_of(" \n") + 1);
        json_.erase(0, json_.find_first_not_of(" \n"));
    }

    /// The number of items in an array.
    std::size_t size() const { return split_parts().size(); }

    Json operator[](std::size_t index) const {
        const std::vector<Json> items = split_parts();
        if (index < items.size()) return items[index];
        throw std::out_of_range{"there is no item " + std::to_string(index) + " in " + json_};
    }

    /// Whether an object has the key. Absent values are left out of a row.
    bool has(const std::string& key) const { return find(key) < size(); }

    Json operator[](const std::string& key) const {
        if (!has(key)) throw std::out_of_range{"there is no \"" + key + "\" in " + json_};
        return (*this)[find(key)];
    }

    double number() const { return std::stod(json_); }

    /// A string's content; for any other value, its JSON.
    std::string text() const {
        if (!json_.starts_with('"')) return json_;
        const std::string escape_letters = "bfnrt";
        std::string content;
        for (std::size_t i = 1; i + 1 < json_.size(); ++i) {
            if (json_[i] != '\\') {
                content += json_[i];
            } else if (json_[++i] == 'u') {
                // json_sink uses \u escapes only for control characters.
                content += static_cast<char>(std::stoi(json_.substr(i + 1, 4), nullptr, 16));
                i += 4;
            } else {
                const std::size_t letter = escape_letters.find(json_[i]);
                content += letter != std::string::npos ? "\b\f\n\r\t"[letter] : json_[i];
            }
        }
        return content;
    }

private:
    /// Returns an array's items, or an object's alternating keys and values.
    std::vector<Json> split_parts() const {
        std::vector<Json> found;
        int depth = 0;
        bool quoted = false;
        for (std::size_t first = 1, i = 0; i < json_.size(); ++i) {
            const char c = json_[i];
            quoted ^= c == '"';
            i += c == '\\';
            if (quoted) continue;
            depth += (c == '[' || c == '{') - (c == ']' || c == '}');
            const bool separates = depth == 1 && (c == ',' || c == ':');
            if (!separates && (depth > 0 || (c != ']' && c != '}'))) continue;
            Json part{json_.substr(first, i - first)};
            if (!part.json_.empty()) found.push_back(std::move(part));
            first = i + 1;
        }
        return found;
    }

    /// Returns the index of the value of `key` in `split_parts()`; out of range if absent.
    std::size_t find(const std::string& key) const {
        const std::vector<Json> all = split_parts();
        std::size_t index = 0;
        while (index < all.size() && all[index].text() != key) index += 2;
        return index + 1;
    }

    std::string json_;
};

}  // namespace knockon::testing
