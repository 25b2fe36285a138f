#include "xes/assembler.hpp"

#include <fmt/format.h>

#include "event_log/log_columns.hpp"
#include "parsing/reader_context.hpp"
#include "parsing/rows/text.hpp"
#include "xes/xml_scanner.hpp"

namespace knockon::log_readers::xes {
namespace {

std::optional<std::string> make_log_column_name(std::string_view key, bool nested) {
    return std::string{key}.append(nested ? event_log::xes::nested_suffix : "");
}

}  // namespace

Assembler::Assembler(const parsing::ReaderOptions& options, const Roles& roles, Context context)
    : options_{options},
      roles_{roles},
      context_{context},
      retains_all_columns_{context.wanted().all()},
      table_{context},
      cases_{table_.get_traces().column("case", Type::text)},
      trace_attributes_{table_.get_traces(),
                        std::bind_front(&Assembler::make_trace_column_name, this)},
      log_attributes_{table_.get_header(), make_log_column_name},
      trailing_log_attributes_{trailing_header_.table("header"), make_log_column_name} {}

void Assembler::add(ElementKind element_kind, const Item& item, std::span<const Value> values) {
    switch (element_kind) {
        case ElementKind::trace_event: return add_event(item, values);
        case ElementKind::trace_attribute: return add_trace_attribute(item, values);
        case ElementKind::trace_start: return start_trace();
        case ElementKind::trace_end: return end_trace(item);
        case ElementKind::top_level_event: return add_top_level_event(item, values);
        case ElementKind::log_attribute: return add_log_attribute(item, values);
        case ElementKind::ignored:
        case ElementKind::unknown: return;
        default: return header_.add(element_kind, values);
    }
}

void Assembler::add_log_attribute(const Item& item, std::span<const Value> values) {
    if (!retains_all_columns_) return;
    auto& attributes = in_header_ ? log_attributes_ : trailing_log_attributes_;
    if ((in_header_ ? table_.get_header() : trailing_header_.table("header")).size() == 0)
        attributes.add_row();
    for (const Value& value : values) attributes.add(value, item);
}

void Assembler::end_header() {
    if (!std::exchange(in_header_, false) || !retains_all_columns_ || !header_.has_markup()) return;
    if (table_.get_header().size() == 0) log_attributes_.add_row();
    header_.write_markup(table_.get_header(), 0);
}

void Assembler::start_trace() {
    end_header();
    ++trace_count_;
    trace_row_ = trace_attributes_.add_row();
    case_id_.clear();
}

void Assembler::add_trace_attribute(const Item& item, std::span<const Value> values) {
    for (const Value& value : values) {
        if (value.key == roles_.trace_case_key && value.type <= Tag::id && is_name(&value)) {
            if (!case_id_.empty() && case_id_ != value.text) {
                throw xml::SyntaxError{
                    item.position,
                    fmt::format("the trace {} has a second name, {}",
                                parsing::quote_value(case_id_), parsing::quote_value(value.text))};
            }
            case_id_ = value.text;
        }
        trace_attributes_.add(value, item);
    }
}

void Assembler::end_trace(const Item& item) {
    if (case_id_.empty() && !options_.get_case_name().empty() && table_.latest_trace_has_events()) {
        reject_item(item,
                    fmt::format("the trace that ends here has no attribute {} to name its case",
                                parsing::quote_value(roles_.trace_case_key)),
                    "traces skipped");
        table_.drop_trace();
    } else if (case_id_.empty()) {
        case_id_ = fmt::format("trace {}", trace_count_);
        context_.count("traces without a name, numbered by position");
    }
    // Tabular formats identify a case by its id, and would merge two traces of one name.
    while (!case_hashes_.insert(std::hash<std::string>{}(case_id_)).second) {
        case_id_ += fmt::format(" (trace {})", trace_count_);
        context_.count("traces with the name of an earlier one, numbered by position");
    }
    cases_.set(trace_row_, Text{case_id_});
    if (top_level_case_rows_.empty()) {
        if (table_.is_full()) table_.emit();
    } else if (top_level_case_rows_.contains(case_id_)) {
        throw xml::SyntaxError{
            item.position,
            fmt::format("the case {} has events outside its trace; move them into it",
                        parsing::quote_value(case_id_))};
    }
}

void Assembler::add_event(const Item& item, std::span<const Value> values) {
    if (accept_event(item, values, case_id_)) events_->add(item, values, trace_row_);
}

void Assembler::add_top_level_event(const Item& item, std::span<const Value> values) {
    end_header();
    const std::string case_id{find_value_text(values, roles_.event_case_key)};
    if (case_id.empty()) {
        return reject_item(
            item,
            fmt::format("an event outside any trace has no {}; specify its case attribute with {}",
                        parsing::quote_value(roles_.event_case_key), context_.flag("case", "KEY")),
            "events skipped");
    }
    if (case_hashes_.contains(std::hash<std::string>{}(case_id))) {
        return reject_item(item,
                           fmt::format("an event of case {} is outside that case's trace",
                                       parsing::quote_value(case_id)),
                           "events skipped");
    }
    if (!accept_event(item, values, case_id)) return;
    const auto [entry, is_new] = top_level_case_rows_.try_emplace(case_id);
    if (is_new) {
        entry->second = trace_attributes_.add_row();
        cases_.set(entry->second, Text{case_id});
    }
    events_->add(item, values, entry->second);
}

bool Assembler::accept_event(const Item& item, std::span<const Value> values,
                             std::string_view case_id) {
    if (!events_) events_.emplace(roles_, table_, context_);
    const auto problem = events_->validate_event(values);
    if (!problem) return true;
    const auto case_text = case_id.empty() ? "" : " of case " + parsing::quote_value(case_id);
    reject_item(item, fmt::format("an event{} {}", case_text, *problem), "events skipped");
    return false;
}

void Assembler::reject_item(const Item& item, const std::string& problem,
                            std::string_view counter_name) const {
    if (options_.on_bad_row == parsing::OnBadRow::skip) return context_.count(counter_name);
    throw xml::SyntaxError{item.position, fmt::format("{}; to skip such elements, use {}", problem,
                                                      context_.flag("on_bad_row", "skip"))};
}

std::optional<std::string> Assembler::make_trace_column_name(std::string_view key,
                                                             bool nested) const {
    auto column = event_log::make_case_column_name(key);
    if (nested) return column.append(event_log::xes::nested_suffix);
    const bool is_case_id = key == event_log::xes::name_key && key == roles_.trace_case_key;
    const Wanted wanted = context_.wanted();
    return parsing::is_requested_by_name(wanted, column) || (wanted.all() && !is_case_id)
               ? std::optional{column}
               : std::nullopt;
}

void Assembler::finish(const std::string& file, const KeySet& sample) {
    end_header();
    check_configured_keys_exist(file);
    offer_columns(sample);
    table_.emit();
    if (trailing_header_.table("header").size() > 0) context_.emit(trailing_header_);

    std::vector<const AttributeColumns*> tables{&trace_attributes_, &log_attributes_,
                                                &trailing_log_attributes_};
    if (events_) tables.push_back(&events_->get_attributes());
    for (const AttributeColumns* table : tables) {
        context_.count("attributes left out as unreadable", table->get_unreadable_count());
        context_.count("attributes left out as repeats of a key", table->get_duplicate_count());
    }
}

void Assembler::check_configured_keys_exist(const std::string& file) const {
    const auto check = [&](Role role, const std::string& key, const char* option) {
        if (key.empty() || !events_ || events_->has_seen(role)) return;
        throw OptionError{
            option, fmt::format("{}: no event has the attribute {}; name another with {}", file,
                                parsing::quote_value(key), context_.flag(option, "KEY"))};
    };
    check(Role::start, options_.start_timestamp, "start_timestamp");
    check(Role::resource, options_.resource, "resource");
    check(Role::lifecycle, options_.lifecycle, "lifecycle");
}

void Assembler::offer_columns(const KeySet& sample) const {
    if (!events_) return;  // Without events, no column counts as missing.
    std::vector<std::string> names{"case", "activity"};
    for (const auto& [role, name] : {std::pair{Role::time, "time"},
                                     {Role::start, "start_time"},
                                     {Role::lifecycle, "lifecycle"},
                                     {Role::resource, "resource"}}) {
        if (events_->has_seen(role)) names.emplace_back(name);
    }
    for (const std::string& key : sample) names.push_back(event_log::make_event_column_name(key));
    events_->get_attributes().append_column_names(names);
    trace_attributes_.append_column_names(names);
    std::ranges::sort(names);
    names.erase(std::unique(names.begin(), names.end()), names.end());
    context_.offer_columns(names);
}

}  // namespace knockon::log_readers::xes
