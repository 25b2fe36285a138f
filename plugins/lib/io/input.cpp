#include "io/input.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/predicate.hpp>
#include <stdexcept>

#include "io/file_reader.hpp"

namespace knockon::io {
namespace {

struct Signature {
    std::string_view start;
    std::string_view description;
};

constexpr std::array binary_signatures{
    Signature{"PK\x03\x04", "a zip archive or a workbook; extract it, or read it with log_reader"},
    Signature{"SQLite format 3", "an SQLite database; read it with log_reader"},
    Signature{"\xD0\xCF\x11\xE0",
              "an Excel 97 workbook or an encrypted one; save it as .xlsx without a password"},
    Signature{"7z\xBC\xAF", "a 7z archive; extract it"},
    Signature{"Rar!\x1A", "a RAR archive; extract it"},
};

constexpr std::array compression_signatures{
    Signature{"\xFD\x37zX", "xz"},
    Signature{"\x28\xB5\x2F\xFD", "zstd"},
    Signature{"\x50\x2A\x4D\x18", "zstd"},  // A skippable frame, which pzstd writes first.
    Signature{"BZh", "bzip2"},
};

/// The first match counts. iconv takes the byte order from the mark.
constexpr std::array byte_order_marks{
    Signature{"\xEF\xBB\xBF", "UTF-8"},       Signature{{"\xFF\xFE\0\0", 4}, "UTF-32"},
    Signature{{"\0\0\xFE\xFF", 4}, "UTF-32"}, Signature{"\xFF\xFE", "UTF-16"},
    Signature{"\xFE\xFF", "UTF-16"},
};

/// Peeks only while the bytes match, so that a pipe with a short first line does not block.
const Signature* find_signature(Input& input, std::span<const Signature> signatures) {
    for (const Signature& signature : signatures) {
        const std::string_view start = signature.start;
        if (start.starts_with(input.peek(2)) && input.peek(start.size()) == start) {
            return &signature;
        }
    }
    return nullptr;
}

bool is_utf8_name(std::string_view encoding) {
    return encoding.empty() || boost::iequals(encoding, "utf-8") ||
           boost::iequals(encoding, "utf8");
}

class ExpansionCheck final : public ByteStream {
public:
    ExpansionCheck(std::unique_ptr<ByteStream> source, const Input& input)
        : source_{std::move(source)}, input_{input} {}

    std::size_t read_some(std::span<char> buffer) override {
        const std::size_t count = source_->read_some(buffer);
        input_.check_expansion(total_bytes_ += count);
        return count;
    }

private:
    std::unique_ptr<ByteStream> source_;
    const Input& input_;
    std::uint64_t total_bytes_ = 0;
};

}  // namespace

Input::Input(const std::string& path, const std::string& encoding) : Input{path, ExpansionLimit{}} {
    decode_text(encoding);
}

Input::Input(const std::string& path, ExpansionLimit limit) : limit_{limit} {
    auto file = std::make_unique<FileReader>(path);
    file_ = file.get();
    name_ = file->get_name();
    stream_ = std::make_unique<PeekableStream>(std::move(file));
    // gzip alone cannot expand by more than a factor of 1,032.
    const bool is_gzip = peek(2) == "\x1F\x8B";
    add_decompressor();
    if (!plain_ && !is_gzip) add_expansion_check();
}

Input::Input(std::unique_ptr<ByteStream> source, std::string name, const Input& container)
    : name_{std::move(name)}, limit_{container.limit_}, file_{container.file_} {
    add_layer(std::move(source));
    add_decompressor();
    add_expansion_check();
}

Input::~Input() = default;

void Input::add_layer(std::unique_ptr<ByteStream> layer) {
    stream_ = std::make_unique<PeekableStream>(std::move(layer));
    plain_ = false;
}

void Input::add_decompressor() {
    if (peek(2) == "\x1F\x8B") {
        add_layer(make_gzip_decoder(std::move(stream_), name_));
    } else if (const Signature* format = find_signature(*this, compression_signatures)) {
        add_layer(make_decompressor(std::move(stream_), name_, format->description));
    }
}

void Input::add_expansion_check() {
    add_layer(std::make_unique<ExpansionCheck>(std::move(stream_), *this));
}

void Input::check_expansion(std::uint64_t expanded_bytes) const {
    constexpr double exempt_bytes = 64 << 20;
    const auto file_bytes = file_->get_file_size().value_or(file_->get_position());
    const double max_bytes = exempt_bytes + limit_.max_ratio * static_cast<double>(file_bytes);
    if (static_cast<double>(expanded_bytes) <= max_bytes) return;
    throw std::runtime_error{
        fmt::format("{} expands to more than 64 MiB plus {} times the file's size, the limit; if "
                    "you trust the file, extract it or raise log_reader's option max_expansion",
                    name_, limit_.max_ratio)};
}

void Input::decode_text(const std::string& encoding) {
    if (const Signature* format = find_signature(*this, binary_signatures)) {
        throw std::runtime_error{fmt::format("{} is {}", name_, format->description)};
    }
    const Signature* mark = find_signature(*this, byte_order_marks);
    has_byte_order_mark_ = mark != nullptr;
    convert_from(mark != nullptr ? std::string{mark->description} : encoding);
}

std::size_t Input::read(std::span<char> buffer) {
    return stream_->read_fully(buffer);
}

std::size_t Input::read_some(std::span<char> buffer) {
    return stream_->read_some(buffer);
}

bool Input::wait_until_readable(std::chrono::milliseconds timeout) const {
    return file_->wait_until_readable(timeout);
}

bool Input::is_regular_file() const {
    return file_->get_file_size().has_value();
}

std::string_view Input::peek(std::size_t size) {
    return stream_->peek(size);
}

void Input::convert_from(const std::string& encoding) {
    if (!is_utf8_name(encoding)) {
        add_layer(make_utf8_converter(std::move(stream_), name_, encoding));
    }
    skip_byte_order_mark();
}

void Input::skip_byte_order_mark() {
    constexpr std::string_view mark = "\xEF\xBB\xBF";
    if (peek(mark.size()) != mark) return;
    stream_->discard(mark.size());
    bom_size_ += mark.size();
}

std::optional<std::uint64_t> Input::get_plain_size() const {
    if (!plain_ || !file_->get_file_size()) return std::nullopt;
    return *file_->get_file_size() - bom_size_;
}

std::optional<int> Input::get_plain_descriptor() const {
    return plain_ ? file_->get_file_descriptor() : std::nullopt;
}

std::size_t Input::read_at(std::uint64_t offset, std::span<char> buffer) const {
    return file_->read_at(bom_size_ + offset, buffer);
}

std::optional<double> Input::get_progress() const {
    if (file_->get_file_size().value_or(0) == 0) return std::nullopt;
    return std::min(1.0, static_cast<double>(file_->get_position()) / *file_->get_file_size());
}

}  // namespace knockon::io
