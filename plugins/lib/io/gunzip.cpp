#include <fmt/format.h>
#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "io/byte_stream.hpp"

namespace knockon::io {
namespace {

class GzipDecoder final : public ByteStream {
public:
    GzipDecoder(std::unique_ptr<ByteStream> source, std::string name)
        : source_{std::move(source)}, name_{std::move(name)} {
        isal_inflate_init(&state_);
        state_.crc_flag = ISAL_GZIP;
    }

    std::size_t read_some(std::span<char> buffer) override {
        const auto capacity = static_cast<std::uint32_t>(std::min(buffer.size(), max_read_size));
        while (capacity > 0) {
            if (state_.block_state == ISAL_BLOCK_FINISH && !start_next_member()) break;
            state_.next_out = reinterpret_cast<std::uint8_t*>(buffer.data());
            state_.avail_out = capacity;
            if (isal_inflate(&state_) != ISAL_DECOMP_OK) fail("is corrupt");
            if (state_.avail_out < capacity) return capacity - state_.avail_out;
            if (state_.block_state != ISAL_BLOCK_FINISH && !refill()) fail("is truncated");
        }
        return 0;
    }

private:
    static constexpr std::size_t max_read_size = 1U << 30U;

    bool refill() {
        if (state_.avail_in > 0) return true;
        state_.next_in = reinterpret_cast<std::uint8_t*>(compressed_.data());
        state_.avail_in = source_->read_some(compressed_);
        return state_.avail_in > 0;
    }

    /// Like gzip itself, accepts zeros after a member: block devices and tar pad with them.
    bool start_next_member() {
        while (refill() && *state_.next_in == 0) {
            ++state_.next_in;
            --state_.avail_in;
        }
        if (state_.avail_in == 0) return false;
        isal_inflate_reset(&state_);
        return true;
    }

    [[noreturn]] void fail(std::string_view problem) const {
        throw std::runtime_error{fmt::format(
            "{}: the gzip data {}; download or compress the file again", name_, problem)};
    }

    std::unique_ptr<ByteStream> source_;
    std::string name_;
    inflate_state state_{};
    std::array<char, 1U << 17U> compressed_{};
};

}  // namespace

std::unique_ptr<ByteStream> make_gzip_decoder(std::unique_ptr<ByteStream> source,
                                              std::string name) {
    return std::make_unique<GzipDecoder>(std::move(source), std::move(name));
}

}  // namespace knockon::io
