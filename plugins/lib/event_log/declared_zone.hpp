#pragma once

#include <knockon/context.hpp>
#include <knockon/types.hpp>

namespace knockon::event_log {

/// The column of a log's header with the reader's `timezone`, if that is not UTC. It is no
/// attribute.
inline constexpr const char* zone_column = "timezone";

/// Emits a batch of `types::log()` with only that column.
inline void declare_zone(Context context, std::string_view zone) {
    if (zone == "UTC") return;
    BatchBuilder out{types::log()};
    out.table("header").add_row().set(zone_column, zone);
    context.emit(out);
}

/// Takes a batch of `types::log()`.
inline std::optional<std::string> find_declared_zone(const Batch& batch) {
    const Table header = batch.table("header");
    for (const AnyColumn column : header.columns()) {
        if (column.name() != zone_column || column.is_attribute() || header.size() == 0) continue;
        if (const auto zone = column.as<Text>().get(0)) return std::string{zone->view()};
    }
    return std::nullopt;
}

}  // namespace knockon::event_log
