#include <knockon/rule.hpp>

#include "shared_value.hpp"

namespace knockon::rules {
namespace {

class SharedCase final {
public:
    Verdict judge(Outlier outlier, Node node) const {
        return judge_by_members(
            outlier, node, [&](Outlier member) { return member.case_id() == outlier.case_id(); });
    }

    void keys(Outlier outlier, Keys& keys) const {
        keys.share(std::uint64_t{std::hash<std::string_view>{}(outlier.case_id())});
    }
};

}  // namespace

Component make_shared_case() {
    return rule<SharedCase>("shared_case", "Links outliers of the same case");
}

}  // namespace knockon::rules
