// A spool for raw 64-bit words, for data that has no columnar form.
#pragma once

#include <cstdint>
#include <functional>
#include <knockon/context.hpp>
#include <memory>
#include <span>

namespace knockon::storage {

/// A sequence of blocks. It is an interface so that an algorithm can be tested without the host.
class WordSpool {
public:
    virtual ~WordSpool() = default;

    /// `block` must not be empty.
    virtual void append_block(std::span<const std::uint64_t> block) = 0;

    /// Returns an empty span if `index` is past the last block. Valid until the next call.
    virtual std::span<const std::uint64_t> read_block(std::size_t index) = 0;
};

using WordSpoolFactory = std::function<std::unique_ptr<WordSpool>()>;

/// A spool in the host's storage, which spills to disk above the run's memory limit.
std::unique_ptr<WordSpool> make_word_spool(Context context);

}  // namespace knockon::storage
