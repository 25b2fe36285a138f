#include "compressed_file.hpp"

#include <isa-l/igzip_lib.h>
#include <zstd.h>

#include <array>
#include <stdexcept>

namespace knockon::files {
namespace {

using CompressedChunk = std::array<char, 1U << 16U>;

class GzipCompressor final : public Compressor {
public:
    GzipCompressor() {
        isal_deflate_init(&stream_);
        stream_.gzip_flag = IGZIP_GZIP;
        stream_.level = 1;
        stream_.level_buf = scratch_.data();
        stream_.level_buf_size = scratch_.size();
    }

    void compress(std::string_view chunk, bool is_last, const File& file) override {
        stream_.next_in = reinterpret_cast<std::uint8_t*>(const_cast<char*>(chunk.data()));
        stream_.avail_in = chunk.size();
        stream_.end_of_stream = is_last ? 1 : 0;
        while (stream_.avail_in > 0 || (is_last && stream_.internal_state.state != ZSTATE_END)) {
            stream_.next_out = reinterpret_cast<std::uint8_t*>(output_.data());
            stream_.avail_out = output_.size();
            if (isal_deflate(&stream_) != COMP_OK) {
                throw std::runtime_error{"gzip compression failed"};
            }
            file.write({output_.data(), output_.size() - stream_.avail_out});
        }
    }

private:
    isal_zstream stream_{};
    std::array<std::uint8_t, ISAL_DEF_LVL1_DEFAULT> scratch_{};
    CompressedChunk output_{};
};

class ZstdCompressor final : public Compressor {
public:
    ZstdCompressor() {
        if (!context_) throw std::bad_alloc{};
        ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_compressionLevel, 1);
        ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_checksumFlag, 1);
    }

    void compress(std::string_view chunk, bool is_last, const File& file) override {
        ZSTD_inBuffer input{chunk.data(), chunk.size(), 0};
        for (bool has_pending_bytes = true; has_pending_bytes;) {
            ZSTD_outBuffer output{output_.data(), output_.size(), 0};
            const std::size_t result = ZSTD_compressStream2(context_.get(), &output, &input,
                                                            is_last ? ZSTD_e_end : ZSTD_e_continue);
            if (ZSTD_isError(result) != 0) {
                throw std::runtime_error{std::string{"zstd compression failed: "} +
                                         ZSTD_getErrorName(result)};
            }
            file.write({output_.data(), output.pos});
            has_pending_bytes = is_last ? result > 0 : input.pos < input.size;
        }
    }

private:
    std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context_{ZSTD_createCCtx(), ZSTD_freeCCtx};
    CompressedChunk output_{};
};

std::unique_ptr<Compressor> make_compressor(io::Compression compression) {
    if (compression == io::Compression::gzip) return std::make_unique<GzipCompressor>();
    if (compression == io::Compression::zstd) return std::make_unique<ZstdCompressor>();
    return nullptr;
}

}  // namespace

CompressedFile::CompressedFile(File file, io::Compression compression)
    : file_{file}, compression_{compression}, compressor_{make_compressor(compression)} {}

void CompressedFile::write(std::string_view bytes) {
    if (bytes.empty()) return;
    if (compression_ == io::Compression::none) return file_.write(bytes);
    if (!compressor_) compressor_ = make_compressor(compression_);
    compressor_->compress(bytes, false, file_);
}

void CompressedFile::end_frame() {
    if (compressor_) std::exchange(compressor_, nullptr)->compress({}, true, file_);
}

}  // namespace knockon::files
