// Encodes values as XML attribute text.
#pragma once

#include "io/text_buffer.hpp"

namespace knockon::files {

class XesValueEncoder final {
public:
    using TextBuffer = io::TextBuffer;

    static void add(TextBuffer& out, std::int64_t value) { out.append_integer(value); }
    static void add(TextBuffer& out, bool value) { out.append_boolean(value); }
    static void add(TextBuffer& out, Time value) { out.append_time(value); }
    static void add(TextBuffer& out, double value);
    void add(TextBuffer& out, Symbol value);
    void add(TextBuffer& out, Text value);

    /// The number of replaced characters, which XML cannot represent.
    std::int64_t get_replaced_count() const { return replaced_count_; }

private:
    struct EncodedSymbol {
        std::string text;
        std::size_t replaced_count = 0;
    };

    std::vector<EncodedSymbol> symbols_;
    std::int64_t replaced_count_ = 0;
};

}  // namespace knockon::files
