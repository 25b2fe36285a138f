#include "live/log_tail.hpp"

#include <fmt/core.h>

#include <thread>

#include "parsing/rows/limits.hpp"
#include "parsing/stream/event_stream.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace knockon::log_readers {
namespace {

constexpr std::size_t tail_block_bytes = 256 << 10;
constexpr std::size_t truncation_check_bytes = 256;
constexpr std::chrono::milliseconds tail_poll_interval{10};

}  // namespace

class LogTail::Checksum final {
public:
    Checksum() { XXH3_64bits_reset(&state_); }
    void add(std::string_view text) { XXH3_64bits_update(&state_, text.data(), text.size()); }
    std::uint64_t get_digest() const { return XXH3_64bits_digest(&state_); }

private:
    XXH3_state_t state_{};
};

LogTail::LogTail(std::string path, std::string encoding, bool follow, Context context)
    : path_{std::move(path)},
      encoding_{std::move(encoding)},
      follow_{follow},
      context_{context},
      checksum_{std::make_unique<Checksum>()} {}

LogTail::~LogTail() = default;

void LogTail::open() {
    if (consumed_ == 0) return open_file(path_);
    const std::uint64_t length = consumed_;
    if (restore_position(length, restored_checksum_)) return;
    throw parsing::make_checkpoint_mismatch_error(
        fmt::format("is from another input: {} does not begin with the {} bytes that were read",
                    path_ == "-" ? name_ : path_, length));
}

void LogTail::open_file(const std::string& file) {
    do {
        identity_ = get_file_identity(file);
        fingerprint_ = {identity_.value_or(FileIdentity{}), get_write_time(file), {}};
        input_ = std::make_unique<io::Input>(file, encoding_);
    } while (identity_ != get_file_identity(file));
    name_ = input_->get_name();
    ++open_count_;
    if (follow_ && file == path_ && identity_ && !input_->get_plain_size()) {
        throw OptionError{"follow",
                          fmt::format("only plain UTF-8 can be followed, which {} is not; "
                                      "pipe it in with tail -F -n +1, and read \"-\"",
                                      name_)};
    }
    filled_ = 0;
    consumed_ = 0;
    *checksum_ = {};
    last_read_.clear();
    may_have_more_ = true;
}

void LogTail::open_successor_file() {
    const SuccessorFile next = *std::exchange(next_file_, std::nullopt);
    if (next.may_follow_gap) {
        context_.warn(fmt::format(
            "the rotations of {} no longer include the file that was being read; any file between "
            "it and {} was deleted unread. Retain more rotations",
            path_, next.path));
        context_.count("rotations that may have deleted unread files");
    }
    open_file(next.path);
}

bool LogTail::restore_position(std::uint64_t length, std::uint64_t checksum) {
    if (path_ == "-") return try_resume_in_file(path_, length, checksum);
    if (get_file_identity(path_) && try_resume_in_file(path_, length, checksum)) return true;
    return std::ranges::any_of(list_sibling_files(path_), [&](const std::string& file) {
        try {
            return try_resume_in_file(file, length, checksum);
        } catch (const std::runtime_error&) {
            return false;  // A sibling may be unreadable or not a log.
        }
    });
}

bool LogTail::try_resume_in_file(const std::string& file, std::uint64_t length,
                                 std::uint64_t checksum) {
    open_file(file);
    while (consumed_ < length && read_block(length - consumed_) > 0) consume(filled_);
    return consumed_ == length && checksum_->get_digest() == checksum;
}

LogTail::ReadStatus LogTail::read() {
    if (next_file_) open_successor_file();
    if (!may_have_more_ && !input_->wait_until_readable(tail_poll_interval))
        return ReadStatus::no_data;
    if (follow_ && consumed_ + filled_ == 0 && identity_ && input_->get_plain_size() == 0) {
        // Reopen, because the first bytes determine compression and byte order mark.
        if (identity_ == get_file_identity(path_)) open_file(path_);
    }
    if (was_truncated()) return handle_truncation();
    return read_block(tail_block_bytes) > 0 ? ReadStatus::text : handle_end_of_file();
}

std::size_t LogTail::read_block(std::size_t max_bytes) {
    max_bytes = std::min(max_bytes, tail_block_bytes);
    buffer_.resize(std::max(buffer_.size(), filled_ + max_bytes + 1 + parsing::text_padding));
    const std::span destination{buffer_.data() + filled_, max_bytes};
    const std::size_t count = input_->get_plain_size()
                                  ? input_->read_at(consumed_ + filled_, destination)
                                  : input_->read_some(destination);
    may_have_more_ = count == max_bytes;
    fingerprint_.prefix.append(
        destination.data(),
        std::min(count, FileFingerprint::max_prefix_bytes - fingerprint_.prefix.size()));
    filled_ += count;
    const std::size_t retained_size = std::min(count, truncation_check_bytes);
    last_read_.append(buffer_, filled_ - retained_size, retained_size);
    last_read_.erase(0, last_read_.size() - std::min(last_read_.size(), truncation_check_bytes));
    return count;
}

/// Compares content, because a truncated file may have grown back to its previous size.
bool LogTail::was_truncated() const {
    if (!identity_ || !input_->get_plain_size()) return false;
    std::string current_bytes(last_read_.size(), '\0');
    current_bytes.resize(
        input_->read_at(consumed_ + filled_ - current_bytes.size(), current_bytes));
    return current_bytes != last_read_;
}

/// After a copy-and-truncate rotation, the unread bytes may be in the copy.
LogTail::ReadStatus LogTail::handle_truncation() {
    const std::uint64_t offset = consumed_;
    if (restore_position(offset, checksum_->get_digest())) return ReadStatus::no_data;
    const std::string message = fmt::format(
        "{} was truncated after {} bytes had been read, and its directory has no copy; any events "
        "after that offset are lost. Rotate the file by renaming or copying it",
        path_, offset);
    if (!follow_) throw std::runtime_error{message};
    context_.warn(message);
    context_.count("truncations of the input without a copy");
    open_file(path_);
    return ReadStatus::no_data;
}

LogTail::ReadStatus LogTail::handle_end_of_file() {
    if (!identity_) return ReadStatus::end_of_input;
    if (auto next = find_successor_file(fingerprint_, path_)) {
        // The writer may have appended to this file just before it rotated.
        if (read_block(tail_block_bytes) > 0) return ReadStatus::text;
        next_file_ = std::move(next);
        return ReadStatus::end_of_file;
    }
    if (!follow_) return ReadStatus::end_of_input;
    std::this_thread::sleep_for(tail_poll_interval);
    return ReadStatus::no_data;
}

void LogTail::consume(std::size_t size) {
    checksum_->add(get_unread_text().substr(0, size));
    consumed_ += size;
    filled_ -= size;
    std::memmove(buffer_.data(), buffer_.data() + size, filled_);
}

void LogTail::terminate_line() {
    if (filled_ > 0) buffer_[filled_++] = '\n';
}

void LogTail::state(Archive& archive) {
    if (archive.restoring()) return archive(consumed_, restored_checksum_);
    if (!input_->is_regular_file()) {
        throw OptionError{"path",
                          "a pipe cannot be read again, so this run could not be resumed; write "
                          "the events to a file and follow that, or leave out --checkpoint"};
    }
    std::uint64_t consumed = consumed_;
    std::uint64_t checksum = checksum_->get_digest();
    archive(consumed, checksum);
}

}  // namespace knockon::log_readers
