// The SQLite exchange format of OCEL 2.0.
#include <fmt/format.h>
#include <sqlite3.h>

#include <filesystem>
#include <unordered_map>

#include "io/shared_library.hpp"
#include "ocel/ocel.hpp"
#include "parsing/rows/text.hpp"

namespace knockon::log_readers::ocel {
namespace {

struct Sqlite final : io::SharedLibrary {
    KNOCKON_IMPORT(sqlite3_, close);
    KNOCKON_IMPORT(sqlite3_, column_count);
    KNOCKON_IMPORT(sqlite3_, column_name);
    KNOCKON_IMPORT(sqlite3_, column_text);
    KNOCKON_IMPORT(sqlite3_, db_config);
    KNOCKON_IMPORT(sqlite3_, deserialize);
    KNOCKON_IMPORT(sqlite3_, errmsg);
    KNOCKON_IMPORT(sqlite3_, finalize);
    KNOCKON_IMPORT(sqlite3_, limit);
    KNOCKON_IMPORT(sqlite3_, open_v2);
    KNOCKON_IMPORT(sqlite3_, prepare_v2);
    KNOCKON_IMPORT(sqlite3_, step);
};

struct TableRow {
    std::vector<std::string> columns;
    std::vector<std::string_view> values;

    /// Returns an empty value for NULL and for an absent column.
    std::string_view get_value(std::string_view column) const {
        const auto found = std::ranges::find(columns, column);
        return found == columns.end() ? std::string_view{} : values[found - columns.begin()];
    }
};

class Database final {
public:
    Database(io::Input& input, MemoryMeter& meter) : name_{input.get_name()}, meter_{meter} {
        const bool has_path = input.get_plain_descriptor() && name_ != "standard input";
        const std::string path = has_path ? std::filesystem::absolute(name_).string() : ":memory:";
        sqlite3* connection = nullptr;
        const int status =
            sqlite_.open_v2(path.c_str(), &connection, SQLITE_OPEN_READONLY, nullptr);
        connection_.reset(connection);
        if (status != SQLITE_OK) fail();
        // The file must not define the work that a query does.
        sqlite_.db_config(connection, SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr);
        sqlite_.db_config(connection, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, nullptr);
        sqlite_.limit(connection, SQLITE_LIMIT_LENGTH, 4 << 20);
        if (!has_path) load_image(input);
    }

    /// Calls `visit(row)` in storage order. Throws unless `table` has the `required_columns`.
    void scan_table(std::string_view table,
                    std::initializer_list<std::string_view> required_columns,
                    const std::function<void(const TableRow&)>& visit) {
        std::string query = "SELECT * FROM \"";
        for (const char c : table) query.append(c == '"' ? 2 : 1, c);
        query += "\" NOT INDEXED";
        sqlite3_stmt* statement = nullptr;
        sqlite_.prepare_v2(connection_.get(), query.c_str(), -1, &statement, nullptr);
        if (statement == nullptr) fail();
        const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> owner{statement,
                                                                          sqlite_.finalize};
        TableRow row;
        const int column_count = sqlite_.column_count(statement);
        row.columns.reserve(column_count);
        for (int column = 0; column < column_count; ++column) {
            row.columns.emplace_back(sqlite_.column_name(statement, column));
        }
        for (const std::string_view column : required_columns) {
            if (std::ranges::contains(row.columns, column)) continue;
            fail(fmt::format("the table {} has no column {}", parsing::quote_value(table), column));
        }
        row.values.resize(column_count);
        int status = SQLITE_OK;
        while ((status = sqlite_.step(statement)) == SQLITE_ROW) {
            for (int column = 0; column < column_count; ++column) {
                const auto* text = sqlite_.column_text(statement, column);
                row.values[column] = text != nullptr ? reinterpret_cast<const char*>(text) : "";
                if (text != nullptr) {
                    meter_.add_bytes(sizeof(AttributeValue) + row.values[column].size());
                }
            }
            visit(row);
        }
        if (status != SQLITE_DONE) fail();
    }

