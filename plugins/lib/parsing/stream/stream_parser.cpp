#include "parsing/stream/stream_parser.hpp"

#include <fmt/core.h>

#include "event_log/known_times.hpp"
#include "parsing/rows/attribute_columns.hpp"
#include "parsing/rows/row_validator.hpp"
#include "parsing/rows/text.hpp"

namespace knockon::parsing {
namespace {

bool is_number(std::string_view text) {
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc{} && end == text.data() + text.size();
}

/// Later values are unknown, so the type is one that fits both `text` and the sampled
/// `first_kinds`.
storage::OwnedRow::Value parse_owned_value(std::string_view text, ValueKinds first_kinds) {
    const bool has_numbers = select_column_type(first_kinds) == Type::number && is_number(text);
    const ValueKinds value_kind =
        classify_value(text, has_numbers ? DeclaredType::number : DeclaredType::none);
    const Type shared = select_column_type(value_kind | first_kinds);
    const bool first_are_text = first_kinds != 0 && select_column_type(first_kinds) == Type::text;
    storage::OwnedRow::Value result;
    read_value(shared != Type::text || first_are_text ? shared : select_column_type(value_kind),
               text, [&]<class T>(T value) {
                   result = std::conditional_t<std::is_same_v<T, Text>, std::string, T>{value};
               });
    return result;
}

}  // namespace

std::size_t StreamParser::detect_columns(LogFormat format, std::string_view start,
                                         RowLocation& location) {
    const bool is_first = !has_columns();
    apply_format(format, start, location.name);
    if (is_first) context_.note("columns: " + format_.plan->format_summary());
    if (format_.more_columns == MoreColumns::never)
        context_.offer_columns(format_.plan->get_offered_columns());
    context_.count("title rows skipped", static_cast<std::int64_t>(format_.title_rows));
    location.line += format_.header_lines;
    return format_.header_bytes;
}

void StreamParser::apply_format(LogFormat format, std::string_view start, std::string_view name) {
    for (std::size_t output = 0; !has_columns() && output < 2; ++output) {
        std::ranges::copy_if(context_.wanted(output).needs(), std::back_inserter(needs_),
                             [](const KnockonNeed& need) {
                                 return need.name == nullptr ||
                                        need.name != std::string_view{event_log::late_until_column};
                             });
    }
    const auto detect_format = format == LogFormat::csv ? detect_csv_format : detect_jsonl_format;
    RowFormat detected = detect_format({start, name, options_, Wanted{needs_},
                                        [](std::string_view text) { return Symbol{text}.id(); }});
    parser_ = detected.make_parser();
    format_ = std::move(detected);
    log_format_ = format;
    sample_ = start;

    const EventBlock& first = parser_->parse_sample(sample_.substr(format_.header_bytes));
    attributes_.clear();
    for (const ValueKinds kinds : first.counters.attribute_kinds)
        attributes_.push_back({{}, kinds});
}

void StreamParser::parse(std::string_view rows, RowLocation& location,
                         const std::function<void(StreamEvent&)>& consume) {
    const EventBlock& block = parse_and_validate(rows, location);
    repeated_hours_.resolve_block(block);
    auto id = block.cases.begin();
    for_each_record(block.records, [&](const EventRecord& record) {
        event_.case_id = id++->text;
        decode_record(record, event_);
        consume(event_);
    });
}

const EventBlock& StreamParser::parse_and_validate(std::string_view rows, RowLocation& location) {
    const EventBlock* block = &parser_->parse(rows, month_first_.value_or(false));
    RowValidator validator{location.name, location.line, options_.on_bad_row};
    validator.validate_block(*block, rows);
    if (parser_->get_column_order()) {
        validator.fail_at_next_line(
            "a header before this line changes the columns, which a stream cannot follow; start a "
            "new file with that header");
    }
    if (!month_first_) {
        validator.require_resolved_date_order();
        month_first_ = validator.is_month_first();
        if (!validator.has_resolved_dates(*block))
            block = &parser_->parse(rows, month_first_ == true);
    } else if (validator.is_month_first() && validator.is_month_first() != month_first_) {
        validator.fail_at_next_line(
            "the dates before this line disagree with the earlier ones on whether the day or the "
            "month comes first; specify the order with --timestamp-format");
    }
    if (block->first_bad_row && !std::exchange(warned_, true)) {
        const auto& [offset, reason] = *block->first_bad_row;
        context_.warn(fmt::format("{}:{}: {}; such rows are skipped and counted", location.name,
                                  location.line + count_lines(rows.substr(0, offset)), reason));
    }
    report_counters(block->counters, context_);
    location.line = validator.get_next_line();
    return *block;
}

void StreamParser::decode_record(const EventRecord& record, StreamEvent& event) {
    const RecordLayout& layout = format_.plan->get_layout();
    const auto symbols =
        layout.symbols != 0 ? record.read_word<EventSymbols>(layout.symbols) : EventSymbols{};
    const auto start = layout.start != 0 ? record.read_word<std::int64_t>(layout.start) : no_time;
    event.time = Time{Duration{record.time}};
    event.sort_key = layout.sorting != 0 ? record.read_word<double>(layout.sorting) : 0;
    event.activity = Symbol::from_id(record.activity);
    event.lifecycle = record.is_running ? start_transition_ : Symbol::from_id(symbols.lifecycle);
    event.extra_columns.clear();
    if (start != no_time) event.extra_columns.add(start_time_name_, 0, Time{Duration{start}});
    if (symbols.resource != 0) {
        event.extra_columns.add(resource_name_, KNOCKON_ATTRIBUTE,
                                Symbol::from_id(symbols.resource));
    }
    for_each_attribute(record, layout, [&](std::size_t index, std::string_view text) {
        const auto [name, kinds] = get_attribute(index);
        event.extra_columns.add(name, name == bridged_name_ ? 0 : KNOCKON_ATTRIBUTE,
                                parse_owned_value(text, kinds));
    });
}

const StreamParser::Attribute& StreamParser::get_attribute(std::size_t index) {
    if (index >= attributes_.size()) attributes_.resize(index + 1);
    if (!attributes_[index].name)
        attributes_[index].name = Symbol{format_.plan->get_attribute_names()[index]};
    return attributes_[index];
}

void StreamParser::state(Archive& archive) {
    archive(log_format_, sample_, month_first_);
    if (archive.restoring() && !sample_.empty())
        apply_format(log_format_, std::string{sample_}, options_.path);
}

}  // namespace knockon::parsing
