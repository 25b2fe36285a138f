#include "grouping/run.hpp"

#include <cstring>

namespace knockon::log_readers {
namespace {

constexpr std::size_t spool_block_words = 8192;

/// A serialized chunk is these header words, then the case id, then the records.
enum ChunkHeaderWord : std::size_t {
    row_word,
    id_bytes_word,
    record_words_word,
    chunk_header_words
};

}  // namespace

void Run::add(std::uint64_t row, std::string_view id, const parsing::EventRecord& record) {
    if (write_buffer_.size() >= spool_block_words) {
        spool_->append_block(write_buffer_);
        write_buffer_.clear();
    }
    if (write_buffer_.empty() || write_buffer_[open_chunk_offset_ + row_word] != row) {
        open_chunk_offset_ = write_buffer_.size();
        write_buffer_.resize(open_chunk_offset_ + chunk_header_words +
                             parsing::count_words(id.size()));
        parsing::Word* head = &write_buffer_[open_chunk_offset_];
        head[row_word] = row;
        head[id_bytes_word] = id.size();
        std::memcpy(head + chunk_header_words, id.data(), id.size());
    }
    write_buffer_[open_chunk_offset_ + record_words_word] += record.words;
    write_buffer_.insert(write_buffer_.end(), record.data(), record.data() + record.words);
}

void Run::close() {
    if (!write_buffer_.empty()) spool_->append_block(write_buffer_);
    write_buffer_ = std::vector<parsing::Word>{};
}

bool Run::advance() {
    if (read_buffer_.empty()) read_buffer_ = spool_->read_block(next_block_index_++);
    if (read_buffer_.empty()) {
        spool_.reset();
        return false;
    }
    const std::string_view id{
        reinterpret_cast<const char*>(read_buffer_.data() + chunk_header_words),
        read_buffer_[id_bytes_word]};
    const auto rest = read_buffer_.subspan(chunk_header_words + parsing::count_words(id.size()));
    chunk_ = {read_buffer_[row_word], id, rest.first(read_buffer_[record_words_word])};
    read_buffer_ = rest.subspan(chunk_.records.size());
    return true;
}

}  // namespace knockon::log_readers
