// Parses the blocks of an XES file in parallel and returns their fragments in file order.
#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "io/input.hpp"
#include "xes/fragment.hpp"
#include "xes/value_parser.hpp"

namespace knockon::log_readers::xes {

/// Small enough to stay in a core's cache from reading to parsing.
inline constexpr std::size_t default_block_size = std::size_t{64} << 10U;

/// Speculative parsing: a worker assumes that the first `<event` or `<trace` in its block starts an
/// item, and parses from there to the last one. The boundary text between two such ranges is parsed
/// serially. If it consists of complete items, the assumption held. Otherwise the tag was inside a
/// comment or similar, and the worker's range is appended to the boundary text.
class FragmentStream final {
public:
    FragmentStream(io::Input& input, KeyFilter key_filter, ValueParser values,
                   std::size_t block_size);
    ~FragmentStream();

    /// Applies `key_filter` to subsequent blocks, and parses ahead on up to `threads` threads.
    void enable_read_ahead(KeyFilter key_filter, std::size_t threads);

    /// Returns null at end of input. Throws for a parse error after returning the items before it.
    std::unique_ptr<Fragment> read_fragment();

    /// The next fragments, without consuming them: enough to contain `items` items, if available.
    const std::deque<std::unique_ptr<Fragment>>& peek_fragments(std::size_t items);

    /// Returns `fragment` to the pool, to reuse its memory.
    void recycle_fragment(std::unique_ptr<Fragment> fragment);

    /// Valid after `read_fragment` has returned null.
    std::int64_t get_last_line() const { return line_ + count_line_ends(boundary_text_); }
    bool ends_inside_item() const { return !boundary_text_.empty(); }

private:
    struct Block;

    bool advance();
    void start_blocks();
    void parse_block(Block& block) const;
    void collect_block();
    void parse_boundary();
    void enqueue_fragment(std::unique_ptr<Fragment> fragment);
    std::unique_ptr<Fragment> acquire_fragment();

    io::Input& input_;
    std::shared_ptr<const KeyFilter> key_filter_;
    ValueParser values_;
    std::size_t block_size_;
    std::size_t blocks_ahead_ = 1;
    std::uint64_t offset_ = 0;
    bool all_started_ = false;
    bool ended_ = false;

    std::deque<std::unique_ptr<Block>> running_;
    std::vector<std::unique_ptr<Block>> idle_;
    std::deque<std::unique_ptr<Fragment>> ready_;
    std::vector<std::unique_ptr<Fragment>> spare_;

    std::string boundary_text_;
    std::size_t incomplete_size_ = 0;  // of `boundary_text_` at the last attempt
    std::int64_t line_ = 1;            // of the start of `boundary_text_`
    std::optional<std::string> failure_;
};

}  // namespace knockon::log_readers::xes
