#include "xes/fragment_stream.hpp"

#include <fmt/format.h>
#include <tbb/task_group.h>

#include <stdexcept>

#include "xes/fragment_parser.hpp"
#include "xes/xml_bytes.hpp"

namespace knockon::log_readers::xes {
namespace {

bool looks_like_item_start(std::string_view text, std::size_t offset) {
    const auto tag = text.substr(offset + 1, xml::padding);
    const auto name = get_local_name(tag.substr(0, tag.find_first_of(" \t\r\n/>")));
    return name == "event" || name == "trace";
}

/// The range from the first to the last <event or <trace tag; empty if there are fewer than two.
std::string_view find_speculative_range(std::string_view text) {
    auto first = text.find('<');
    while (first != text.npos && !looks_like_item_start(text, first)) {
        first = text.find('<', first + 1);
    }
    if (first == text.npos) return text.substr(text.size());
    auto last = text.rfind('<');
    while (!looks_like_item_start(text, last)) last = text.rfind('<', last - 1);
    return text.substr(first, last - first);
}

}  // namespace

struct FragmentStream::Block {
    ValueParser values;
    std::shared_ptr<const KeyFilter> key_filter;
    std::unique_ptr<Fragment> fragment;
    std::optional<std::uint64_t> unread_offset;
    std::size_t size = 0;
    std::string_view speculative_range;
    tbb::task_group task;
};

FragmentStream::FragmentStream(io::Input& input, KeyFilter key_filter, ValueParser values,
                               std::size_t block_size)
    : input_{input},
      key_filter_{std::make_shared<KeyFilter>(std::move(key_filter))},
      values_{std::move(values)},
      block_size_{block_size} {}

FragmentStream::~FragmentStream() {
    for (auto& block : running_) {
        block->task.cancel();
        try {
            block->task.wait();
        } catch (const std::exception&) {
            // Ignored: the block is discarded.
        }
    }
}

void FragmentStream::enable_read_ahead(KeyFilter key_filter, std::size_t threads) {
    key_filter_ = std::make_shared<KeyFilter>(std::move(key_filter));
    blocks_ahead_ = threads == 1 ? 1 : 4 * threads;
}

std::unique_ptr<Fragment> FragmentStream::read_fragment() {
    while (ready_.empty()) {
        if (advance()) continue;
        if (failure_) throw std::runtime_error{*failure_};
        return nullptr;
    }
    auto fragment = std::move(ready_.front());
    ready_.pop_front();
    return fragment;
}

const std::deque<std::unique_ptr<Fragment>>& FragmentStream::peek_fragments(std::size_t items) {
    for (std::size_t fragment_count = 0, item_count = 0; item_count < items;) {
        if (fragment_count < ready_.size()) {
            item_count += ready_[fragment_count++]->items.size();
        } else if (!advance()) {
            break;
        }
    }
    return ready_;
}

bool FragmentStream::advance() {
    if (failure_ || ended_) return false;
    start_blocks();
    ended_ = running_.empty();
    if (ended_) {
        parse_boundary();
    } else {
        collect_block();
    }
    return true;
}

void FragmentStream::recycle_fragment(std::unique_ptr<Fragment> fragment) {
    // An oversized buffer is freed, so that it does not retain its memory.
    if (fragment->buffer.capacity() < 4 * (block_size_ + xml::padding))
        spare_.push_back(std::move(fragment));
}

std::unique_ptr<Fragment> FragmentStream::acquire_fragment() {
    if (spare_.empty()) return std::make_unique<Fragment>();
    auto fragment = std::move(spare_.back());
    spare_.pop_back();
    return fragment;
}

void FragmentStream::start_blocks() {
    while (!all_started_ && running_.size() < blocks_ahead_) {
        if (idle_.empty()) idle_.emplace_back(new Block{values_});
        Block& block = *idle_.back();
        block.key_filter = key_filter_;
        block.fragment = acquire_fragment();
        auto& buffer = block.fragment->buffer;
        buffer.resize(std::max(buffer.size(), block_size_ + xml::padding));
        if (const auto size = input_.get_plain_size()) {
            block.unread_offset = offset_;
            offset_ += block_size_;
            all_started_ = offset_ >= *size;
        } else {
            block.size = input_.read({buffer.data(), block_size_});
            all_started_ = block.size < block_size_;
        }
        running_.push_back(std::move(idle_.back()));
        idle_.pop_back();
        block.task.run([this, &block] { parse_block(block); });
    }
}

void FragmentStream::parse_block(Block& block) const {
    char* const bytes = block.fragment->buffer.data();
    if (block.unread_offset)
        block.size = input_.read_at(*block.unread_offset, {bytes, block_size_});
    block.speculative_range = find_speculative_range({bytes, block.size});
    parse_fragment(
        {bytes + (block.speculative_range.data() - bytes), block.speculative_range.size()},
        *block.key_filter, block.values, *block.fragment);
}

void FragmentStream::collect_block() {
    running_.front()->task.wait();
    Block& block = *idle_.emplace_back(std::move(running_.front()));
    running_.pop_front();

    const std::string_view text{block.fragment->buffer.data(), block.size};
    const char* rest = block.speculative_range.data();
    boundary_text_.append(text.data(), rest);

    // Retrying an incomplete item only after its text has doubled keeps the total work linear.
    const bool has_speculative_range = !block.speculative_range.empty();
    const bool should_retry =
        boundary_text_.size() >= 2 * incomplete_size_ || boundary_text_.size() > max_item_bytes;
    if (should_retry) parse_boundary();
    if (has_speculative_range && boundary_text_.empty() && !failure_) {
        rest += block.fragment->text.size();
        boundary_text_.assign(rest, text.data() + text.size());
        enqueue_fragment(std::move(block.fragment));
    } else {
        boundary_text_.append(rest, text.data() + text.size());
        recycle_fragment(std::move(block.fragment));
    }
}

void FragmentStream::parse_boundary() {
    auto fragment = acquire_fragment();
    auto& buffer = fragment->buffer;
    buffer.resize(std::max(buffer.size(), boundary_text_.size() + xml::padding));
    const auto size = boundary_text_.copy(buffer.data(), boundary_text_.size());

    parse_fragment({buffer.data(), size}, *key_filter_, values_, *fragment);
    boundary_text_.erase(0, fragment->text.size());
    incomplete_size_ = boundary_text_.size();
    if (!fragment->problem && boundary_text_.size() > max_item_bytes) {
        fragment->problem = {
            xml::skip_spaces(buffer.data() + fragment->text.size()),
            fmt::format("the event, attribute or comment that starts here exceeds the limit of "
                        "{} MB; is its end missing?",
                        max_item_bytes >> 20U)};
    }
    enqueue_fragment(std::move(fragment));
}

void FragmentStream::enqueue_fragment(std::unique_ptr<Fragment> fragment) {
    fragment->first_line = line_;
    line_ += fragment->line_ends;
    if (const auto& problem = fragment->problem) {
        failure_ = fmt::format("{}:{}: {}", input_.get_name(),
                               fragment->get_line_number(problem->position), problem->message);
    }
    if (fragment->items.empty()) return recycle_fragment(std::move(fragment));
    ready_.push_back(std::move(fragment));
}

}  // namespace knockon::log_readers::xes
