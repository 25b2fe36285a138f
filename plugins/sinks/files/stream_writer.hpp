// Writes one framed stream of batches to a file.
#pragma once

#include "io/column_selection.hpp"
#include "io/frames.hpp"
#include "sink_output.hpp"

namespace knockon::files {

/// The stream has the type of the stage's first input.
class StreamWriter final {
public:
    StreamWriter(Context context, const io::ColumnSelection& columns)
        : type_{*context.inputs()[0].type}, selection_{columns}, output_{context} {}

    void open(const std::string& path);
    void write(const Batch& batch);
    void write(Watermark mark);
    void close();
    void state(Archive& archive);

private:
    void write(io::FrameKind kind, std::string_view body);

    const KnockonType& type_;
    const io::ColumnSelection& selection_;
    SinkOutput output_;
    bool begin_written_ = false;
};

}  // namespace knockon::files
