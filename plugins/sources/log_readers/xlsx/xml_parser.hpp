// Streams the elements of a workbook's XML part through Expat.
#pragma once

#include <exception>
#include <functional>

#include "io/input.hpp"

struct XML_ParserStruct;

namespace knockon::log_readers::xlsx {

/// All names are without their namespace prefix.
class XmlAttributes final {
public:
    explicit XmlAttributes(const char** pairs) : pairs_{pairs} {}

    /// Returns an empty value for an absent attribute.
    std::string_view get_value(std::string_view name) const;

private:
    const char** pairs_;
};

/// A std::invalid_argument from a handler becomes an error message that names the part.
struct XmlHandlers {
    std::function<void(std::string_view name, XmlAttributes)> start_element;
    std::function<void(std::string_view name)> end_element = [](std::string_view) {};
    std::function<void(std::string_view text)> add_text = [](std::string_view) {};
};

class XmlParser final {
public:
    XmlParser(io::Input& input, XmlHandlers handlers);
    XmlParser(const XmlParser&) = delete;
    XmlParser& operator=(const XmlParser&) = delete;
    ~XmlParser();

    /// Returns false after the last block.
    bool parse_block();

private:
    static void call_handler(void* data, const auto& handler) noexcept;
    [[noreturn]] void fail(std::string_view problem) const;

    io::Input& input_;
    XmlHandlers handlers_;
    XML_ParserStruct* parser_;
    std::exception_ptr handler_error_;
    std::size_t depth_ = 0;
    std::size_t bytes_since_handler_ = 0;
};

void parse_xml(io::Input& input, XmlHandlers handlers);

/// Parses a non-negative integer. Throws std::invalid_argument.
std::size_t parse_index(std::string_view text);

}  // namespace knockon::log_readers::xlsx
