// Maps a file's columns to roles: case, activity, time and so on.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace knockon::parsing {

/// The roles from `sorting` on are auxiliary, and their columns are also attributes. `date` and
/// `start_date` complete a `time` and a `start` that contain only the time of day.
/// `case_2` to `case_4` are the further parts of a composite case id.
enum class Role {
    case_id,
    activity,
    time,
    start,
    resource,
    lifecycle,
    sorting,
    date,
    start_date,
    case_2,
    case_3,
    case_4
};

inline constexpr std::array all_roles{
    Role::case_id, Role::activity, Role::time,       Role::start,  Role::resource, Role::lifecycle,
    Role::sorting, Role::date,     Role::start_date, Role::case_2, Role::case_3,   Role::case_4};
inline constexpr std::array case_roles{Role::case_id, Role::case_2, Role::case_3, Role::case_4};

/// How Disco marks the column of a case attribute.
inline constexpr std::string_view disco_case_prefix = "(case) ";

template <class Value>
struct ByRole {
    std::array<Value, all_roles.size()> values{};

    Value& operator[](Role role) { return values[std::to_underlying(role)]; }
    const Value& operator[](Role role) const { return values[std::to_underlying(role)]; }
};

using ColumnSelection = ByRole<std::optional<std::size_t>>;

/// The reader option that names the role's column.
const char* get_option_name(Role role);

/// The priority of `column` among the default names of `role`; 0 is the highest.
std::optional<std::size_t> find_default_name(Role role, std::string_view column);

/// Removes spaces, underscores and hyphens, and converts to lower case.
std::string normalize_name(std::string_view name);

/// Whether two names differ only in letter case, spaces, underscores and hyphens.
bool are_names_equivalent(std::string_view a, std::string_view b);

/// Selects the columns in `configured_names`, and for each other role its best default name.
ColumnSelection select_columns(std::span<const std::string> columns,
                               const ByRole<std::string>& configured_names);

/// The unassigned column whose name is that of `time_column` with "time" replaced by "date".
std::optional<std::size_t> find_date_column(std::size_t time_column,
                                            const ColumnSelection& selection,
                                            std::span<const std::string> columns);

struct ValidationError {
    Role role;
    std::string message;
};

/// Returns an error if `selection` is unusable. Its message lists `columns` and the flags to set.
std::optional<ValidationError> validate_selection(const ColumnSelection& selection,
                                                  std::span<const std::string> columns,
                                                  const ByRole<std::string>& configured_names,
                                                  bool needs_times, bool needs_activity);

}  // namespace knockon::parsing
