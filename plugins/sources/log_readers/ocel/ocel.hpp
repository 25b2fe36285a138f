// Reads an object-centric event log (OCEL 2.0) and flattens it by one object type.
#pragma once

#include <knockon/context.hpp>

#include "files/file_options.hpp"

namespace knockon::log_readers::ocel {

struct AttributeValue {
    std::string name;
    std::string value;
    std::string time;  ///< From when an object has the value; may be empty.
};

struct Object {
    std::string id;
    std::string type;
    std::vector<AttributeValue> attributes;
};

struct Event {
    std::string id;
    std::string type;
    std::string time;
    std::vector<AttributeValue> attributes;
    std::vector<std::string> object_ids;
};

struct ObjectLog {
    std::vector<Object> objects;
    std::vector<Event> events;
};

/// Accumulates the memory use of an ObjectLog, which cannot be spilled.
class MemoryMeter final {
public:
    MemoryMeter(const io::Input& input, std::size_t budget) : input_{input}, budget_{budget} {}

    /// Throws if the total exceeds the budget.
    void add_bytes(std::size_t bytes);

    /// Reads all of `input`, which is held in memory while it is parsed.
    std::string read_bytes(io::Input& input);

private:
    const io::Input& input_;
    std::size_t budget_;
    std::size_t total_bytes_ = 0;
};

/// Whether `input` starts as an SQLite database.
inline bool is_database(io::Input& input) {
    constexpr std::string_view magic{"SQLite format 3\0", 16};
    return input.peek(magic.size()) == magic;
}

ObjectLog read_database(io::Input& input, std::size_t memory_budget);
ObjectLog read_json(io::Input& input, std::size_t memory_budget);

/// Returns CSV with a row for each pair of an event and one of its objects of the selected type.
/// `source` is the file of `log`, and outlives the result.
std::unique_ptr<io::Input> flatten_log(ObjectLog log, const io::Input& source,
                                       const FileOptions& options, Context context);

}  // namespace knockon::log_readers::ocel
