#include "stream_writer.hpp"

namespace knockon::files {

void StreamWriter::open(const std::string& path) {
    output_.open(path);
    if (!std::exchange(begin_written_, true))
        write(io::FrameKind::begin, io::format_type_label(type_));
}

void StreamWriter::write(const Batch& batch) {
    // Shared, because a stage may have hundreds of writers.
    thread_local std::string body;
    body.clear();
    encode(io::ProjectedBatch{batch, selection_}.get_view(), body);
    write(io::FrameKind::batch, body);
}

void StreamWriter::write(Watermark mark) {
    if (!output_.is_live()) return;
    write(io::FrameKind::watermark, {reinterpret_cast<const char*>(&mark), sizeof(mark)});
}

void StreamWriter::close() {
    write(io::FrameKind::end, {});
    output_.flush();
}

void StreamWriter::state(Archive& archive) {
    output_.flush();
    archive(begin_written_);
}

void StreamWriter::write(io::FrameKind kind, std::string_view body) {
    output_.get_buffer().append(io::encode_frame_header(kind, body));
    output_.get_buffer().append(body);
    output_.end_row();
    output_.end_batch();
}

}  // namespace knockon::files
