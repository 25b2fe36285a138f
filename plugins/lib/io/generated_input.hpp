// An input whose bytes a coroutine produces, as a converter between formats does.
#pragma once

#include <generator>

#include "io/byte_stream.hpp"
#include "io/input.hpp"

// GCC 16 reports this for each std::generator whose frame allocation it inlines.
#pragma GCC diagnostic ignored "-Wmismatched-new-delete"

namespace knockon::io {

/// Each chunk is valid until the coroutine resumes, and may be empty.
using Chunks = std::generator<std::string_view>;

class GeneratedStream final : public ByteStream {
public:
    explicit GeneratedStream(Chunks chunks) : chunks_{std::move(chunks)} {}

    std::size_t read_some(std::span<char> buffer) override {
        while (unread_.empty() && !ended_) {
            ended_ = true;  // Stays set if the coroutine throws.
            if (position_) {
                ++*position_;
            } else {
                position_.emplace(chunks_.begin());
            }
            ended_ = *position_ == chunks_.end();
            if (!ended_) unread_ = **position_;
        }
        const std::size_t count = unread_.copy(buffer.data(), buffer.size());
        unread_.remove_prefix(count);
        return count;
    }

private:
    Chunks chunks_;
    std::optional<std::ranges::iterator_t<Chunks>> position_;
    std::string_view unread_;
    bool ended_ = false;
};

/// `container` is the input from which `chunks` derive, and outlives the result.
inline std::unique_ptr<Input> make_generated_input(Chunks chunks, std::string name,
                                                   const Input& container) {
    return std::make_unique<Input>(std::make_unique<GeneratedStream>(std::move(chunks)),
                                   std::move(name), container);
}

}  // namespace knockon::io
