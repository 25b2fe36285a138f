// The framing of a stream of batches. docs/outputs.md gives the layout.
#pragma once

#include <knockon/abi.h>
#include <cstdint>
#include <string>
#include <string_view>

#include "io/file_reader.hpp"

namespace knockon::io {

enum class FrameKind : std::uint32_t { begin = 1, batch, watermark, end };

struct Frame {
    FrameKind kind = FrameKind::end;
    std::string body;
};

/// The body of a `begin` frame, such as "outliers 1".
std::string format_type_label(const KnockonType& type);

/// The header that precedes `body` in the stream.
std::string encode_frame_header(FrameKind kind, std::string_view body);

/// Reads the next frame; returns false at the end of the input. Throws if the frame is invalid.
bool read_frame(FileReader& input, Frame& frame);

}  // namespace knockon::io
