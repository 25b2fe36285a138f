// Writes the rows of a table as XES attributes.
#pragma once

#include <knockon/batch.hpp>
#include <string>
#include <vector>

#include "event_log/xes_format.hpp"
#include "xes_value_encoder.hpp"

namespace knockon::files {

/// The indentation and the column-to-key mapping of the log, trace or event level.
struct XesLevel {
    struct Role {
        std::string_view column;
        std::string_view key;
    };

    std::string_view indent;
    /// Empty at the log level, where the column names are the keys.
    std::span<const Role> roles;
};

/// Writes roles first, then the other keys sorted by name, because the column order varies.
class XesAttributes final {
public:
    XesAttributes(Table table, const XesLevel& level, XesValueEncoder& encoder);

    void write(io::TextBuffer& out, std::size_t row) const {
        for (const Group& group : groups_) (this->*group.write)(out, group, row);
    }

private:
    struct Field {
        AnyColumn column;
        event_log::xes::Tag tag;
        std::string start_tag;
        bool is_flag;  ///< Written only where it is true.

        bool is_unset_flag(std::size_t row) const { return is_flag && !column.as<bool>()[row]; }
    };

    struct Group;
    using Writer = void (XesAttributes::*)(io::TextBuffer&, const Group&, std::size_t) const;

    /// The columns that share a key. Only a role and the attribute that it displaced can both have
    /// a value in one row; the latter is written as original:KEY if it differs.
    struct Group {
        std::vector<Field> fields;
        Values<Text> nested;
        std::string container_start_tag;  ///< For nested attributes whose parent has no value.
        Writer write = nullptr;
    };

    void add_field(Group& group, AnyColumn column, std::string_view key) const;
    std::string format_start_tag(event_log::xes::Tag tag, std::string_view key) const;

    /// Selects the fast path `write_single_column` for a key with one column of scalar values.
    static Writer select_writer(const Group& group);
    template <class T>
    void write_single_column(io::TextBuffer& out, const Group& group, std::size_t row) const;
    void write_group(io::TextBuffer& out, const Group& group, std::size_t row) const;

    std::string_view indent_;
    XesValueEncoder& encoder_;
    std::vector<Group> groups_;
};

}  // namespace knockon::files
