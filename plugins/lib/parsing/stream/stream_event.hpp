// An event that owns its values, for buffering until the watermark passes it.
#pragma once

#include "storage/owned_row.hpp"

namespace knockon::parsing {

struct StreamEvent {
    Time time;
    std::string case_id;
    double sort_key = 0;  ///< Breaks time ties within a case, before `arrival_index`.
    std::uint64_t arrival_index = 0;
    Symbol activity;
    Symbol lifecycle;
    storage::OwnedRow extra_columns;

    void state(Archive& archive) {
        archive(time, case_id, sort_key, arrival_index, activity, lifecycle, extra_columns);
    }
};

}  // namespace knockon::parsing
