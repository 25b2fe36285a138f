// The JSON exchange format of OCEL 2.0.
#include <fmt/format.h>
#include <simdjson.h>

#include "ocel/ocel.hpp"
#include "parsing/rows/text.hpp"

namespace knockon::log_readers::ocel {
namespace {

using JsonValue = simdjson::ondemand::value;

class JsonReader final {
public:
    explicit JsonReader(MemoryMeter& meter) : meter_{meter} {}

    void read_log_member(std::string_view key, JsonValue value, ObjectLog& log) {
        if (key == "objects") {
            read_array(value, log.objects, [&](Object& object, std::string_view name, auto member) {
                if (name == "id") object.id = read_text(member);
                if (name == "type") object.type = read_text(member);
                if (name == "attributes") read_attributes(member, object.attributes);
            });
        } else if (key == "events") {
            read_array(value, log.events, [&](Event& event, std::string_view name, auto member) {
                if (name == "id") event.id = read_text(member);
                if (name == "type") event.type = read_text(member);
                if (name == "time") event.time = read_text(member);
                if (name == "attributes") read_attributes(member, event.attributes);
                if (name == "relationships") read_object_ids(member, event.object_ids);
            });
        }
    }

private:
    /// A number keeps its source text. null, and the NaN that Python writes, are empty.
    std::string read_text(JsonValue value) {
        std::string_view text = value.raw_json_token();
        if (text.starts_with('"')) {
            text = value.get_string().value();
        } else {
            if (text.starts_with('[') || text.starts_with('{')) {
                text = simdjson::to_json_string(value).value();
            }
            text = text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
            if (text == "null" || text == "NaN") text = {};
        }
        meter_.add_bytes(text.size());
        return std::string{text};
    }

    template <class Item>
    void read_array(JsonValue array, std::vector<Item>& items, auto read_member) {
        if (array.raw_json_token().starts_with("null")) return;
        for (auto element : array.get_array()) {
            meter_.add_bytes(2 * sizeof(Item));
            Item& item = items.emplace_back();
            for (auto member : element.get_object()) {
                const std::string_view name = member.unescaped_key().value();
                read_member(item, name, member.value().value());
            }
        }
    }

    void read_attributes(JsonValue array, std::vector<AttributeValue>& attributes) {
        read_array(array, attributes,
                   [&](AttributeValue& attribute, std::string_view name, JsonValue member) {
                       if (name == "name") attribute.name = read_text(member);
                       if (name == "value") attribute.value = read_text(member);
                       if (name == "time") attribute.time = read_text(member);
                   });
    }

    void read_object_ids(JsonValue array, std::vector<std::string>& ids) {
        read_array(array, ids, [&](std::string& id, std::string_view name, JsonValue member) {
            if (name == "objectId") id = read_text(member);
        });
    }

    MemoryMeter& meter_;
};

}  // namespace

ObjectLog read_json(io::Input& input, std::size_t memory_budget) {
    MemoryMeter meter{input, memory_budget};
    std::string text = meter.read_bytes(input);
    const std::size_t size = text.size();
    text.append(simdjson::SIMDJSON_PADDING, ' ');

    ObjectLog log;
    JsonReader reader{meter};
    simdjson::ondemand::parser parser;
    std::string section = "the document";
    try {
        simdjson::ondemand::document document = parser.iterate(text.data(), size, text.size());
        for (auto member : document.get_object()) {
            const std::string_view key = member.unescaped_key().value();
            if (key == "ocel:events" || key == "ocel:objects") {
                throw std::runtime_error{input.get_name() + " is OCEL 1.0; export it as OCEL 2.0"};
            }
            section = parsing::quote_value(key);
            reader.read_log_member(key, member.value().value(), log);
        }
        if (document.current_location().error() != simdjson::OUT_OF_BOUNDS) {
            throw simdjson::simdjson_error{simdjson::TRAILING_CONTENT};
        }
    } catch (const simdjson::simdjson_error& error) {
        throw std::runtime_error{fmt::format(
            "{}: {} is not valid OCEL 2.0 JSON, after {} objects and {} events: {}",
            input.get_name(), section, log.objects.size(), log.events.size(), error.what())};
    }
    return log;
}

}  // namespace knockon::log_readers::ocel
