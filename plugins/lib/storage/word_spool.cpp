#include "storage/word_spool.hpp"

namespace knockon::storage {
namespace {

class HostWordSpool final : public WordSpool {
public:
    explicit HostWordSpool(Spool spool) : spool_{std::move(spool)} {}

    void append_block(std::span<const std::uint64_t> block) override {
        static const DataType type{"raw_words", 1, "", {{"words", {{"word", Type::integer}}}}};
        BatchBuilder batch{type};
        batch.root().add_rows(block.size());
        batch.root().borrow("word", reinterpret_cast<const std::int64_t*>(block.data()));
        spool_.append(batch.view());
    }

    std::span<const std::uint64_t> read_block(std::size_t index) override {
        const auto batch = spool_.read(index);
        if (!batch) return {};
        const auto words = batch->root().column<std::int64_t>("word");
        return {reinterpret_cast<const std::uint64_t*>(words.data()), words.size()};
    }

private:
    Spool spool_;
};

}  // namespace

std::unique_ptr<WordSpool> make_word_spool(Context context) {
    return std::make_unique<HostWordSpool>(context.create_spool());
}

}  // namespace knockon::storage
