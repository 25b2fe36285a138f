// Parses CSV or JSON Lines rows into individual events, by the same rules as the file readers.
#pragma once

#include <functional>

#include "parsing/log_format.hpp"
#include "parsing/rows/repeated_hour.hpp"
#include "parsing/rows/row_format.hpp"
#include "parsing/stream/stream_event.hpp"

namespace knockon::parsing {

/// The source location of a block's first row, for error messages.
struct RowLocation {
    std::string name;
    std::size_t line = 1;
};

/// No result depends on how the rows are split among calls.
class StreamParser final {
public:
    /// `options` outlives the parser.
    StreamParser(const ReaderOptions& options, Context context)
        : options_{options}, context_{context} {}

    bool has_columns() const { return parser_ != nullptr; }
    const RowFormat& get_format() const { return format_; }

    /// Detects the columns from the complete lines in `start`, and returns the header size in
    /// bytes. If it throws, the previous columns remain.
    std::size_t detect_columns(LogFormat format, std::string_view start, RowLocation& location);

    std::size_t find_complete_rows_end(std::string_view text) const {
        return parser_->find_complete_rows_end(text);
    }

    /// `rows` is as for `RowParser::parse`. Advances `location` past them.
    void parse(std::string_view rows, RowLocation& location,
               const std::function<void(StreamEvent&)>& consume);

    /// After a restore: `time` is that of the latest event, which orders a repeated hour.
    void resume_after(Time time) { repeated_hours_.resume_after(time.time_since_epoch().count()); }

    void state(Archive& archive);

private:
    struct Attribute {
        Symbol name;
        ValueKinds kinds = 0;  ///< The kinds seen in the sample.
    };

    void apply_format(LogFormat format, std::string_view start, std::string_view name);
    const EventBlock& parse_and_validate(std::string_view rows, RowLocation& location);
    void decode_record(const EventRecord& record, StreamEvent& event);
    const Attribute& get_attribute(std::size_t index);

    const ReaderOptions& options_;
    Context context_;
    LogFormat log_format_ = LogFormat::automatic;
    std::string sample_;
    std::optional<bool> month_first_;
    bool warned_ = false;

    std::vector<KnockonNeed> needs_{{"time", KNOCKON_TIME, 1, nullptr}};
    RowFormat format_;
    std::unique_ptr<RowParser> parser_;
    std::vector<Attribute> attributes_;
    RepeatedHourResolver repeated_hours_;
    StreamEvent event_;
    Symbol start_transition_{"start"};
    Symbol start_time_name_{"start_time"};
    Symbol resource_name_{"resource"};
    Symbol bridged_name_{"bridged"};
};

}  // namespace knockon::parsing
