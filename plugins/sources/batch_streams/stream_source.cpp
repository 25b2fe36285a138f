#include <fmt/core.h>
#include <knockon/stage.hpp>

#include "io/frames.hpp"

namespace knockon::batch_streams {
namespace {

/// The input may be a concatenation of streams.
class StreamSource final {
public:
    struct Options {
        std::string path = "-";
        std::string data_type;
        bool live = false;

        void declare(OptionList& list) {
            list.add("path", path, "The file to read; \"-\" is standard input").input_file();
            list.add("data_type", data_type, "The type of the rows, such as \"segments\"")
                .required();
            list.add("live", live, "The stream comes from a live run, and may never end");
        }
    };

    static void ports(Ports& ports) { ports.output("rows", any_type, "The stream's rows"); }

    StreamSource(const Options& options, Context context) : options_{options}, context_{context} {
        context.set_output_type(0, options.data_type);
        if (options.live) context.declare_unbounded();
    }

    void start() {
        input_.emplace(options_.path);
        while (input_->get_position() < offset_ && io::read_frame(*input_, frame_)) continue;
        if (input_->get_position() != offset_) {
            throw_error("differs from the input that the checkpoint was saved for");
        }
    }

    bool pull() {
        if (!input_->wait_until_readable(std::chrono::milliseconds{50})) return true;
        if (!io::read_frame(*input_, frame_)) {
            if (offset_ == 0) throw_error("is empty; did the run that writes it fail?");
            if (is_in_stream_) throw_error("is truncated; did the run that writes it fail?");
            return false;
        }
        if (is_in_stream_ == (frame_.kind == io::FrameKind::begin))
            throw_error("is truncated or corrupt");
        offset_ = input_->get_position();
        is_in_stream_ = frame_.kind != io::FrameKind::end;
        emit_frame();
        return true;
    }

    void state(Archive& archive) { archive(offset_, is_in_stream_); }

private:
    void emit_frame() {
        const KnockonType& type = context_.output_type();
        if (frame_.kind == io::FrameKind::begin && frame_.body != io::format_type_label(type)) {
            const std::string actual_type = frame_.body.substr(0, frame_.body.rfind(' '));
            if (actual_type == type.name)
                throw_error(fmt::format("contains another version of \"{}\"", actual_type));
            throw_error(fmt::format("contains \"{}\", not \"{}\"; use {}", actual_type, type.name,
                                    context_.flag("data_type", actual_type)));
        } else if (frame_.kind == io::FrameKind::batch) {
            context_.emit(decoder_.decode(type, frame_.body));
        } else if (frame_.kind == io::FrameKind::watermark && options_.live) {
            Watermark mark;
            frame_.body.copy(reinterpret_cast<char*>(&mark), sizeof(mark));
            context_.emit(mark);
        }
    }

    [[noreturn]] void throw_error(std::string_view reason) const {
        throw std::runtime_error{fmt::format("{} {}", input_->get_name(), reason)};
    }

    const Options& options_;
    Context context_;
    std::optional<io::FileReader> input_;
    io::Frame frame_;
    Decoder decoder_;
    std::uint64_t offset_ = 0;
    bool is_in_stream_ = false;  // Between a `begin` frame and its `end` frame.
};

}  // namespace

Component make_stream_source() {
    return stage<StreamSource>("stream_source", "Reads a stream that stream_sink wrote");
}

}  // namespace knockon::batch_streams
