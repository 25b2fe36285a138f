#include <knockon/rule.hpp>

#include "combination.hpp"

namespace knockon::rules {
namespace {

class AllOf final {
public:
    using Options = CombinationOptions;

    explicit AllOf(const Options& options) : rules_{get_validated_rules(options)} {}

    Verdict judge(Outlier outlier, Node node) const {
        Verdict min_verdict = Verdict::absorb;
        for (const Rule& rule : rules_) {
            min_verdict = std::min(min_verdict, rule.judge(outlier, node));
            if (min_verdict == Verdict::unrelated) break;
        }
        return min_verdict;
    }

    /// Seeks the keys of one rule only: they find every node that all the rules relate.
    void keys(Outlier outlier, Keys& keys) const {
        bool has_lookup_keys = false;
        for (std::size_t index = 0; index < rules_.size(); ++index) {
            const Keys rule_keys = rules_[index].keys(outlier);
            for (const std::uint64_t key : rule_keys.offered())
                keys.offer(make_scoped_key(index, key));
            if (rule_keys.seeks_all() || std::exchange(has_lookup_keys, true)) continue;
            for (const std::uint64_t key : rule_keys.sought())
                keys.seek(make_scoped_key(index, key));
        }
        if (!has_lookup_keys) keys.seek_all();
    }

private:
    std::span<const Rule> rules_;
};

}  // namespace

Component make_all_of() {
    return rule<AllOf>("all_of", "Links outliers that all of several rules link");
}

}  // namespace knockon::rules
