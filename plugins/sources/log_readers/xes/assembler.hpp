// Builds the batches of a log from the items of an XES file.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include "xes/event_columns.hpp"

namespace knockon::log_readers::xes {

/// Errors throw xml::SyntaxError.
class Assembler final {
public:
    /// `roles` must be resolved before the first event is added.
    Assembler(const parsing::ReaderOptions& options, const Roles& roles, Context context);

    void add(ElementKind element_kind, const Item& item, std::span<const Value> values);

    /// Emits the remaining rows and reports the counts of omitted attributes. `sample` has the keys
    /// of the first events.
    void finish(const std::string& file, const KeySet& sample);

    const Header& get_header() const { return header_; }

private:
    void add_log_attribute(const Item& item, std::span<const Value> values);
    void end_header();
    void start_trace();
    void add_trace_attribute(const Item& item, std::span<const Value> values);
    void end_trace(const Item& item);
    void add_event(const Item& item, std::span<const Value> values);
    void add_top_level_event(const Item& item, std::span<const Value> values);
    bool accept_event(const Item& item, std::span<const Value> values, std::string_view case_id);
    void reject_item(const Item& item, const std::string& problem,
                     std::string_view counter_name) const;
    std::optional<std::string> make_trace_column_name(std::string_view key, bool nested) const;
    void check_configured_keys_exist(const std::string& file) const;
    void offer_columns(const KeySet& sample) const;

    const parsing::ReaderOptions& options_;
    const Roles& roles_;
    Context context_;
    bool retains_all_columns_;
    Header header_;
    bool in_header_ = true;

    TraceTable table_;
    ColumnBuilder& cases_;
    AttributeColumns trace_attributes_;
    std::optional<EventColumns> events_;

    // Log attributes after the first trace arrive last, in a header row of their own.
    BatchBuilder trailing_header_{types::log()};
    AttributeColumns log_attributes_;
    AttributeColumns trailing_log_attributes_;

    std::int64_t trace_count_ = 0;
    std::size_t trace_row_ = 0;
    std::string case_id_;

    // Top-level events stay in `table_` until end of input, because any later one may be of the
    // same case.
    boost::unordered_flat_map<std::string, std::size_t> top_level_case_rows_;
    boost::unordered_flat_set<std::size_t> case_hashes_;
};

}  // namespace knockon::log_readers::xes