    [[noreturn]] void fail(std::string_view cause = {}) const {
        throw std::runtime_error{
            fmt::format("{} is an SQLite database, but not a valid OCEL 2.0 log: {}", name_,
                        cause.empty() ? sqlite_.errmsg(connection_.get()) : cause)};
    }

private:
    void load_image(io::Input& input) {
        image_ = meter_.read_bytes(input);
        // These header bytes select the write-ahead log, which an image in memory cannot have.
        if (image_.size() > 19) image_[18] = image_[19] = 1;
        const auto size = static_cast<sqlite3_int64>(image_.size());
        if (sqlite_.deserialize(connection_.get(), "main",
                                reinterpret_cast<unsigned char*>(image_.data()), size, size,
                                SQLITE_DESERIALIZE_READONLY) != SQLITE_OK) {
            fail();
        }
    }

    const Sqlite sqlite_{{"libsqlite3.so.0", "libsqlite3-0"}};
    std::string name_;
    MemoryMeter& meter_;
    std::string image_;
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_{nullptr, sqlite_.close};
};

/// A row that records a change has only the attribute in its column `ocel_changed_field`.
void append_attributes(const TableRow& row, std::vector<AttributeValue>& attributes) {
    const std::string_view changed_field = row.get_value("ocel_changed_field");
    for (std::size_t column = 0; column < row.columns.size(); ++column) {
        const std::string& name = row.columns[column];
        const bool is_reserved = name.starts_with("ocel_") || name.starts_with("ocel:");
        if (is_reserved || row.values[column].empty()) continue;
        if (!changed_field.empty() && changed_field != name) continue;
        attributes.push_back(
            {name, std::string{row.values[column]}, std::string{row.get_value("ocel_time")}});
    }
}

template <class Item>
class ItemIndex final {
public:
    /// Reads the tables `kind`, `kind`_map_type and `kind`_TYPE into `items`.
    ItemIndex(Database& database, const std::string& kind, std::vector<Item>& items)
        : database_{database}, kind_{kind} {
        database.scan_table(kind, {"ocel_id", "ocel_type"}, [&](const TableRow& row) {
            items.push_back(
                {std::string{row.get_value("ocel_id")}, std::string{row.get_value("ocel_type")}});
        });
        for (Item& item : items) {
            if (items_by_id_.emplace(item.id, &item).second) continue;
            database.fail(
                fmt::format("the {} {} is repeated", kind, parsing::quote_value(item.id)));
        }
        database.scan_table(kind + "_map_type", {"ocel_type_map"}, [&](const TableRow& type) {
            database.scan_table(fmt::format("{}_{}", kind, type.get_value("ocel_type_map")),
                                {"ocel_id"}, [&](const TableRow& row) { add_row(row); });
        });
    }

    Item& get_item(std::string_view id) const {
        const auto found = items_by_id_.find(id);
        if (found != items_by_id_.end()) return *found->second;
        database_.fail(
            fmt::format("the table {} lacks the id {}", kind_, parsing::quote_value(id)));
    }

private:
    void add_row(const TableRow& row) {
        Item& item = get_item(row.get_value("ocel_id"));
        if constexpr (std::same_as<Item, Event>) item.time = row.get_value("ocel_time");
        append_attributes(row, item.attributes);
    }

    Database& database_;
    std::string kind_;
    std::unordered_map<std::string_view, Item*> items_by_id_;
};

}  // namespace

ObjectLog read_database(io::Input& input, std::size_t memory_budget) {
    MemoryMeter meter{input, memory_budget};
    Database database{input, meter};
    ObjectLog log;
    const ItemIndex events{database, "event", log.events};
    const ItemIndex objects{database, "object", log.objects};
    database.scan_table("event_object", {"ocel_event_id", "ocel_object_id"},
                        [&](const TableRow& row) {
                            Event& event = events.get_item(row.get_value("ocel_event_id"));
                            event.object_ids.emplace_back(row.get_value("ocel_object_id"));
                        });
    return log;
}

}  // namespace knockon::log_readers::ocel
