#include "xlsx/xml_parser.hpp"

#include <expat.h>
#include <fmt/format.h>

#include <charconv>

#include "parsing/rows/text.hpp"

namespace knockon::log_readers::xlsx {
namespace {

constexpr int xml_block_bytes = 64 << 10;
constexpr std::size_t max_tag_bytes = 4 << 20;
constexpr std::size_t max_element_depth = 64;

std::string_view remove_prefix(const char* name) {
    const char* end = name;
    for (; *end != '\0'; ++end) {
        if (*end == ':') name = end + 1;
    }
    return {name, end};
}

}  // namespace

std::string_view XmlAttributes::get_value(std::string_view name) const {
    for (const char** pair = pairs_; *pair != nullptr; pair += 2) {
        if (remove_prefix(pair[0]) == name && !std::string_view{pair[0]}.starts_with("xmlns")) {
            return pair[1];
        }
    }
    return {};
}

/// Exceptions must not unwind through Expat.
void XmlParser::call_handler(void* data, const auto& handler) noexcept {
    auto& self = *static_cast<XmlParser*>(data);
    if (self.handler_error_) return;
    self.bytes_since_handler_ = 0;
    try {
        handler(self);
    } catch (...) {
        self.handler_error_ = std::current_exception();
        XML_StopParser(self.parser_, XML_FALSE);
    }
}

XmlParser::XmlParser(io::Input& input, XmlHandlers handlers)
    : input_{input}, handlers_{std::move(handlers)}, parser_{XML_ParserCreate(nullptr)} {
    if (parser_ == nullptr) throw std::bad_alloc{};
    XML_SetUserData(parser_, this);
    XML_SetStartElementHandler(parser_, [](void* data, const char* name, const char** pairs) {
        call_handler(data, [&](XmlParser& self) {
            if (++self.depth_ > max_element_depth) self.fail("over 64 nested elements, the limit");
            self.handlers_.start_element(remove_prefix(name), XmlAttributes{pairs});
        });
    });
    XML_SetEndElementHandler(parser_, [](void* data, const char* name) {
        call_handler(data, [&](XmlParser& self) {
            --self.depth_;
            self.handlers_.end_element(remove_prefix(name));
        });
    });
    XML_SetCharacterDataHandler(parser_, [](void* data, const char* text, int size) {
        call_handler(data, [&](XmlParser& self) { self.handlers_.add_text({text, text + size}); });
    });
    XML_SetStartDoctypeDeclHandler(
        parser_, [](void* data, const char*, const char*, const char*, int) {
            call_handler(data, [](XmlParser& self) { self.fail("a document type declaration"); });
        });
}

XmlParser::~XmlParser() {
    XML_ParserFree(parser_);
}

bool XmlParser::parse_block() {
    auto* buffer = static_cast<char*>(XML_GetBuffer(parser_, xml_block_bytes));
    if (buffer == nullptr) throw std::bad_alloc{};
    const auto count = static_cast<int>(input_.read({buffer, xml_block_bytes}));
    bytes_since_handler_ += count;
    if (bytes_since_handler_ > max_tag_bytes) fail("a tag of over 4 MiB, the limit");
    const bool is_last = count < xml_block_bytes;
    if (XML_ParseBuffer(parser_, count, is_last ? 1 : 0) == XML_STATUS_OK) return !is_last;
    try {
        if (handler_error_) std::rethrow_exception(handler_error_);
    } catch (const std::invalid_argument& error) {
        fail(error.what());
    }
    fail(XML_ErrorString(XML_GetErrorCode(parser_)));
}

void XmlParser::fail(std::string_view problem) const {
    throw std::runtime_error{fmt::format(
        "{}: the workbook is invalid ({}); save it again, or as CSV", input_.get_name(), problem)};
}

void parse_xml(io::Input& input, XmlHandlers handlers) {
    XmlParser parser{input, std::move(handlers)};
    while (parser.parse_block()) {
    }
}

std::size_t parse_index(std::string_view text) {
    std::size_t index = 0;
    const char* const end = text.data() + text.size();
    const auto result = std::from_chars(text.data(), end, index);
    if (result.ec == std::errc{} && result.ptr == end) return index;
    throw std::invalid_argument{parsing::quote_value(text) + " is not an index"};
}

}  // namespace knockon::log_readers::xlsx
