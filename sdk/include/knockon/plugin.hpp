// The plugin entry point, and the adapter common to all component kinds.
#pragma once

#include <knockon/options.hpp>
#include <knockon/schema.hpp>

namespace knockon {

/// What `stage`, `detector`, `rule` and `distance` return, for KNOCKON_PLUGIN to list.
struct Component {
    KnockonComponent abi;
    std::vector<const KnockonType*> types;

    /// Marks a stage that `--no-pictures` leaves out.
    Component picture() && {
        abi.flags |= KNOCKON_PICTURE;
        return std::move(*this);
    }

    /// Marks a stage whose files record each batch, so that their bytes depend on batch sizes.
    Component framed() && {
        abi.flags |= KNOCKON_FRAMED;
        return std::move(*this);
    }
};

namespace detail {

struct NoOptions {
    void declare(OptionList& /*list*/) {}
};

template <class T>
auto deduce_options_type() {
    if constexpr (requires { typename T::Options; }) {
        static_assert(DeclaresOptions<typename T::Options>,
                      "Options needs a public `void declare(knockon::OptionList& list)`");
        return std::type_identity<typename T::Options>{};
    } else {
        return std::type_identity<NoOptions>{};
    }
}

template <class T>
using OptionsOf = typename decltype(deduce_options_type<T>())::type;

/// Constructs T from as many of its options and `helper` as it takes.
template <class T, class Helper>
T construct(const OptionsOf<T>& options, Helper& helper) {
    constexpr bool has_options = !std::same_as<OptionsOf<T>, NoOptions>;
    if constexpr (has_options && requires { T(options, helper); }) {
        return T(options, helper);
    } else if constexpr (has_options && requires { T(options); }) {
        return T(options);
    } else if constexpr (!has_options && requires { T(helper); }) {
        return T(helper);
    } else {
        static_assert(
            !has_options && std::is_default_constructible_v<T>,
            "a component needs a public constructor that takes `const Options&`, where it has a "
            "public `struct Options`; then may come `knockon::Context` (a stage) or "
            "`knockon::Columns&` (a rule or detector)");
        return T();
    }
}

/// The `self` of the C interface. `Helper` is what T's constructor may take besides its options.
template <class T, class Helper>
struct Instance {
    Instance(KnockonContext* stage, const KnockonValue* values)
        : context{stage},
          options{read_options(values)},
          helper{stage},
          component{construct<T>(options, helper)} {}

    static OptionsOf<T> read_options(const KnockonValue* values) {
        OptionsOf<T> result{};
        collect_options(result).assign(values);
        return result;
    }

    template <class Function>
    static KnockonStatus call(const void* self, Function&& function) noexcept {
        auto& instance = *static_cast<Instance*>(const_cast<void*>(self));
        return guard(instance.context, [&] { function(instance.component); });
    }

    static Component describe(const char* name, const char* summary, const char* kind,
                              const void* methods) {
        const auto create = [](KnockonContext* stage, const KnockonValue* values, void** self) {
            return guard(stage, [&] { *self = new Instance{stage, values}; });
        };
        const auto destroy = [](void* self) { delete static_cast<Instance*>(self); };
        const auto descriptions = get_option_descriptions<OptionsOf<T>>();
        return {{sizeof(KnockonComponent), name, summary, kind, methods, 0, descriptions.data(),
                 descriptions.size(), create, destroy},
                {}};
    }

    KnockonContext* context;
    OptionsOf<T> options;  // Outlives the component, which may keep a reference to it.
    Helper helper;
    T component;
};

class PluginDescription final {
public:
    PluginDescription(const char* name, std::initializer_list<Component> components) {
        for (const Component& component : components) {
            components_.push_back(component.abi);
            for (const KnockonType* type : component.types) types_.push_back(*type);
        }
        abi_ = {sizeof(abi_),       KNOCKON_ABI_VERSION, name,         components_.data(),
                components_.size(), types_.data(),       types_.size()};
    }

    const KnockonPlugin* abi() const { return &abi_; }

private:
    std::vector<KnockonComponent> components_;
    std::vector<KnockonType> types_;
    KnockonPlugin abi_{};
};

}  // namespace detail
}  // namespace knockon

/// Makes the library a plugin: KNOCKON_PLUGIN("name", component, component, ...)
#define KNOCKON_PLUGIN(name, ...)                                                        \
    extern "C" const KnockonPlugin* knockon_plugin(const KnockonHost* host) {            \
        knockon::detail::host = host;                                                    \
        try {                                                                            \
            static const knockon::detail::PluginDescription plugin{name, {__VA_ARGS__}}; \
            return plugin.abi();                                                         \
        } catch (...) {                                                                  \
            knockon::detail::report_exception(nullptr);                                  \
            return nullptr;                                                              \
        }                                                                                \
    }
