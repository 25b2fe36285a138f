// Parses timestamps with a strptime-style pattern.
#pragma once

#include <vector>

#include "time/time_text.hpp"

namespace knockon::time {

/// Unlike strptime, it compiles the pattern once and is locale-independent.
class TimePattern final {
public:
    /// The `pattern` "excel" reads a spreadsheet's day numbers.
    /// Throws std::invalid_argument for an unknown directive or a pattern without a complete date.
    explicit TimePattern(std::string_view pattern);

    std::optional<LiteralTime> parse(std::string_view text) const;

    /// Like `time::parse_clock`, but "excel" also reads a fraction of a day.
    std::optional<LiteralTime> parse_clock(std::string_view text) const;

private:
    struct Token {
        char code = 0;
        bool literal = false;
    };

    void add_tokens(std::string_view pattern);
    bool has_any_directive(std::string_view codes) const;

    std::vector<Token> tokens_;
    bool has_fraction_ = false;
    bool is_serial_date_ = false;
};

}  // namespace knockon::time
