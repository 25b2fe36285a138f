#include <libxml/parser.h>

#include <boost/algorithm/string/replace.hpp>
#include <optional>
#include <set>

#include "memory_file.hpp"
#include "parsed_xes.hpp"
#include "support/catch.hpp"
#include "xes_generator.hpp"

namespace knockon::test {
namespace {

std::string get_node_name(const xmlNode* node) {
    return reinterpret_cast<const char*>(node->name);
}

std::string get_node_attribute(const xmlNode* node, const char* name) {
    const std::unique_ptr<xmlChar, xmlFreeFunc> text{xmlGetProp(node, BAD_CAST name), xmlFree};
    return text ? reinterpret_cast<const char*>(text.get()) : "";
}

std::string format_node_attribute(const xmlNode* node, const char* name) {
    auto text = get_node_attribute(node, name);
    for (const auto& [raw, escape] : {std::pair{"&", "&amp;"},
                                      {"<", "&lt;"},
                                      {">", "&gt;"},
                                      {"\"", "&quot;"},
                                      {"\n", "&#10;"}}) {
        boost::replace_all(text, raw, escape);
    }
    return fmt::format(" {}=\"{}\"", name, text);
}

std::vector<xmlNode*> get_child_elements(xmlNode* parent) {
    std::vector<xmlNode*> children;
    for (auto* node = xmlFirstElementChild(parent); node; node = xmlNextElementSibling(node)) {
        children.push_back(node);
    }
    return children;
}

const std::set<std::string> valued_tags{"string", "date", "int", "float", "boolean", "id"};
const std::set<std::string> grouping_tags{"list", "container"};

std::string format_inner_markup(xmlNode* parent) {
    std::string markup;
    for (xmlNode* node : get_child_elements(parent)) {
        const auto name = get_node_name(node);
        const auto inner = format_inner_markup(node);
        if (name == "values") return "<values>" + inner + "</values>";
        if (!valued_tags.contains(name) && !grouping_tags.contains(name)) continue;
        markup += "<" + name + format_node_attribute(node, "key");
        if (valued_tags.contains(name)) markup += format_node_attribute(node, "value");
        markup += inner.empty() ? "/>" : fmt::format(">{}</{}>", inner, name);
    }
    return get_node_name(parent) == "list" ? "<values>" + markup + "</values>" : markup;
}

std::string format_content(xmlNode* parent) {
    std::string content;
    for (xmlNode* node : get_child_elements(parent)) {
        const auto name = get_node_name(node);
        const auto line = [&](std::string_view tag, std::string_view text) {
            content += fmt::format("{} {}={}\n", tag, get_node_attribute(node, "key"), text);
        };
        if (name == "trace") content += "(\n" + format_content(node) + ")\n";
        if (name == "event") content += "event\n" + format_content(node);
        if (grouping_tags.contains(name)) line(name, format_inner_markup(node));
        if (!valued_tags.contains(name)) continue;
        line(name, get_node_attribute(node, "value"));
        if (const auto nested = format_inner_markup(node); !nested.empty()) line("nested", nested);
    }
    return content;
}

/// Returns nullopt if `text` is not well-formed.
std::optional<std::string> read_with_libxml2(const std::string& text) {
    constexpr int quiet = XML_PARSE_NOERROR | XML_PARSE_NOWARNING | XML_PARSE_NONET;
    const std::unique_ptr<xmlDoc, void (*)(xmlDoc*)> document{
        xmlReadMemory(text.data(), static_cast<int>(text.size()), nullptr, nullptr, quiet),
        xmlFreeDoc};
    if (!document) return std::nullopt;
    return format_content(xmlDocGetRootElement(document.get()));
}

TEST_CASE("the XES parser agrees with libxml2 wherever a block ends") {
    for (unsigned seed = 0; seed < 6; ++seed) {
        const auto text = XesGenerator{seed}.generate_log(3);
        const MemoryFile file{text};
        const ParsedXes expected{read_with_libxml2(text).value()};
        // The first block ends at every byte once.
        for (std::size_t block_size = 1; block_size <= text.size(); ++block_size) {
            const auto parsed = parse_xes(file.get_path(), block_size);
            if (parsed == expected) continue;
            CAPTURE(seed, block_size, parsed.problem, text);
            REQUIRE(parsed.content == expected.content);
            FAIL();
        }
    }
}

TEST_CASE("the XES parser agrees with libxml2 on many files, on several threads") {
    for (unsigned seed = 0; seed < 100; ++seed) {
        const auto text = XesGenerator{seed}.generate_log(12);
        const auto parsed = parse_xes(MemoryFile{text}.get_path(), 200 + 37 * seed, 4);
        CAPTURE(seed);
        REQUIRE(parsed.problem.empty());
        REQUIRE(parsed.content == read_with_libxml2(text).value());
    }
}

TEST_CASE("the XES parser rejects the corrupt files that libxml2 rejects") {
    constexpr std::string_view corrupting_bytes = "<>/\"'&;=!-?[] \nx#\x01\xFF";
    std::mt19937 random{1};
    int rejected_count = 0;
    for (unsigned round = 0; round < 3000; ++round) {
        auto text = XesGenerator{round % 30}.generate_log(2);
        const auto root = text.find("log xmlns");
        const auto at = root + random() % (text.size() - root);
        const auto removed = random() % 2;
        text.replace(at, removed,
                     corrupting_bytes.substr(random() % corrupting_bytes.size(),
                                             removed == 0 ? 1 : round % 2));

        const MemoryFile file{text};
        const auto parsed = parse_xes(file.get_path(), text.size());
        CAPTURE(round, at, text, parsed.problem);
        if (read_with_libxml2(text)) {
            REQUIRE_THAT(parsed.problem, !contains_substring("malformed"));
        } else {
            REQUIRE_FALSE(parsed.problem.empty());
            ++rejected_count;
        }
        REQUIRE(parse_xes(file.get_path(), 50 + round % 400).problem == parsed.problem);
    }
    CHECK(rejected_count > 1000);
}

TEST_CASE("an XES file truncated at any offset is rejected") {
    const auto text = XesGenerator{4}.generate_log(3);
    const auto root = text.find("xmlns");
    for (std::size_t size = 0; size < text.rfind("log>") + 4; ++size) {
        const auto problem = parse_xes(MemoryFile{text.substr(0, size)}.get_path(), 300).problem;
        CAPTURE(size);
        REQUIRE_FALSE(problem.empty());
        if (size > text.find('>', root)) REQUIRE_THAT(problem, contains_substring("truncated"));
    }
}

}  // namespace
}  // namespace knockon::test
