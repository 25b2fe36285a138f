// Flattens an object-centric log: each object of one type is a case.
#include <fmt/format.h>

#include <map>
#include <ranges>
#include <unordered_map>
#include <unordered_set>

#include "files/csv_text.hpp"
#include "io/generated_input.hpp"
#include "ocel/ocel.hpp"
#include "parsing/rows/limits.hpp"
#include "parsing/rows/text.hpp"
#include "text/number_text.hpp"
#include "time/time_text.hpp"

namespace knockon::log_readers::ocel {
namespace {

std::string select_object_type(const ObjectLog& log, const std::string& file,
                               const std::string& configured, Context context) {
    std::map<std::string, std::int64_t> object_counts;
    for (const Object& object : log.objects) ++object_counts[object.type];
    if (object_counts.contains(configured)) return configured;
    if (object_counts.empty()) throw std::runtime_error{file + " is OCEL, but has no objects"};
    if (configured.empty() && object_counts.size() == 1) return object_counts.begin()->first;

    constexpr std::size_t max_listed_types = 100;
    std::vector<std::string> types;
    for (const auto& [type, count] : object_counts | std::views::take(max_listed_types)) {
        types.push_back(fmt::format("{} ({})", parsing::quote_value(type),
                                    text::format_count(count, "object")));
    }
    const std::string problem = configured.empty()
                                    ? "several object types"
                                    : "no object of type " + parsing::quote_value(configured);
    throw OptionError{
        "object_type",
        fmt::format("{} has {}; the types are {}; choose that of the cases with {}", file, problem,
                    fmt::join(types, ", "), context.flag("object_type", "NAME"))};
}

/// Retains the earliest value of each attribute. Returns the number of later values.
std::size_t retain_initial_values(std::vector<AttributeValue>& attributes) {
    std::erase_if(attributes, [](const AttributeValue& entry) { return entry.value.empty(); });
    std::ranges::stable_sort(attributes, {}, [](const AttributeValue& entry) {
        const auto parsed = time::parse_iso_time(entry.time);
        return std::pair{std::string_view{entry.name},
                         parsed ? parsed->clock : time::Instant::min()};
    });
    const auto later = std::ranges::unique(attributes, {}, &AttributeValue::name);
    const std::size_t count = later.size();
    attributes.erase(later.begin(), later.end());
    return count;
}

class Flattener final {
public:
    Flattener(ObjectLog& log, std::string case_type, char delimiter, Context context)
        : case_type_{std::move(case_type)}, delimiter_{delimiter}, context_{context} {
        for (const Event& event : log.events) {
            for (const AttributeValue& entry : event.attributes) {
                add_column(event_columns_, entry.name, entry.name, "event:");
            }
        }
        for (Object& object : log.objects) {
            const auto [first, is_new] = objects_.emplace(object.id, &object);
            if (!is_new && first->second->type != object.type) {
                throw std::invalid_argument{"objects of two types have the id " +
                                            parsing::quote_value(object.id)};
            }
            if (object.type != case_type_) {
                add_column(type_columns_, object.type, object.type, "object:");
                continue;
            }
            objects_without_events_.insert(object.id);
            changed_value_count_ += retain_initial_values(object.attributes);
            for (const AttributeValue& entry : object.attributes) {
                add_column(case_columns_, entry.name, "case:" + entry.name, "case:");
            }
        }
    }

    std::string_view format_header() { return format_fields(names_); }

