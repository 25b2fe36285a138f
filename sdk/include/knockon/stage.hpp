// Writing a stage: a plain class with `ports` and whichever of these it needs.
//
//     struct Options { ... };                     see options.hpp
//     static void ports(knockon::Ports& ports);
//     Stage(const Options&, knockon::Context);    no side effects; both arguments are optional
//     void plan();                                turn Context::wanted into needs on the inputs
//     void start();                               open files here
//     bool pull();                                a source: emit some rows; false at the end
//     void observe(const knockon::Batch&);        after Context::observe_first
//     void observed();                            the end of each observing pass
//     void process(const knockon::Batch&);
//     void watermark(knockon::Watermark);         without it, watermarks pass through
//     void finish();
//     void state(knockon::Archive&);              without it, no checkpoint is possible
//
// Without `plan`, the needs on the outputs are forwarded to the first port. To fail, throw.
#pragma once

#include <knockon/archive.hpp>
#include <knockon/context.hpp>
#include <knockon/plugin.hpp>
#include <knockon/types.hpp>

namespace knockon {

/// For a port of any type. Such an output has the first input's type, or `set_output_type`'s.
inline constexpr struct AnyType {
} any_type;

class Ports final {
public:
    class Port final {
    public:
        Port& optional() { return flag(KNOCKON_PORT_OPTIONAL); }
        /// Takes several inputs.
        Port& many() { return flag(KNOCKON_PORT_MANY); }
        /// Delivered completely before the other inputs.
        Port& first() { return flag(KNOCKON_PORT_FIRST); }

        /// Accepts this type too.
        Port& or_type(const KnockonType& type) {
            if (!names_.empty()) names_ += '|';
            names_ += type.name;
            types_.push_back(&type);
            return *this;
        }

    private:
        friend class Ports;

        Port& flag(std::uint32_t flag) {
            abi_.flags |= flag;
            return *this;
        }

        KnockonPort abi_{sizeof(KnockonPort)};
        std::string names_;
        std::vector<const KnockonType*> types_;
    };

    /// Each entry of a stage's `inputs` goes to the first free port that accepts its type.
    Port& input(const char* name, const KnockonType& type, const char* help) {
        return add(inputs_, name, help).or_type(type);
    }
    Port& input(const char* name, AnyType, const char* help) { return add(inputs_, name, help); }

    /// Outputs are numbered from 0 in the order of these calls.
    void output(const char* name, const KnockonType& type, const char* help) {
        add(outputs_, name, help).or_type(type);
    }
    void output(const char* name, AnyType, const char* help) { add(outputs_, name, help); }

    std::vector<KnockonPort> abi_inputs() const { return abi(inputs_); }
    std::vector<KnockonPort> abi_outputs() const { return abi(outputs_); }

    std::vector<const KnockonType*> types() const {
        std::vector<const KnockonType*> all;
        for (const auto* ports : {&inputs_, &outputs_}) {
            for (const Port& port : *ports) {
                all.insert(all.end(), port.types_.begin(), port.types_.end());
            }
        }
        return all;
    }

private:
    static Port& add(std::list<Port>& ports, const char* name, const char* help) {
        Port& port = ports.emplace_back();
        port.abi_.name = name;
        port.abi_.help = help;
        return port;
    }

    static std::vector<KnockonPort> abi(const std::list<Port>& ports) {
        std::vector<KnockonPort> descriptions;
        for (const Port& port : ports) {
            descriptions.push_back(port.abi_);
            descriptions.back().types = port.names_.empty() ? "*" : port.names_.c_str();
        }
        return descriptions;
    }

