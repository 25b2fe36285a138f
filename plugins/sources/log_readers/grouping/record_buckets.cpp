#include "grouping/record_buckets.hpp"

#include <algorithm>

namespace knockon::log_readers {
namespace {

constexpr std::size_t page_words = 2048;
constexpr std::size_t buckets_per_arena = 32;

}  // namespace

void RecordBuckets::add_page(std::size_t index, std::size_t min_words, SlabReserve& reserve) {
    if (index >= tails_.size()) {
        tails_.resize(index + 1);
        pages_.resize(index + 1);
        arenas_.resize(index / buckets_per_arena + 1);
    }
    auto& arena = arenas_[index / buckets_per_arena];
    if (!arena) arena = std::make_shared<SlabArena>();

    close_page(index);
    const std::size_t words = std::max(page_words, min_words);
    parsing::Word* page = arena->allocate(words, reserve);
    tails_[index] = {page, page + words};
    pages_[index].emplace_back(page, words);
    bytes_ += words * sizeof(parsing::Word);
}

void RecordBuckets::close_page(std::size_t index) {
    if (pages_[index].empty()) return;
    auto& page = pages_[index].back();
    page = {page.data(), tails_[index].next};
}

CasePartition RecordBuckets::take_bucket(std::size_t index) {
    close_page(index);
    auto& arena = arenas_[index / buckets_per_arena];
    CasePartition partition{.pages = std::move(pages_[index]), .storage = arena};
    if ((index + 1) % buckets_per_arena == 0) arena.reset();
    return partition;
}

}  // namespace knockon::log_readers
