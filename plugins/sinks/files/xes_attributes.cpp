#include "xes_attributes.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "event_log/log_columns.hpp"

namespace knockon::files {
namespace {

namespace xes = event_log::xes;
using xes::Tag;

constexpr std::string_view empty_element_end = "\"/>\n";

Tag get_tag(AnyColumn column) {
    switch (column.type()) {
        case Type::integer: return Tag::integer;
        case Type::number: return Tag::real;
        case Type::time: return Tag::date;
        case Type::boolean: return Tag::boolean;
        case Type::text: return xes::get_column_tag(column.abi().flags);
        default: return Tag::string;
    }
}

void close_element(io::TextBuffer& out, std::string_view content, Tag tag) {
    out.append("\">");
    out.append(content);
    out.append("</");
    out.append(get_element_name(tag));
    out.append(">\n");
}

}  // namespace

XesAttributes::XesAttributes(Table table, const XesLevel& level, XesValueEncoder& encoder)
    : indent_{level.indent}, encoder_{encoder}, groups_(level.roles.size()) {
    std::map<std::string_view, Group> non_role_groups;
    for (std::size_t role = 0; role < level.roles.size(); ++role) {
        const auto& [column, key] = level.roles[role];
        if (const auto* found = table.find(column)) add_field(groups_[role], *found, key);
    }
    for (const AnyColumn column : table.columns()) {
        const Tag tag = get_tag(column);
        const bool is_role =
            std::ranges::contains(level.roles, column.name(), &XesLevel::Role::column);
        if (is_role || tag == Tag::declarations) continue;

        auto key = column.name();
        if (tag == Tag::nested && key.ends_with(xes::nested_suffix)) {
            key.remove_suffix(xes::nested_suffix.size());
        }
        if (!level.roles.empty()) key = event_log::get_attribute_name(key);
        const auto role = std::ranges::find(level.roles, key, &XesLevel::Role::key);
        const bool is_displaced = role != level.roles.end();
        Group& group = is_displaced ? groups_[role - level.roles.begin()] : non_role_groups[key];
        if (tag == Tag::nested) {
            group.nested = column.as<Text>();
            group.container_start_tag = format_start_tag(Tag::container, key);
        } else {
            add_field(group, column, std::string{is_displaced ? "original:" : ""}.append(key));
        }
    }
    for (auto& [key, group] : non_role_groups) groups_.push_back(std::move(group));
    std::erase_if(groups_,
                  [](const Group& group) { return group.fields.empty() && !group.nested; });
    for (Group& group : groups_) group.write = select_writer(group);
}

void XesAttributes::add_field(Group& group, AnyColumn column, std::string_view key) const {
    group.fields.push_back(
        {column, get_tag(column), format_start_tag(get_tag(column), key), key == xes::bridged_key});
}

/// The result ends inside the quotes of the tag's last XML attribute.
std::string XesAttributes::format_start_tag(Tag tag, std::string_view key) const {
    auto text = std::string{indent_}.append("<").append(get_element_name(tag)).append(" key=\"");
    xes::append_escaped(text, key);
    return tag < Tag::list ? text.append("\" value=\"") : text;
}

XesAttributes::Writer XesAttributes::select_writer(const Group& group) {
    if (group.nested || group.fields.size() > 1) return &XesAttributes::write_group;
    const Field& field = group.fields.front();
    if (field.tag >= Tag::list) return &XesAttributes::write_group;
    return with_type(field.column.type(),
                     []<class T>(T) { return &XesAttributes::write_single_column<T>; });
}

template <class T>
void XesAttributes::write_single_column(io::TextBuffer& out, const Group& group,
                                        std::size_t row) const {
    const Field& field = group.fields.front();
    const Values<T> values = field.column.as<T>();
    if (!values.has(row) || field.is_unset_flag(row)) return;
    out.append(field.start_tag);
    encoder_.add(out, values[row]);
    out.append(empty_element_end);
}

void XesAttributes::write_group(io::TextBuffer& out, const Group& group, std::size_t row) const {
    bool has_pending_nested = group.nested.has(row);
    std::optional<std::string> previous_value;
    for (const Field& field : group.fields) {
        if (field.is_unset_flag(row)) continue;
        field.column.visit(row, [&](auto value) {
            const std::size_t line_offset = out.size();
            out.append(field.start_tag);
            if (field.tag >= Tag::list) {
                return close_element(out, field.column.as<Text>()[row], field.tag);
            }
            encoder_.add(out, value);
            const std::string_view encoded =
                out.get_view().substr(line_offset + field.start_tag.size());
            if (encoded == previous_value) return out.truncate(line_offset);
            previous_value = encoded;
            if (!std::exchange(has_pending_nested, false)) return out.append(empty_element_end);
            close_element(out, group.nested[row], field.tag);
        });
    }
    if (!has_pending_nested) return;
    out.append(group.container_start_tag);
    close_element(out, group.nested[row], Tag::container);
}

}  // namespace knockon::files
