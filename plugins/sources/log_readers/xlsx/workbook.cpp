#include "xlsx/workbook.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <map>

#include "storage/memory_limit.hpp"
#include "xlsx/sheet_converter.hpp"
#include "xlsx/xml_parser.hpp"

namespace knockon::log_readers::xlsx {
namespace {

/// Part names are case-insensitive.
const io::ArchiveReader::Entry* find_part(const io::ArchiveReader& archive, std::string_view part) {
    const auto found = std::ranges::find_if(archive.get_entries(), [&](const auto& entry) {
        return entry.name.size() == part.size() &&
               ::strncasecmp(entry.name.data(), part.data(), part.size()) == 0;
    });
    return found == archive.get_entries().end() ? nullptr : &*found;
}

void check_list_size(std::size_t size) {
    if (size < io::max_archive_entries) return;
    throw std::invalid_argument{"over 10,000 sheets, relationships or number formats, the limit"};
}

}  // namespace

bool is_office_document(const io::ArchiveReader& archive) {
    return find_part(archive, "[Content_Types].xml") != nullptr ||
           (find_part(archive, "mimetype") != nullptr &&
            find_part(archive, "content.xml") != nullptr);
}

Workbook::Workbook(io::ArchiveReader& archive, const parsing::ReaderOptions& options,
                   std::size_t memory_budget)
    : archive_{archive}, delimiter_{options.parse_delimiter().value_or(',')} {
    tables_.dates.keeps_serials = options.timestamp_format == "excel";
    const std::vector<Relationship> roots = read_relationships("");
    const auto root = std::ranges::find(roots, "officeDocument", &Relationship::type);
    if (root != roots.end() && root->part.ends_with(".xml")) {
        const std::vector<Relationship> relationships = read_relationships(root->part);
        read_sheet_list(root->part, relationships);
        const auto styles = std::ranges::find(relationships, "styles", &Relationship::type);
        if (styles != relationships.end()) read_styles(styles->part);
        const auto strings = std::ranges::find(relationships, "sharedStrings", &Relationship::type);
        if (strings != relationships.end()) read_shared_strings(strings->part, memory_budget);
    }
    if (!sheet_names_.empty()) return;
    throw std::runtime_error{archive.get_input().get_name() +
                             " is an office document, but not an .xlsx workbook with a worksheet; "
                             "save it as .xlsx or CSV"};
}

std::unique_ptr<io::Input> Workbook::open_sheet(std::size_t index) {
    const io::Input& file = archive_.get_input();
    return io::make_generated_input(
        convert_to_csv(open_part(sheet_parts_[index]), tables_, delimiter_),
        fmt::format("{}[{}]", file.get_name(), sheet_names_[index]), file);
}

std::unique_ptr<io::Input> Workbook::open_part(std::string_view part) {
    if (const auto* entry = find_part(archive_, part)) return archive_.open_entry(*entry);
    throw std::runtime_error{
        fmt::format("{}: the workbook lacks its part {}; save it again, or as CSV",
                    archive_.get_input().get_name(), part)};
}

/// The empty `part` is the package itself.
std::vector<Workbook::Relationship> Workbook::read_relationships(const std::string& part) {
    const std::filesystem::path path = "/" + part;
    const auto resolve_part = [&](std::string_view target) {
        return (path.parent_path() / target).lexically_normal().relative_path().string();
    };
    std::vector<Relationship> relationships;
    const auto add_relationship = [&](std::string_view name, XmlAttributes attributes) {
        if (name != "Relationship") return;
        check_list_size(relationships.size());
        const std::string_view type = attributes.get_value("Type");
        relationships.push_back({std::string{attributes.get_value("Id")},
                                 std::string{type.substr(type.rfind('/') + 1)},
                                 resolve_part(attributes.get_value("Target"))});
    };
    const std::string list_part = resolve_part("_rels/" + path.filename().string() + ".rels");
    if (find_part(archive_, list_part) != nullptr) {
        parse_xml(*open_part(list_part), {add_relationship});
    }
    return relationships;
}

void Workbook::read_sheet_list(const std::string& part,
                               std::span<const Relationship> relationships) {
    std::size_t sheet_count = 0;
    const auto start_element = [&](std::string_view name, XmlAttributes attributes) {
        if (name == "workbookPr") {
            // Excel repeats the element in an extension, without this attribute.
            const std::string_view value = attributes.get_value("date1904");
            tables_.dates.starts_in_1904 |= value == "1" || value == "true";
        }
        if (name != "sheet") return;
        check_list_size(sheet_count++);
        const auto sheet =
            std::ranges::find(relationships, attributes.get_value("id"), &Relationship::id);
        if (sheet == relationships.end() || sheet->type != "worksheet") return;
        const std::string_view state = attributes.get_value("state");
        if (state.empty() || state == "visible") visible_sheets_.push_back(sheet_names_.size());
        sheet_names_.emplace_back(attributes.get_value("name"));
        sheet_parts_.push_back(sheet->part);
    };
    parse_xml(*open_part(part), {start_element});
}

void Workbook::read_styles(const std::string& part) {
    std::map<std::size_t, NumberKind> custom_kinds;
    std::string section;  // Other sections have elements with the same names.
    const auto start_element = [&](std::string_view name, XmlAttributes attributes) {
        if (name == "numFmts" || name == "cellXfs") section = name;
        const std::string_view id_text = attributes.get_value("numFmtId");
        if (name == "numFmt" && section == "numFmts") {
            check_list_size(custom_kinds.size());
            custom_kinds[parse_index(id_text)] =
                classify_format_code(attributes.get_value("formatCode"));
        } else if (name == "xf" && section == "cellXfs") {
            const std::size_t id = id_text.empty() ? 0 : parse_index(id_text);
            const auto custom = custom_kinds.find(id);
            tables_.kinds_by_style.push_back(
                custom != custom_kinds.end() ? custom->second : classify_builtin_format(id));
        }
    };
    const auto end_element = [&](std::string_view name) {
        if (name == section) section.clear();
    };
    parse_xml(*open_part(part), {start_element, end_element});
}

void Workbook::read_shared_strings(const std::string& part, std::size_t memory_budget) {
    CellText item;
    const auto end_element = [&](std::string_view name) {
        item.end_element(name);
        if (name != "si") return;
        decode_escapes(item.get_text());
        tables_.strings += item.get_text();
        tables_.string_offsets.push_back(tables_.strings.size());
        item.get_text().clear();
        const std::size_t bytes =
            tables_.strings.size() + tables_.string_offsets.size() * sizeof(std::size_t);
        // A growing buffer briefly needs twice its size.
        if (!storage::exceeds_memory_budget(2 * bytes, memory_budget)) return;
        throw std::runtime_error{archive_.get_input().get_name() +
                                 ": the workbook's strings exceed the memory limit; raise "
                                 "--memory-limit, or save it as CSV"};
    };
    parse_xml(*open_part(part),
              {[&](std::string_view name, XmlAttributes) { item.start_element(name); }, end_element,
               [&](std::string_view text) { item.add_text(text); }});
}

}  // namespace knockon::log_readers::xlsx
