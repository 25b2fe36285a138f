#include <fmt/format.h>
#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <stdexcept>

#include "io/byte_stream.hpp"

namespace knockon::io {
namespace {

class Utf8Converter final : public ByteStream {
public:
    Utf8Converter(std::unique_ptr<ByteStream> source, std::string name, const std::string& encoding)
        : source_{std::move(source)},
          name_{std::move(name)},
          encoding_{encoding},
          converter_{::iconv_open("UTF-8", encoding.c_str())} {
        if (reinterpret_cast<std::intptr_t>(converter_) == -1) {
            throw std::runtime_error{fmt::format(
                "{}: unknown encoding \"{}\"; name one that `iconv --list` shows, such as "
                "--set log.encoding=windows-1252",
                name_, encoding)};
        }
    }

    ~Utf8Converter() override { ::iconv_close(converter_); }

    std::size_t read_some(std::span<char> buffer) override {
        while (ready_.empty() && !ended_) convert_block();
        const auto count = ready_.copy(buffer.data(), buffer.size());
        ready_.remove_prefix(count);
        return count;
    }

private:
    static constexpr std::size_t block_size = 1U << 16U;

    void convert_block() {
        const auto count = source_->read_some(std::span{raw_}.subspan(unconverted_size_));
        unconverted_size_ += count;
        ended_ = count == 0 && unconverted_size_ == 0;

        // At end of input, a call without input flushes a base character that iconv buffered for a
        // possible combining mark.
        char* from = raw_.data();
        char* to = text_.data();
        auto free_bytes = text_.size();
        const auto result =
            ::iconv(converter_, ended_ ? nullptr : &from, &unconverted_size_, &to, &free_bytes);
        const int error = result == static_cast<std::size_t>(-1) ? errno : 0;

        ready_ = {text_.data(), to};
        line_ += std::ranges::count(ready_, '\n');
        if (error == EILSEQ || (error == EINVAL && count == 0)) {
            throw std::runtime_error{
                fmt::format("{}:{}: the byte 0x{:02X} is not {}; specify the file's encoding with "
                            "--set log.encoding=NAME",
                            name_, line_, static_cast<unsigned char>(*from), encoding_)};
        }
        std::memmove(raw_.data(), from, unconverted_size_);
    }

    std::unique_ptr<ByteStream> source_;
    std::string name_;
    std::string encoding_;
    iconv_t converter_;
    std::array<char, block_size> raw_{};
    std::array<char, 4 * block_size> text_{};
    std::size_t unconverted_size_ = 0;
    std::string_view ready_;
    std::int64_t line_ = 1;
    bool ended_ = false;
};

}  // namespace

std::unique_ptr<ByteStream> make_utf8_converter(std::unique_ptr<ByteStream> source,
                                                std::string name, const std::string& encoding) {
    return std::make_unique<Utf8Converter>(std::move(source), std::move(name), encoding);
}

}  // namespace knockon::io
