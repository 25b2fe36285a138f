#include <knockon/rule.hpp>

#include "combination.hpp"

namespace knockon::rules {
namespace {

class AnyOf final {
public:
    using Options = CombinationOptions;

    explicit AnyOf(const Options& options) : rules_{get_validated_rules(options)} {}

    Verdict judge(Outlier outlier, Node node) const {
        const Verdict upper_bound =
            outlier.segment() == node.segment() ? Verdict::absorb : Verdict::link;
        Verdict max_verdict = Verdict::unrelated;
        for (const Rule& rule : rules_) {
            max_verdict = std::max(max_verdict, rule.judge(outlier, node));
            if (max_verdict >= upper_bound) break;
        }
        return max_verdict;
    }

    void keys(Outlier outlier, Keys& keys) const {
        for (std::size_t index = 0; index < rules_.size(); ++index) {
            const Keys rule_keys = rules_[index].keys(outlier);
            if (rule_keys.seeks_all()) keys.seek_all();
            for (const std::uint64_t key : rule_keys.sought())
                keys.seek(make_scoped_key(index, key));
            for (const std::uint64_t key : rule_keys.offered())
                keys.offer(make_scoped_key(index, key));
        }
    }

private:
    std::span<const Rule> rules_;
};

}  // namespace

Component make_any_of() {
    return rule<AnyOf>("any_of", "Links outliers that at least one of several rules links");
}

}  // namespace knockon::rules
