#include <knockon/rule.hpp>

#include "shared_value.hpp"

namespace knockon::rules {
namespace {

/// A segment's `resource` is that of its end event.
class SharedResource final : public SharedValue {
public:
    explicit SharedResource(Columns& columns) : SharedValue{"resource", columns} {}
};

}  // namespace

Component make_shared_resource() {
    return rule<SharedResource>("shared_resource",
                                "Links outliers whose end events have the same resource");
}

}  // namespace knockon::rules
