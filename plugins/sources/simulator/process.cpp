#include "process.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

namespace knockon::simulator {
namespace {

using Kind = Block::Kind;

class ProcessParser final {
public:
    explicit ProcessParser(std::string_view text) : text_{text} {}

    Process parse() {
        process_.root = {Kind::sequence, 0, parse_blocks(0)};
        if (position_ < text_.size()) throw_expected("a comma");
        return std::move(process_);
    }

private:
    static constexpr int max_depth = 100;

    std::vector<Block> parse_blocks(int depth) {
        if (depth > max_depth) {
            throw_expected(fmt::format("at most {} levels of brackets", max_depth));
        }
        std::vector<Block> list{parse_block(depth)};
        while (consume(',')) list.push_back(parse_block(depth));
        return list;
    }

    Block parse_block(int depth) {
        const std::string_view name = parse_name();
        if (!consume('(')) return {Kind::activity, intern_activity(name), {}};
        Block result{parse_kind(name), 0, parse_blocks(depth + 1)};
        if (!consume(')')) throw_expected("a comma or a closing bracket");
        return result;
    }

    Kind parse_kind(std::string_view name) const {
        if (name == "sequence") return Kind::sequence;
        if (name == "choice") return Kind::choice;
        if (name == "parallel") return Kind::parallel;
        if (name == "loop") return Kind::loop;
        throw_expected("sequence, choice, parallel or loop before the bracket");
    }

    Activity intern_activity(std::string_view name) {
        auto& names = process_.activities;
        const auto index = std::ranges::find(names, name) - names.begin();
        if (index == std::ssize(names)) names.emplace_back(name);
        return static_cast<Activity>(index);
    }

    std::string_view parse_name() {
        skip_whitespace();
        const std::size_t end = std::min(text_.find_first_of("(),", position_), text_.size());
        if (end == position_) throw_expected("a name");
        const std::string_view name = text_.substr(position_, end - position_);
        position_ = end;
        return name.substr(0, name.find_last_not_of(whitespace) + 1);
    }

    bool consume(char delimiter) {
        skip_whitespace();
        if (position_ == text_.size() || text_[position_] != delimiter) return false;
        ++position_;
        return true;
    }

    void skip_whitespace() {
        position_ = std::min(text_.find_first_not_of(whitespace, position_), text_.size());
    }

    [[noreturn]] void throw_expected(std::string_view expected) const {
        throw std::invalid_argument{
            fmt::format("\"process\": expected {} at character {}", expected, position_ + 1)};
    }

    static constexpr std::string_view whitespace = " \t\r\n";
    std::string_view text_;
    std::size_t position_ = 0;
    Process process_;
};

/// A, B, ..., Z, AA, AB, ...
std::string make_activity_name(std::size_t number) {
    const char last = static_cast<char>('A' + number % 26);
    return (number < 26 ? std::string{} : make_activity_name(number / 26 - 1)) + last;
}

/// The possible last activities of a case, each with its share of the cases.
using Frontier = std::vector<std::pair<Activity, double>>;

Frontier collect_edges(const Block& block, Frontier before, double share,
                       std::vector<DirectlyFollowsEdge>& found) {
    switch (block.kind) {
        case Kind::activity:
            for (const auto& [from, case_share] : before) {
                found.push_back({from, block.activity, case_share * share});
            }
            return {{block.activity, 1}};
        case Kind::sequence:
            for (const Block& child : block.children) {
                before = collect_edges(child, before, share, found);
            }
            return before;
        case Kind::choice: {
            const auto branches = static_cast<double>(block.children.size());
            Frontier after;
            for (const Block& child : block.children) {
                for (const auto& [last, case_share] :
                     collect_edges(child, before, share / branches, found)) {
                    after.emplace_back(last, case_share / branches);
                }
            }
            return after;
        }
        case Kind::loop: return collect_edges(block.children.front(), before, share, found);
        case Kind::parallel: break;
    }
    return {};
}

}  // namespace

Process parse_process(std::string_view text) {
    return ProcessParser{text}.parse();
}

Process generate_process(const ProcessShape& shape, RandomGenerator& random) {
    // A block has two activities, and a single activity precedes and follows it.
    std::vector<Kind> blocks(shape.choices, Kind::choice);
    blocks.insert(blocks.end(), shape.loops, Kind::loop);
    blocks.insert(blocks.end(), shape.parallels, Kind::parallel);
    random.shuffle(std::span{blocks});
    blocks.resize(std::min(blocks.size(), (shape.steps - 1) / 3));
    blocks.resize(shape.steps - 1 - 2 * blocks.size(), Kind::activity);
    random.shuffle(std::span{blocks});

    Process process{{Kind::sequence, 0, {}}, {}};
    const auto add_activity = [&process] {
        process.activities.push_back(make_activity_name(process.activities.size()));
        return Block{Kind::activity, static_cast<Activity>(process.activities.size() - 1), {}};
    };
    process.root.children.push_back(add_activity());
    for (const Kind kind : blocks) {
        if (kind != Kind::activity) {
            process.root.children.push_back({kind, 0, {add_activity(), add_activity()}});
        }
        process.root.children.push_back(add_activity());
    }
    return process;
}

std::vector<DirectlyFollowsEdge> find_direct_edges(const Process& process) {
    std::vector<DirectlyFollowsEdge> found;
    collect_edges(process.root, {}, 1, found);
    return found;
}

}  // namespace knockon::simulator
