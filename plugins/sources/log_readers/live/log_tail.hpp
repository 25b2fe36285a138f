// Incremental reading of a pipe, or of a file that may grow and be rotated.
#pragma once

#include <knockon/archive.hpp>
#include <knockon/context.hpp>
#include <memory>

#include "io/input.hpp"
#include "live/rotation.hpp"

namespace knockon::log_readers {

class LogTail final {
public:
    enum class ReadStatus { text, no_data, end_of_file, end_of_input };

    LogTail(std::string path, std::string encoding, bool follow, Context context);
    ~LogTail();

    /// Blocks until a pipe's first bytes arrive. Seeks to the restored position, if any, and throws
    /// if the input does not match the checkpoint.
    void open();

    /// Blocks for at most 10 ms. After `end_of_file`, consume the unread text: the next call opens
    /// the successor file.
    ReadStatus read();

    /// Followed by `text_padding`.
    std::string_view get_unread_text() const {
        return std::string_view{buffer_}.substr(0, filled_);
    }
    void consume(std::size_t size);

    /// Appends a line break to an unterminated last line.
    void terminate_line();

    bool is_at_start_of_file() const { return consumed_ == 0; }
    std::uint64_t get_offset() const { return consumed_; }
    /// Changes whenever another file, or a truncated one, is opened.
    std::uint64_t get_open_count() const { return open_count_; }
    /// Whether the current file can be opened again by its name.
    bool is_named_file() const { return identity_.has_value(); }
    const std::string& get_name() const { return name_; }
    std::optional<double> get_progress() const {
        return input_ ? input_->get_progress() : std::nullopt;
    }

    /// The saved position is the length and checksum of the consumed prefix of the current file.
    void state(Archive& archive);

private:
    class Checksum;

    void open_file(const std::string& file);
    void open_successor_file();
    bool restore_position(std::uint64_t length, std::uint64_t checksum);
    bool try_resume_in_file(const std::string& file, std::uint64_t length, std::uint64_t checksum);
    std::size_t read_block(std::size_t max_bytes);
    bool was_truncated() const;
    ReadStatus handle_truncation();
    ReadStatus handle_end_of_file();

    std::string path_;
    std::string encoding_;
    bool follow_;
    Context context_;
    bool may_have_more_ = false;  ///< `input_` may have buffered text that poll cannot see.

    std::string name_;
    std::unique_ptr<io::Input> input_;
    std::optional<FileIdentity> identity_;
    FileFingerprint fingerprint_;
    std::uint64_t open_count_ = 0;
    std::optional<SuccessorFile> next_file_;
    std::string buffer_;
    std::size_t filled_ = 0;
    std::string last_read_;

    std::uint64_t consumed_ = 0;
    std::unique_ptr<Checksum> checksum_;
    std::uint64_t restored_checksum_ = 0;
};

}  // namespace knockon::log_readers
