#include "message_parts.hpp"

#include <fmt/core.h>

#include <stdexcept>

#include "io/json_writer.hpp"

namespace knockon::kafka {

std::vector<Message> split_message(const Message& row, std::size_t max_bytes) {
    const std::string key =
        row.key.empty() ? fmt::format("{:016x}", std::hash<std::string>{}(row.value)) : row.key;
    constexpr std::size_t max_member_bytes = 100;  // The names and numbers around `text`.
    constexpr std::size_t max_escape_bytes = 6;
    const std::size_t overhead =
        message_overhead + max_member_bytes + (1 + max_escape_bytes) * key.size();
    if (max_bytes < overhead + max_member_bytes) {
        throw std::runtime_error{
            fmt::format("a key of {} bytes exceeds message.max.bytes = {}", key.size(), max_bytes)};
    }
    // Escaping JSON text at most doubles its size.
    const std::size_t max_chunk_size = (max_bytes - overhead) / 2;
    std::vector<std::string_view> chunks;
    for (std::string_view rest = row.value; !rest.empty();) {
        std::size_t size = std::min(max_chunk_size, rest.size());
        while (size > 1 && size < rest.size() && (rest[size] & 0xC0) == 0x80) --size;
        chunks.push_back(rest.substr(0, size));
        rest.remove_prefix(size);
    }

    std::vector<Message> parts;
    for (const std::string_view chunk : chunks) {
        const std::size_t number = parts.size() + 1;
        io::TextBuffer value;
        io::JsonWriter json{value, io::JsonStyle::typed};
        json.write_value([&] {
            json.write_member("key", key);
            json.write_member("part", number);
            json.write_member("parts", chunks.size());
            json.write_member("text", chunk);
        });
        parts.push_back({fmt::format("{}/{}", key, number), std::string{value.get_view()}});
    }
    return parts;
}

}  // namespace knockon::kafka
