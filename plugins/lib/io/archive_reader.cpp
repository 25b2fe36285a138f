#include "io/archive_reader.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <clocale>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "io/generated_input.hpp"
#include "io/libarchive.hpp"
#include "io/utf8.hpp"
#include "text/number_text.hpp"

namespace knockon::io {
namespace {

constexpr std::size_t archive_block_bytes = 128 << 10;

using TemporaryFile = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

TemporaryFile copy_to_temporary_file(Input& input) {
    const char* configured = std::getenv("TMPDIR");
    const std::string directory = configured != nullptr && *configured != 0 ? configured : "/tmp";
    const auto check_status = [&](bool succeeded) {
        if (succeeded) return;
        throw std::runtime_error{
            fmt::format("cannot copy {} to a temporary file in {} (TMPDIR sets the directory): {}",
                        input.get_name(), directory, std::strerror(errno))};
    };
    std::string path = directory + "/knockon-XXXXXX";
    const int descriptor = ::mkostemp(path.data(), O_CLOEXEC);
    check_status(descriptor >= 0);
    ::unlink(path.c_str());
    TemporaryFile file{::fdopen(descriptor, "w"), std::fclose};
    check_status(file != nullptr);

    std::string block(archive_block_bytes, '\0');
    std::uint64_t total_bytes = 0;
    while (const std::size_t count = input.read(block)) {
        input.check_expansion(total_bytes += count);
        check_status(std::fwrite(block.data(), 1, count, file.get()) == count);
    }
    check_status(std::fflush(file.get()) == 0);
    return file;
}

std::string sanitize_entry_name(const char* raw_name) {
    std::string name = raw_name != nullptr ? raw_name : "?";
    const bool is_utf8 = !find_invalid_utf8(name);
    for (char& c : name) {
        const auto byte = static_cast<unsigned char>(c);
        if (byte < 0x20 || byte == 0x7F || (byte > 0x7F && !is_utf8)) c = '?';
        if (c == '\\') c = '/';
    }
    return name.starts_with("./") ? name.substr(2) : name;
}

}  // namespace

/// A position in the archive, which moves forward or restarts.
class ArchiveReader::Cursor final {
public:
    explicit Cursor(Input& input) : name_{input.get_name()} {
        const std::optional<int> descriptor = input.get_plain_descriptor();
        if (!descriptor) copy_ = copy_to_temporary_file(input);
        descriptor_ = descriptor ? *descriptor : ::fileno(copy_.get());
        restart();
    }

    /// Returns null after the last entry.
    archive_entry* read_header() {
        // libarchive converts entry names to the encoding of the thread's locale.
        static const locale_t utf8_locale = ::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
        const locale_t previous_locale = ::uselocale(utf8_locale);
        archive_entry* entry = nullptr;
        const int status = library_.read_next_header(reader_.get(), &entry);
        ::uselocale(previous_locale);
        ++header_count_;
        if (status == ARCHIVE_EOF) return nullptr;
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN) fail();
        return entry;
    }

    archive_entry* seek_entry(std::size_t index) {
        if (index < header_count_) restart();
        while (true) {
            archive_entry* entry = read_header();
            if (entry == nullptr) fail();
            if (header_count_ > index) return entry;
        }
    }

    Chunks read_data() {
        std::string block(archive_block_bytes, '\0');
        while (const auto count = library_.read_data(reader_.get(), block.data(), block.size())) {
            if (count < 0) fail();
            co_yield std::string_view{block}.substr(0, count);
        }
    }

private:
    void restart() {
        reader_ = library_.make_reader();
        header_count_ = 0;
        library_.read_support_format_tar(reader_.get());
        library_.read_support_format_zip_seekable(reader_.get());
        ::lseek(descriptor_, 0, SEEK_SET);
        if (library_.read_open_fd(reader_.get(), descriptor_, archive_block_bytes) != ARCHIVE_OK) {
            fail();
        }
    }

    [[noreturn]] void fail() const {
        throw std::runtime_error{
            fmt::format("{}: the archive is truncated, corrupt or of an unsupported kind ({}); "
                        "download it again, or extract the log",
                        name_, library_.get_error(reader_))};
    }

    const Libarchive& library_ = Libarchive::load();
    std::string name_;
    TemporaryFile copy_{nullptr, std::fclose};
    int descriptor_ = -1;
    Libarchive::Reader reader_{nullptr, library_.read_free};
    std::size_t header_count_ = 0;
};

bool is_archive(Input& input) {
    using namespace std::string_view_literals;
    constexpr std::size_t tar_magic_offset = 257;
    const std::string_view start = input.peek(512);
    if (start.starts_with("PK\x03\x04") || start.starts_with("PK\x05\x06")) return true;
    const std::string_view magic = start.substr(std::min(tar_magic_offset, start.size()));
    return magic.starts_with("ustar\0"sv) || magic.starts_with("ustar  \0"sv);
}

ArchiveReader::ArchiveReader(Input& input)
    : input_{input}, cursor_{std::make_unique<Cursor>(input)} {
    const Libarchive& library = Libarchive::load();
    std::uint64_t total_bytes = 0;
    for (std::size_t index = 0; archive_entry* entry = cursor_->read_header(); ++index) {
        if (index == max_archive_entries) {
            throw std::runtime_error{
                fmt::format("{} has more than {} entries, the limit; extract the log",
                            input.get_name(), text::format_integer(max_archive_entries))};
        }
        input.check_expansion(total_bytes += library.entry_size(entry));
        if (library.entry_filetype(entry) != AE_IFREG) continue;
        entries_.push_back({sanitize_entry_name(library.entry_pathname(entry)), index});
    }
}

ArchiveReader::~ArchiveReader() = default;

std::unique_ptr<Input> ArchiveReader::open_entry(const Entry& entry) {
    std::string name = input_.get_name() + '/' + entry.name;
    if (Libarchive::load().entry_is_encrypted(cursor_->seek_entry(entry.index)) != 0) {
        throw std::runtime_error{name + " is encrypted; extract it with its password"};
    }
    return make_generated_input(cursor_->read_data(), std::move(name), input_);
}

}  // namespace knockon::io
