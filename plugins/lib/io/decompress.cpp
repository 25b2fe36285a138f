#include <fmt/format.h>

#include <array>
#include <exception>

#include "io/byte_stream.hpp"
#include "io/libarchive.hpp"

namespace knockon::io {
namespace {

class Decompressor final : public ByteStream {
public:
    Decompressor(std::unique_ptr<ByteStream> source, std::string name, std::string_view format)
        : source_{std::move(source)}, name_{std::move(name)}, format_{format} {
        library_.read_support_filter_bzip2(reader_.get());
        library_.read_support_filter_xz(reader_.get());
        library_.read_support_filter_zstd(reader_.get());
        library_.read_support_format_raw(reader_.get());
        library_.read_support_format_empty(reader_.get());
        if (library_.read_open(reader_.get(), this, nullptr, read_source, nullptr) != ARCHIVE_OK) {
            fail(library_.get_error(reader_));
        }
        // Without a matching filter, libarchive would return the compressed bytes.
        if (library_.filter_count(reader_.get()) < 2) fail("invalid header");
        archive_entry* entry = nullptr;
        const int status = library_.read_next_header(reader_.get(), &entry);
        ended_ = status == ARCHIVE_EOF;
        if (!ended_ && status != ARCHIVE_OK) fail(library_.get_error(reader_));
    }

    std::size_t read_some(std::span<char> buffer) override {
        if (ended_ || buffer.empty()) return 0;
        const auto count = library_.read_data(reader_.get(), buffer.data(), buffer.size());
        if (count < 0 || source_error_) fail(library_.get_error(reader_));
        ended_ = count == 0;
        return count;
    }

private:
    static la_ssize_t read_source(archive*, void* data, const void** block) noexcept {
        auto& self = *static_cast<Decompressor*>(data);
        try {
            *block = self.compressed_.data();
            return static_cast<la_ssize_t>(self.source_->read_some(self.compressed_));
        } catch (...) {
            self.source_error_ = std::current_exception();
            return ARCHIVE_FATAL;
        }
    }

    [[noreturn]] void fail(std::string_view cause) const {
        if (source_error_) std::rethrow_exception(source_error_);
        throw std::runtime_error{fmt::format(
            "{}: the {} data is truncated or corrupt ({}); download or compress the file again",
            name_, format_, cause)};
    }

    const Libarchive& library_ = Libarchive::load();
    std::unique_ptr<ByteStream> source_;
    std::string name_;
    std::string format_;
    std::array<char, 1U << 17U> compressed_{};
    std::exception_ptr source_error_;
    Libarchive::Reader reader_ = library_.make_reader();
    bool ended_ = false;
};

}  // namespace

std::unique_ptr<ByteStream> make_decompressor(std::unique_ptr<ByteStream> source, std::string name,
                                              std::string_view format) {
    return std::make_unique<Decompressor>(std::move(source), std::move(name), format);
}

}  // namespace knockon::io
