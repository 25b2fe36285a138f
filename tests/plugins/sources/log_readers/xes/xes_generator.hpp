// Generates seeded XES files that vary every syntactic choice that XML allows.
#pragma once

#include <fmt/format.h>

#include <random>
#include <string>

namespace knockon::test {

class XesGenerator final {
public:
    explicit XesGenerator(unsigned seed) : random_{seed}, prefix_{seed % 3 == 0 ? "x:" : ""} {}

    /// Every trace has a name of its own, and every event an activity and a time.
    std::string generate_log(int traces) {
        std::string text = draw_one_of(
            {"", "<?xml version='1.0'?>", "<?xml version=\"1.0\" encoding=\"UTF-8\" ?>\r\n"});
        text += draw_one_of(
            {"", "<!-- <log> -->\n", "<!DOCTYPE log [<!ENTITY unused '<trace>]>'><!-- ' -->]>"});
        text += fmt::format("<{}log xmlns:x='http://www.xes-standard.org/'>", prefix_);
        text += format_element("global", "",
                               format_attribute("date", "time:timestamp", "1970-01-01T00:00:00Z"));
        text += generate_attributes(0);
        for (int number = 0; number < traces; ++number) text += generate_trace(number);
        return text + fmt::format("</{}log>", prefix_) +
               draw_one_of({"", "\n", "<!-- <event> -->"});
    }

private:
    unsigned draw_below(unsigned limit) { return random_() % limit; }

    std::string draw_one_of(std::initializer_list<const char*> choices) {
        return choices.begin()[draw_below(choices.size())];
    }

    std::string generate_filler() {
        if (draw_below(8) != 0) return draw_one_of({"", "\n\t", "\r\n  "});
        return draw_one_of({"<!-- </event></trace><trace><event> -->",
                            "<![CDATA[<trace><event/></trace>]]>", "<?tool <event> <trace >?>",
                            "<note by='me'><x:line/>a &lt; b</note>", "é"});
    }

    std::string generate_text() {
        std::string value = draw_one_of({"a", "Pay", "=1", "'-x", "007", "審批"});
        for (unsigned count = draw_below(3); count > 0; --count) {
            value += draw_one_of({" ", "&amp;", "&lt;event&gt;", "&#x1F4E6;", "&#10;", "\r\n", "\t",
                                  "&quot;", ",", "/>", "é", "0123456789abcdefg"});
        }
        return value;
    }

    std::string generate_time() {
        auto value = fmt::format("2021-0{}", 1 + draw_below(2));
        value += fmt::format("-1{}T09:30:00", draw_below(3));
        return value + draw_one_of({"Z", ".250+01:00", ".000001-05:00"});
    }

    std::string format_xml_attribute(std::string_view name, const std::string& value) {
        const char quote = value.find('\'') == std::string::npos && draw_below(6) == 0 ? '\'' : '"';
        const bool has_extra_spaces = draw_below(6) == 0;
        return fmt::format("{}{}{}{}{}{}", has_extra_spaces ? "\n " : " ", name,
                           has_extra_spaces ? " = " : "=", quote, value, quote);
    }

    std::string format_element(std::string_view name, const std::string& fields,
                               const std::string& content) {
        const auto start = fmt::format("{}<{}{}{}", generate_filler(), prefix_, name, fields);
        if (content.empty() && draw_below(8) != 0) return start + draw_one_of({"/>", " />"});
        return fmt::format("{}>{}</{}{}{}>", start, content, prefix_, name,
                           draw_one_of({"", "", " "}));
    }

    std::string format_attribute(std::string_view tag, const std::string& key,
                                 const std::string& value, const std::string& nested = "") {
        const auto key_field = format_xml_attribute("key", key);
        const auto value_field = format_xml_attribute("value", value);
        return format_element(
            tag, draw_below(8) == 0 ? value_field + key_field : key_field + value_field, nested);
    }

    std::string generate_attribute(const std::string& key, int depth) {
        const auto nested = depth < 2 && draw_below(4) == 0 ? generate_attributes(depth + 1) : "";
        switch (draw_below(10)) {
            case 0:
                return format_attribute("int", key, draw_one_of({"0", "-7", "9007199254740993"}),
                                        nested);
            case 1:
                return format_attribute("float", key, draw_one_of({"0.1", "-2.5", "1e+300"}),
                                        nested);
            case 2: return format_attribute("boolean", key, draw_one_of({"true", "false"}), nested);
            case 3: return format_attribute("date", key, generate_time(), nested);
            case 4:
                return format_attribute("id", key, "3926db30-f712-4394-aebc-75976070e91f", nested);
            case 5: {
                const auto members =
                    draw_below(2) == 0 ? nested : format_element("values", "", nested);
                return format_element("list", format_xml_attribute("key", key), members);
            }
            case 6: return format_element("container", format_xml_attribute("key", key), nested);
            default: return format_attribute("string", key, generate_text(), nested);
        }
    }

    std::string generate_attributes(int depth) {
        std::string all;
        for (const char* key : {"amount", "time", "a &amp; b", "größe"}) {
            if (draw_below(3) == 0) all += generate_attribute(key, depth);
        }
        return all;
    }

    std::string generate_event() {
        auto content = generate_attributes(0);
        const auto nested = draw_below(8) == 0 ? generate_attributes(1) : "";
        content += format_attribute("string", "concept:name", generate_text(), nested);
        if (draw_below(2) == 0)
            content += format_attribute("string", "org:resource", generate_text());
        if (draw_below(2) == 0)
            content += format_attribute("string", "lifecycle:transition",
                                        draw_one_of({"start", "COMPLETE"}));
        if (draw_below(4) == 0)
            content += format_attribute("date", "start_timestamp", generate_time());
        content += format_attribute("date", "time:timestamp", generate_time());
        return format_element("event", "", content);
    }

    std::string generate_trace(int number) {
        auto content = format_attribute("string", "concept:name",
                                        std::to_string(number) + ':' + generate_text());
        content += generate_attributes(0);
        for (unsigned count = draw_below(4); count > 0; --count) content += generate_event();
        return format_element("trace", "", content);
    }

    std::mt19937 random_;
    std::string prefix_;
};

}  // namespace knockon::test
