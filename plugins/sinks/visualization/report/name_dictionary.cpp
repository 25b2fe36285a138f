#include "report/name_dictionary.hpp"

namespace knockon::visualization {

std::uint32_t NameDictionary::intern_case(std::string_view id) {
    const auto [entry, inserted] = case_indices_.try_emplace(std::string{id}, cases_.size());
    if (inserted) cases_.push_back(entry->first);
    return entry->second;
}

void NameDictionary::write(JsonWriter& json) const {
    std::vector<Symbol> activities;
    std::unordered_map<Symbol, std::size_t> activity_indices;
    const auto intern_activity = [&](Symbol activity) {
        const auto [entry, inserted] = activity_indices.try_emplace(activity, activities.size());
        if (inserted) activities.push_back(activity);
        return entry->second;
    };
    json.write_array("segments", [&] {
        for (const auto& [segment, unused] : segments_) {
            const std::size_t from = intern_activity(segment.from);
            json.write_tuple(from, intern_activity(segment.to));
        }
    });
    json.write_member("activities", activities);
    json.write_member("cases", cases_);
}

}  // namespace knockon::visualization
