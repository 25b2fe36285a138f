#pragma once

#include <algorithm>
#include <knockon/values.hpp>
#include <memory>
#include <vector>

namespace knockon {

/// Owns copies of strings, whose addresses are stable until `clear()`.
class TextArena final {
public:
    Text keep(std::string_view text) {
        if (text.size() > free_bytes_) allocate_block(text.size());
        char* const copy = next_;
        next_ = std::copy(text.begin(), text.end(), next_);
        free_bytes_ -= text.size();
        return std::string_view{copy, text.size()};
    }

    void clear() { *this = {}; }

    /// Allocated bytes.
    std::size_t capacity() const { return capacity_; }

private:
    void allocate_block(std::size_t min_size) {
        free_bytes_ = std::max(min_size, std::clamp<std::size_t>(capacity_, 1 << 10, 1 << 16));
        next_ = blocks_.emplace_back(new char[free_bytes_]).get();
        capacity_ += free_bytes_;
    }

    std::vector<std::unique_ptr<char[]>> blocks_;
    char* next_ = nullptr;
    std::size_t free_bytes_ = 0;
    std::size_t capacity_ = 0;
};

}  // namespace knockon