    /// Prepares the rows of `event`, and returns its objects that are cases.
    std::vector<const Object*> start_event(Event& event) {
        fields_.assign(names_.size(), {});
        fields_[1] = event.type;
        fields_[2] = event.time;
        fields_[3] = event.id;
        for (const AttributeValue& entry : event.attributes) {
            fields_[event_columns_.at(entry.name)] = entry.value;
        }
        // Sorted, so that equal sets of objects give equal values.
        std::vector<std::string>& ids = event.object_ids;
        std::ranges::sort(ids);
        ids.erase(std::ranges::unique(ids).begin(), ids.end());
        std::vector<const Object*> cases;
        for (const std::string& id : ids) {
            const auto found = objects_.find(id);
            if (found == objects_.end()) {
                ++unknown_object_count_;
            } else if (found->second->type == case_type_) {
                cases.push_back(found->second);
            } else {
                std::string& list = fields_[type_columns_.at(found->second->type)];
                list.append(list.empty() ? "" : ",").append(id);
            }
        }
        unrelated_event_count_ += cases.empty() ? 1 : 0;
        return cases;
    }

    /// Valid until the next call.
    std::string_view format_row(const Object& object) {
        objects_without_events_.erase(object.id);
        fields_[0] = object.id;
        for (const auto& [name, column] : case_columns_) fields_[column].clear();
        for (const AttributeValue& entry : object.attributes) {
            fields_[case_columns_.at(entry.name)] = entry.value;
        }
        return format_fields(fields_);
    }

    void report_counters() const {
        context_.count("events left out for having no object of the type", unrelated_event_count_);
        context_.count("objects left out for having no event", std::ssize(objects_without_events_));
        context_.count("references to unknown objects left out", unknown_object_count_);
        context_.count("later values of object attributes left out",
                       static_cast<std::int64_t>(changed_value_count_));
    }

private:
    using ColumnIndices = std::unordered_map<std::string, std::size_t>;

    void add_column(ColumnIndices& indices, const std::string& key, std::string name,
                    std::string_view conflict_prefix) {
        if (!indices.try_emplace(key, names_.size()).second) return;
        if (names_.size() == parsing::max_columns) {
            throw std::invalid_argument{"it has over 4,000 attributes and types, the limit"};
        }
        if (std::ranges::contains(names_, name)) name.insert(0, conflict_prefix);
        names_.push_back(std::move(name));
    }

    std::string_view format_fields(std::span<const std::string> fields) {
        row_.clear();
        for (const std::string& field : fields) {
            append_csv_field(row_, field, delimiter_);
            row_ += delimiter_;
        }
        row_.back() = '\n';
        return row_;
    }

    std::string case_type_;
    char delimiter_;
    Context context_;
    std::unordered_map<std::string_view, const Object*> objects_;

    std::vector<std::string> names_{"case:concept:name", "concept:name", "time:timestamp",
                                    "ocel:eid"};
    ColumnIndices event_columns_;
    ColumnIndices type_columns_;
    ColumnIndices case_columns_;
    std::vector<std::string> fields_;
    std::string row_;

    std::unordered_set<std::string_view> objects_without_events_;
    std::int64_t unrelated_event_count_ = 0;
    std::int64_t unknown_object_count_ = 0;
    std::size_t changed_value_count_ = 0;
};

io::Chunks generate_rows(ObjectLog log, std::string case_type, char delimiter, Context context) {
    Flattener flattener{log, std::move(case_type), delimiter, context};
    co_yield flattener.format_header();
    for (Event& event : log.events) {
        const std::vector<const Object*> cases = flattener.start_event(event);
        for (const Object* object : cases) co_yield flattener.format_row(*object);
    }
    flattener.report_counters();
}

}  // namespace

std::unique_ptr<io::Input> flatten_log(ObjectLog log, const io::Input& source,
                                       const FileOptions& options, Context context) {
    const std::string& file = source.get_name();
    std::string case_type = select_object_type(log, file, options.object_type, context);
    context.note("each case is an object of type " + parsing::quote_value(case_type));
    const char delimiter = options.parse_delimiter().value_or(',');
    try {
        // The input reads the header at once.
        return io::make_generated_input(
            generate_rows(std::move(log), std::move(case_type), delimiter, context),
            file + " (flattened)", source);
    } catch (const std::invalid_argument& error) {
        throw std::runtime_error{fmt::format("cannot flatten {}: {}", file, error.what())};
    }
}

}  // namespace knockon::log_readers::ocel
