// Splits a row that exceeds the maximum message size.
#pragma once

#include <string>
#include <vector>

namespace knockon::kafka {

struct Message {
    std::string key;
    std::string value;
};

/// The bytes of `message.max.bytes` that are reserved for Kafka's record and batch headers.
inline constexpr std::size_t message_overhead = 256;

/// Returns messages of at most `max_bytes`, each with the key "KEY/PART" and a JSON object with
/// the members `key`, `part`, `parts` and `text`. The texts concatenate to `row.value`.
std::vector<Message> split_message(const Message& row, std::size_t max_bytes);

}  // namespace knockon::kafka
