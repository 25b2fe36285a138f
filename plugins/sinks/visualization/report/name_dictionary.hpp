// Dictionary encoding: the page data stores each segment and case id once, and refers to it by
// index.
#pragma once

#include <knockon/segments.hpp>
#include <unordered_map>

#include "report/json.hpp"

namespace knockon::visualization {

class NameDictionary final {
public:
    std::uint32_t intern_segment(Segment segment) { return segments_.index_of(segment); }
    std::uint32_t intern_case(std::string_view id);

    /// Writes the members "segments", "activities" and "cases". Call it after all interning.
    void write(JsonWriter& json) const;

private:
    PerSegment<bool> segments_;
    std::unordered_map<std::string, std::uint32_t> case_indices_;
    std::vector<std::string_view> cases_;
};

}  // namespace knockon::visualization