    std::list<Port> inputs_;
    std::list<Port> outputs_;
};

namespace detail {

// A method with the right name and the wrong signature would otherwise never be called.
template <class T>
constexpr void check_stage_signatures() {
    static_assert(
        requires(Ports& ports) { T::ports(ports); },
        "a stage needs a public `static void ports(knockon::Ports& ports)`");
    static_assert(
        requires(T t, const Batch& batch) { t.process(batch); } ||
            requires(T t) { static_cast<bool>(t.pull()); },
        "a stage needs a public `void process(const knockon::Batch&)`, or a source `bool pull()`");
    static_assert(
        !requires { &T::observe; } || requires(T t, const Batch& batch) { t.observe(batch); },
        "write `void observe(const knockon::Batch&)`");
    static_assert(
        !requires { &T::watermark; } || requires(T t) { t.watermark(Watermark{}); },
        "write `void watermark(knockon::Watermark)`");
    static_assert(
        !requires { &T::state; } || requires(T t, Archive& archive) { t.state(archive); },
        "write `void state(knockon::Archive&)`");
    static_assert(!requires { &T::plan; } || requires(T t) { t.plan(); }, "write `void plan()`");
    static_assert(!requires { &T::start; } || requires(T t) { t.start(); }, "write `void start()`");
    static_assert(
        !requires { &T::observed; } || requires(T t) { t.observed(); }, "write `void observed()`");
    static_assert(
        !requires { &T::finish; } || requires(T t) { t.finish(); }, "write `void finish()`");
}

template <class T>
struct StageAdapter : Instance<T, Context> {
    using Instance<T, Context>::call;

    static void bind_lifetime(KnockonStageMethods& methods) {
        if constexpr (requires(T t) { t.plan(); }) {
            methods.plan = [](void* self) { return call(self, [](T& stage) { stage.plan(); }); };
        }
        if constexpr (requires(T t) { t.start(); }) {
            methods.start = [](void* self) { return call(self, [](T& stage) { stage.start(); }); };
        }
        if constexpr (requires(T t) { t.observed(); }) {
            methods.observed = [](void* self) {
                return call(self, [](T& stage) { stage.observed(); });
            };
        }
        if constexpr (requires(T t) { t.finish(); }) {
            methods.finish = [](void* self) {
                return call(self, [](T& stage) { stage.finish(); });
            };
        }
    }

    static void bind_data(KnockonStageMethods& methods) {
        if constexpr (requires(T t) { static_cast<bool>(t.pull()); }) {
            methods.pull = [](void* self, std::uint32_t* more) {
                return call(self, [&](T& stage) { *more = stage.pull(); });
            };
        }
        if constexpr (requires(T t, const Batch& batch) { t.observe(batch); }) {
            methods.observe = [](void* self, std::size_t input, const KnockonBatch* batch) {
                return call(self, [&](T& stage) { stage.observe(Batch{*batch, input}); });
            };
        }
        if constexpr (requires(T t, const Batch& batch) { t.process(batch); }) {
            methods.process = [](void* self, std::size_t input, const KnockonBatch* batch) {
                return call(self, [&](T& stage) { stage.process(Batch{*batch, input}); });
            };
        }
        if constexpr (requires(T t) { t.watermark(Watermark{}); }) {
            methods.watermark = [](void* self, KnockonWatermark watermark) {
                return call(self, [&](T& stage) {
                    stage.watermark(Watermark{Time{Duration{watermark.now}},
                                              Time{Duration{watermark.settled}}});
                });
            };
        }
    }

    static void bind_state(KnockonStageMethods& methods) {
        if constexpr (requires(T t, Archive& archive) { t.state(archive); }) {
            methods.save = [](void* self) {
                KnockonContext* const stage_context =
                    static_cast<Instance<T, Context>*>(self)->context;
                return call(self, [&](T& stage) {
                    Archive archive;
                    stage.state(archive);
                    check(host->write_state(stage_context, to_abi(archive.saved())));
                });
            };
            methods.restore = [](void* self, KnockonText saved) {
                return call(self, [&](T& stage) {
                    Archive archive{from_abi(saved)};
                    stage.state(archive);
                });
            };
        }
    }
};

}  // namespace detail

template <class T>
Component stage(const char* name, const char* summary) {
    detail::check_stage_signatures<T>();
    using Adapter = detail::StageAdapter<T>;
    static const Ports ports = [] {
        Ports declared;
        if constexpr (requires { T::ports(declared); }) T::ports(declared);
        return declared;
    }();
    static const auto inputs = ports.abi_inputs();
    static const auto outputs = ports.abi_outputs();
    static KnockonStageMethods methods{sizeof(methods), inputs.data(), inputs.size(),
                                       outputs.data(), outputs.size()};
    Adapter::bind_lifetime(methods);
    Adapter::bind_data(methods);
    Adapter::bind_state(methods);
    Component component = Adapter::describe(name, summary, "stage", &methods);
    component.types = ports.types();
    return component;
}

}  // namespace knockon
