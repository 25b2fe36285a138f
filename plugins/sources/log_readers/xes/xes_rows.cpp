#include "xes/xes_rows.hpp"

#include <fmt/format.h>

#include <bit>

#include "io/json_writer.hpp"
#include "xes/fragment_stream.hpp"
#include "xes/structure_validator.hpp"
#include "xes/xml_scanner.hpp"

namespace knockon::log_readers::xes {
namespace {

class RowConverter final {
public:
    RowConverter(std::string case_key, Context context)
        : case_key_{std::move(case_key)}, context_{context} {}

    void add_item(ElementKind kind, const Item& item, std::span<const Value> values) {
        switch (kind) {
            case ElementKind::trace_attribute:
                for (const Value& value : values) {
                    const std::string key{value.key};
                    append_member(trace_members_, key == case_key_ ? key : "case:" + key, value);
                }
                break;
            case ElementKind::trace_event: add_event(values, case_key_); break;
            case ElementKind::top_level_event: add_event(values, {}); [[fallthrough]];
            case ElementKind::trace_end: end_trace(item); break;
            case ElementKind::unknown:
                context_.count("elements and texts left out as not XES");
                break;
            default: break;
        }
    }

    /// The lines of the traces that have ended.
    std::string& get_lines() { return lines_; }

private:
    /// Each member starts with a comma.
    static void append_member(io::TextBuffer& out, std::string_view key, const Value& value) {
        if (value.type > Tag::id || (!value.parsed && value.type == Tag::real)) return;
        out.append(',');
        io::JsonWriter writer{out, io::JsonStyle::typed};
        if (value.parsed && value.type == Tag::integer) {
            writer.write_member(key, value.number);
        } else if (value.parsed && value.type == Tag::real) {
            writer.write_member(key, std::bit_cast<double>(value.number));
        } else if (value.parsed && value.type == Tag::boolean) {
            writer.write_member(key, value.text == "true");
        } else {
            writer.write_member(key, value.text);
        }
    }

    void add_event(std::span<const Value> values, std::string_view excluded_key) {
        for (const Value& value : values) {
            if (value.key != excluded_key) append_member(event_members_, value.key, value);
        }
        event_ends_.push_back(event_members_.size());
    }

    /// A trace's attributes may follow its events.
    void end_trace(const Item& item) {
        if (event_ends_.empty()) context_.count("traces without events left out");
        if (event_members_.size() + event_ends_.size() * trace_members_.size() >
            context_.memory_budget() + max_item_bytes) {
            throw xml::SyntaxError{item.position,
                                   "one trace exceeds the memory limit; raise --memory-limit"};
        }
        std::size_t start = 0;
        for (const std::size_t end : event_ends_) {
            const std::size_t line_start = lines_.size();
            lines_ += trace_members_.get_view();
            lines_ += event_members_.get_view().substr(start, end - start);
            lines_.replace(line_start, 1, "{") += "}\n";
            start = end;
        }
        trace_members_.clear();
        event_members_.clear();
        event_ends_.clear();
    }

    std::string case_key_;
    Context context_;
    io::TextBuffer trace_members_;
    io::TextBuffer event_members_;
    std::vector<std::size_t> event_ends_;
    std::string lines_;
};

io::Chunks generate_event_lines(io::Input& input, const parsing::ReaderOptions& options,
                                Context context) {
    const auto fail = [&](std::int64_t line, std::string_view problem) {
        throw std::runtime_error{fmt::format("{}:{}: {}", input.get_name(), line, problem)};
    };
    KeyFilter keys;
    keys.add_all(false);
    FragmentStream fragments{options.encoding.empty() ? apply_declared_encoding(input) : input,
                             keys, ValueParser{{}, "", options.timezone}, default_block_size};
    StructureValidator structure;
    RowConverter converter{options.case_columns.empty() ? "" : options.case_columns.front(),
                           context};
    while (auto fragment = fragments.read_fragment()) {
        context.count("elements and texts left out as not XES", fragment->unknown_elements);
        try {
            for (const Item& item : fragment->items) {
                const auto values = fragment->get_values(item);
                converter.add_item(structure.classify_item(item, values), item, values);
            }
        } catch (const xml::SyntaxError& error) {
            fail(fragment->get_line_number(error.position), error.what());
        }
        fragments.recycle_fragment(std::move(fragment));
        co_yield converter.get_lines();
        converter.get_lines().clear();
    }
    if (const auto problem = structure.find_end_of_file_error(fragments.ends_inside_item())) {
        fail(fragments.get_last_line(), *problem);
    }
}

}  // namespace

io::Chunks convert_to_jsonl(io::Input& input, const parsing::ReaderOptions& options,
                            Context context) {
    return generate_event_lines(input, options, context);
}

}  // namespace knockon::log_readers::xes
