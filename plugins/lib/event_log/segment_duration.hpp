#pragma once

namespace knockon::event_log {

/// A segment's `end - start` in seconds. The segmenter writes it only if it is requested by name,
/// and flags it as an attribute, so that it costs other pipelines nothing.
inline constexpr const char* duration_column = "duration";

}  // namespace knockon::event_log
