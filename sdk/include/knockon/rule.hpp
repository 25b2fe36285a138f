// Writing a rule: a plain class that classifies how an outlier relates to an active node.
//
//     struct Options { ... };                                      see options.hpp
//     Rule(const Options&, knockon::Columns&);                     either argument may be left out
//     knockon::Verdict judge(knockon::Outlier, knockon::Node) const;
//     void keys(knockon::Outlier, knockon::Keys&) const;           optional: an index, for speed
//
// The cascade builder handles heat, expiry and tie-breaking.
#pragma once

#include <cstring>
#include <knockon/columns.hpp>
#include <knockon/plugin.hpp>
#include <knockon/segments.hpp>

namespace knockon {

/// A node absorbs only outliers of its own segment; for any other, `absorb` counts as `link`.
enum class Verdict : std::uint8_t {
    unrelated = KNOCKON_UNRELATED,
    link = KNOCKON_LINK,
    absorb = KNOCKON_ABSORB,
};

class Outlier final {
public:
    Outlier(const KnockonOutlier* outlier) : abi_{outlier} {}

    Segment segment() const { return {Symbol::from_id(abi_->from), Symbol::from_id(abi_->to)}; }
    std::string_view case_id() const { return detail::from_abi(abi_->case_id); }
    Time start() const { return Time{Duration{abi_->start}}; }
    Time end() const { return Time{Duration{abi_->end}}; }
    double score() const { return abi_->score; }
    const KnockonOutlier* abi() const { return abi_; }

    template <ColumnValue T>
    Cell<T> operator[](Column<T> column) const {
        const KnockonCell& cell = abi_->cells[column.index];
        if (cell.present == 0) return {std::nullopt};
        T value;
        std::memcpy(static_cast<void*>(&value), &cell.value, sizeof(value));
        return {value};
    }

private:
    const KnockonOutlier* abi_;
};

/// The outliers of one segment in one cascade.
class Node final {
public:
    Node(const KnockonNode* node) : abi_{node} {}

    Segment segment() const { return {Symbol::from_id(abi_->from), Symbol::from_id(abi_->to)}; }
    Outlier latest() const { return outliers().back(); }
    const KnockonNode* abi() const { return abi_; }

    /// Oldest first: `for (Outlier each : node.outliers())`.
    std::span<const KnockonOutlier* const> outliers() const {
        return {abi_->outliers, abi_->outlier_count};
    }

private:
    const KnockonNode* abi_;
};

/// An outlier is judged against the nodes of its own segment, and those with an outlier that
/// offered a key that it seeks. Keys are an optimization: they must reach every node that `judge`
/// would relate, and may reach more.
class Keys final {
public:
    void seek(std::uint64_t key) {
        if (abi_.seek_count == KNOCKON_MAX_KEYS) return seek_all();
        abi_.seek[abi_.seek_count++] = key;
    }

    void offer(std::uint64_t key) {
        if (abi_.offer_count == KNOCKON_MAX_KEYS) {
            throw std::length_error{"a rule may offer at most 16 keys for an outlier"};
        }
        abi_.offer[abi_.offer_count++] = key;
    }

    void seek(Symbol key) { seek(key.id()); }
    void offer(Symbol key) { offer(key.id()); }
    void seek_all() { abi_.seeks_all = 1; }

    /// Seeks and offers.
    template <class Key>
    void share(Key key) {
        seek(key);
        offer(key);
    }

    bool seeks_all() const { return abi_.seeks_all != 0; }
    std::span<const std::uint64_t> sought() const { return {abi_.seek, abi_.seek_count}; }
    std::span<const std::uint64_t> offered() const { return {abi_.offer, abi_.offer_count}; }
    KnockonKeys& abi() { return abi_; }

private:
    KnockonKeys abi_{sizeof(KnockonKeys)};
};

/// An option that holds a rule: `knockon::Rule rule{"shared_activity"};`
class Rule final : public Slot<KnockonRuleMethods> {
public:
    static constexpr const char* slot = "rule";
    using Slot::Slot;

    void judge(Outlier outlier, std::span<const KnockonNode* const> nodes,
               std::span<Verdict> verdicts) const {
        detail::check(methods_.judge(self_, outlier.abi(), nodes.data(), nodes.size(),
                                     reinterpret_cast<std::uint8_t*>(verdicts.data())));
    }

    Verdict judge(Outlier outlier, Node node) const {
        const KnockonNode* const single_node = node.abi();
        Verdict verdict{};
        judge(outlier, {&single_node, 1}, {&verdict, 1});
        return verdict;
    }

    Keys keys(Outlier outlier) const {
        Keys keys;
        if (methods_.keys == nullptr) {
            keys.seek_all();
        } else {
            detail::check(methods_.keys(self_, outlier.abi(), &keys.abi()));
        }
        return keys;
    }
};

template <class T>
Component rule(const char* name, const char* summary) {
    constexpr bool has_judge = requires(const T rule, Outlier outlier, Node node) {
        { rule.judge(outlier, node) } -> std::same_as<Verdict>;
    };
    constexpr bool has_keys =
        requires(const T rule, Outlier outlier, Keys& keys) { rule.keys(outlier, keys); };
    static_assert(has_judge,
                  "a rule needs a public "
                  "`knockon::Verdict judge(knockon::Outlier outlier, knockon::Node node) const`");
    static_assert(
        has_keys || !requires { &T::keys; },
        "write `void keys(knockon::Outlier outlier, knockon::Keys& keys) const`");

    using Self = detail::Instance<T, Columns>;
    static KnockonRuleMethods methods{sizeof(methods)};
    if constexpr (has_judge) {
        methods.judge = [](const void* self, const KnockonOutlier* outlier,
                           const KnockonNode* const* nodes, std::size_t count, std::uint8_t* out) {
            return Self::call(self, [&](const T& rule) {
                for (std::size_t i = 0; i < count; ++i) {
                    out[i] =
                        static_cast<std::uint8_t>(rule.judge(Outlier{outlier}, Node{nodes[i]}));
                }
            });
        };
    }
    if constexpr (has_keys) {
        methods.keys = [](const void* self, const KnockonOutlier* outlier, KnockonKeys* out) {
            return Self::call(self, [&](const T& rule) {
                rule.keys(Outlier{outlier}, *reinterpret_cast<Keys*>(out));
            });
        };
    }
    return Self::describe(name, summary, Rule::slot, &methods);
}

}  // namespace knockon
