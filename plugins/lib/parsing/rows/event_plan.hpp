// Maps each CSV column or JSONL key to a role, an attribute, or both.
#pragma once

#include <knockon/context.hpp>
#include <map>
#include <mutex>
#include <set>

#include "parsing/reader_options.hpp"
#include "parsing/rows/column_sample.hpp"
#include "parsing/rows/column_selection.hpp"
#include "parsing/rows/event_record.hpp"

namespace knockon::parsing {

/// The column name that `options` configures for each role, or empty.
ByRole<std::string> get_configured_names(const ReaderOptions& options);

struct AttributeUse {
    std::uint32_t index = 0;
    /// Time, text, or `any` to infer the type from the values.
    Type type = Type::any;
};

struct ColumnUse {
    std::optional<Role> role;
    std::optional<AttributeUse> attribute;
};

/// Whether later rows may introduce columns that the sample does not have.
enum class MoreColumns { never, possible };

class EventPlan final {
public:
    /// Ignores unnamed columns. Throws OptionError if a required column is missing or ambiguous.
    EventPlan(std::vector<std::string> columns, MoreColumns more, const ReaderOptions& options,
              Wanted wanted, std::string_view file_name, const ColumnSample& sample = {});

    /// If true, the plan is unusable and must be made again from a larger sample.
    bool needs_larger_sample() const { return needs_larger_sample_; }

    const RecordLayout& get_layout() const { return layout_; }
    bool has_times() const { return !role_columns_[Role::time].empty() || !milestones_.empty(); }
    bool has_six_digit_clocks() const { return has_six_digit_clocks_; }

    /// Empty if none of the constructor's `columns` has `role`.
    const std::string& get_column_name(Role role) const { return role_columns_[role]; }

    /// One element for each of the constructor's `columns`.
    std::span<const ColumnUse> get_column_uses() const { return uses_; }

    /// The indices of the columns that each hold the times of one activity, if a row is a case.
    std::span<const std::size_t> get_milestones() const { return milestones_; }

    /// Adds `column` if it is new. Returns nullopt beyond `max_columns`. Thread-safe.
    std::optional<ColumnUse> get_or_add_column(std::string_view column);

    /// The output column names of the retained attributes, by attribute index.
    std::vector<std::string> get_attribute_names() const;

    /// All available column names, for `Context::offer_columns`.
    std::vector<std::string> get_offered_columns() const;

    /// `case "Case ID", activity "Activity", ...`
    std::string format_summary() const;

private:
    ColumnUse plan_column(const std::string& column, std::optional<Role> role);
    std::optional<Role> find_optional_role(std::string_view column) const;
    std::optional<Type> find_requested_type(std::string_view name, bool by_name_only) const;

    Wanted wanted_;
    RecordLayout layout_;
    ByRole<std::string> role_columns_;
    std::vector<ColumnUse> uses_;
    std::vector<std::size_t> milestones_;
    std::vector<std::string> milestone_names_;
    bool has_six_digit_clocks_ = false;
    bool needs_larger_sample_ = false;

    mutable std::mutex mutex_;
    std::map<std::string, ColumnUse, std::less<>> uses_by_name_;
    std::set<std::string> offered_;
    std::vector<std::string> attributes_;
};

}  // namespace knockon::parsing
