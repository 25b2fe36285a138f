#include "io/frames.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <array>
#include <utility>

namespace knockon::io {
namespace {

constexpr std::array<char, 8> stream_magic{'k', 'n', 'o', 'c', 'k', 'o', 'n', '\0'};
constexpr std::uint32_t stream_version = 1;

struct FrameHeader {
    std::array<char, 8> magic = stream_magic;
    std::uint32_t version = stream_version;
    FrameKind kind = FrameKind::end;
    std::uint64_t length = 0;
    std::uint64_t checksum = 0;
};
static_assert(sizeof(FrameHeader) == 32);

std::uint64_t compute_checksum(FrameKind kind, std::string_view body) {
    return XXH3_64bits_withSeed(body.data(), body.size(), std::to_underlying(kind));
}

}  // namespace

std::string format_type_label(const KnockonType& type) {
    return fmt::format("{} {}", type.name, type.version);
}

std::string encode_frame_header(FrameKind kind, std::string_view body) {
    const FrameHeader header{
        .kind = kind, .length = body.size(), .checksum = compute_checksum(kind, body)};
    return {reinterpret_cast<const char*>(&header), sizeof(header)};
}

bool read_frame(FileReader& input, Frame& frame) {
    const std::uint64_t offset = input.get_position();
    const auto throw_error = [&](std::string_view reason) {
        throw std::runtime_error{fmt::format("{} {}", input.get_name(), reason)};
    };
    const auto throw_corrupt = [&] {
        throw_error(fmt::format("is corrupt at or after byte {}", offset));
    };

    FrameHeader header;
    input.read(frame.body, sizeof(header));
    if (frame.body.empty()) return false;
    frame.body.copy(reinterpret_cast<char*>(&header), sizeof(header));
    if (header.magic != stream_magic && offset == 0) throw_error("was not written by stream_sink");
    if (header.magic != stream_magic) throw_corrupt();
    if (frame.body.size() < sizeof(header)) throw_error("is truncated");
    if (header.version != stream_version) {
        throw_error(fmt::format("has stream format {}, but this knockon reads {}", header.version,
                                stream_version));
    }
    input.read(frame.body, header.length);
    if (frame.body.size() < header.length) throw_error("is truncated");
    if (header.checksum != compute_checksum(header.kind, frame.body)) throw_corrupt();
    frame.kind = header.kind;
    return true;
}

}  // namespace knockon::io
