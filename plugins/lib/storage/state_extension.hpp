#pragma once

#include <knockon/archive.hpp>

namespace knockon::storage {

/// Marks the start of members that were appended to a stage's state. Returns false when restoring
/// a state that ends before them.
inline bool transfer_extension_marker(Archive& archive) {
    bool marker = true;
    try {
        archive(marker);
    } catch (const std::runtime_error&) {
        return false;
    }
    return true;
}

}  // namespace knockon::storage
