// Declaring options. Checking, `describe`, the schema and the reference all come from this list.
//
//     struct Options {
//         double threshold = 5;
//
//         void declare(knockon::OptionList& list) {
//             list.add("threshold", threshold, "Scores above this are outliers").above(0);
//         }
//     };
//
// A member may be a bool, integer, double, std::string, Duration, Time, slot (Rule, Distance) or a
// struct with a `declare` of its own; a std::vector of those; a std::map from std::string to any of
// these; or a std::optional of any of these.
#pragma once

#include <algorithm>
#include <charconv>
#include <concepts>
#include <knockon/values.hpp>
#include <limits>
#include <list>
#include <optional>
#include <span>
#include <vector>

namespace knockon {

class OptionList;

template <class T>
concept DeclaresOptions = requires(T options, OptionList& list) { options.declare(list); };

/// One declared option. Its methods narrow what is accepted. All texts are string literals.
class Option final {
public:
    Option& at_least(double minimum) { return set_bound(abi_.minimum, minimum, KNOCKON_MINIMUM); }
    Option& above(double minimum) { return at_least(minimum).flag(KNOCKON_ABOVE); }
    Option& at_most(double maximum) { return set_bound(abi_.maximum, maximum, KNOCKON_MAXIMUM); }
    Option& between(double minimum, double maximum) { return at_least(minimum).at_most(maximum); }
    Option& secret() { return flag(KNOCKON_SECRET); }

    Option& required() {
        default_.clear();
        return flag(KNOCKON_REQUIRED);
    }

    /// For a std::optional: the keyword, such as "auto", that selects std::nullopt.
    Option& or_word(const char* word) {
        abi_.absent_word = word;
        if (default_.empty()) default_ = '"' + std::string{word} + '"';
        return *this;
    }

    Option& one_of(std::initializer_list<const char*> choices) {
        choices_ = choices;
        choices_.push_back(nullptr);
        return *this;
    }

    /// The text names a file to read, or to write. The host resolves it.
    Option& input_file() { return kind(KNOCKON_OPTION_INPUT_FILE); }
    Option& output_file() { return kind(KNOCKON_OPTION_OUTPUT_FILE); }

private:
    friend class OptionList;

    Option& flag(std::uint32_t flag) {
        abi_.flags |= flag;
        return *this;
    }

    Option& kind(std::uint32_t kind) {
        abi_.kind = kind;
        return *this;
    }

    Option& set_bound(double& limit, double value, std::uint32_t bound_flag) {
        limit = value;
        return flag(bound_flag);
    }

    KnockonOption abi_{sizeof(KnockonOption)};
    std::string default_;  // As TOML; empty if there is none.
    std::vector<const char*> choices_;
    void* member_ = nullptr;
    void (*assign_)(void* member, const KnockonValue& value) = nullptr;
};

namespace detail {

template <class T>
void describe(KnockonOption& option);
template <class T>
std::string as_toml(const T& value);
template <class T>
void assign(T& member, const KnockonValue& value);

}  // namespace detail

class OptionList final {
public:
    /// The current value of `member` is the default.
    template <class T>
    Option& add(const char* name, T& member, const char* help) {
        Option& option = bind(name, member, help);
        detail::describe<T>(option.abi_);
        option.default_ = detail::as_toml(member);
        return option;
    }

    /// An enum, with the names of its values in their order.
    template <class Enum>
        requires std::is_enum_v<Enum>
    Option& add(const char* name, Enum& member, std::initializer_list<const char*> names,
                const char* help) {
        Option& option = bind(name, member, help).kind(KNOCKON_OPTION_TEXT).one_of(names);
        option.default_ = '"' + std::string{names.begin()[static_cast<int>(member)]} + '"';
        return option;
    }

    /// Sets the members from what the host passed to `create`.
    void assign(const KnockonValue* values) const {
        for (const Option& option : options_) option.assign_(option.member_, *values++);
    }

    /// Points into this list.
    std::vector<KnockonOption> abi() const {
        std::vector<KnockonOption> descriptions;
        for (const Option& option : options_) {
            KnockonOption& entry = descriptions.emplace_back(option.abi_);
            if (!option.default_.empty()) entry.default_value = option.default_.c_str();
            if (!option.choices_.empty()) entry.choices = option.choices_.data();
        }
        return descriptions;
    }

private:
    template <class T>
    Option& bind(const char* name, T& member, const char* help) {
        Option& option = options_.emplace_back();
        option.abi_.name = name;
        option.abi_.help = help;
        option.member_ = &member;
        option.assign_ = [](void* target, const KnockonValue& value) {
            detail::assign(*static_cast<T*>(target), value);
        };
        return option;
    }

    std::list<Option> options_;
};

namespace detail {

template <class T>
concept OptionalOption = requires(T value) { value.has_value(); };
template <class T>
concept MapOption = requires { typename T::mapped_type; };
template <class T>
concept ListOption = std::same_as<T, std::vector<typename T::value_type>>;
template <class T>
concept SlotOption = requires { T::slot; };

template <DeclaresOptions Options>
OptionList collect_options(Options& options) {
    OptionList list;
    options.declare(list);
    return list;
}

template <DeclaresOptions Options>
std::span<const KnockonOption> get_option_descriptions() {
    static Options defaults{};
    static const OptionList list = collect_options(defaults);
    static const std::vector<KnockonOption> descriptions = list.abi();
    return descriptions;
}

template <class T>
constexpr std::uint32_t get_scalar_kind() {
    if constexpr (std::same_as<T, bool>) return KNOCKON_OPTION_BOOLEAN;
    if constexpr (std::integral<T>) return KNOCKON_OPTION_INTEGER;
    if constexpr (std::same_as<T, double>) return KNOCKON_OPTION_NUMBER;
    if constexpr (std::same_as<T, std::string>) return KNOCKON_OPTION_TEXT;
    if constexpr (std::same_as<T, Duration>) return KNOCKON_OPTION_DURATION;
    if constexpr (std::same_as<T, Time>) return KNOCKON_OPTION_TIME;
    return 0;
}

template <class T>
void describe(KnockonOption& option) {
    if constexpr (OptionalOption<T>) {
        describe<typename T::value_type>(option);
    } else if constexpr (MapOption<T>) {
        option.flags |= KNOCKON_MAP;
        describe<typename T::mapped_type>(option);
    } else if constexpr (ListOption<T>) {
        option.flags |= KNOCKON_LIST;
        describe<typename T::value_type>(option);
    } else if constexpr (SlotOption<T>) {
        option.kind = KNOCKON_OPTION_SLOT;
        option.slot = T::slot;
    } else if constexpr (DeclaresOptions<T>) {
        option.kind = KNOCKON_OPTION_RECORD;
        option.fields = get_option_descriptions<T>().data();
        option.field_count = get_option_descriptions<T>().size();
    } else {
        static_assert(get_scalar_kind<T>() != 0,
                      "an option cannot have this type: knockon/options.hpp lists those it can");
        option.kind = get_scalar_kind<T>();
        if constexpr (std::unsigned_integral<T> && !std::same_as<T, bool>) {
            option.flags |= KNOCKON_MINIMUM;
        }
        if constexpr (std::integral<T> && sizeof(T) > 1 && sizeof(T) < sizeof(std::int64_t)) {
            option.flags |= KNOCKON_MINIMUM | KNOCKON_MAXIMUM;
            option.minimum = std::numeric_limits<T>::min();
            option.maximum = std::numeric_limits<T>::max();
        }
    }
}

inline std::string format_toml_string(std::string_view text) {
    std::string quoted = "\"";
    for (const char c : text) {
        if (c == '"' || c == '\\' || c == '\n' || c == '\r') quoted += '\\';
        quoted += c == '\n' ? 'n' : c == '\r' ? 'r' : c;
    }
    return quoted + '"';
}

inline std::string format_toml_duration(Duration length) {
    constexpr std::pair<std::int64_t, const char*> units[] = {{86'400'000'000, "d"},
                                                              {3'600'000'000, "h"},
                                                              {60'000'000, "m"},
                                                              {1'000'000, "s"},
                                                              {1000, "ms"}};
    for (const auto& [size, unit] : units) {
        if (length.count() % size == 0)
            return format_toml_string(std::to_string(length.count() / size) + unit);
    }
    return format_toml_string(std::to_string(length.count()) + "us");
}

inline std::string format_toml_time(Time time) {
    const auto day = std::chrono::floor<std::chrono::days>(time);
    const std::chrono::year_month_day date{day};
    const std::chrono::hh_mm_ss clock{time - day};
    const auto format_padded = [](std::int64_t number, std::size_t width) {
        const std::string text = std::to_string(number);
        return std::string(width - std::min(width, text.size()), '0') + text;
    };
    std::string text = format_padded(int{date.year()}, 4) + '-' +
                       format_padded(unsigned{date.month()}, 2) + '-' +
                       format_padded(unsigned{date.day()}, 2);
    if (time == day) return text;
    text += 'T' + format_padded(clock.hours().count(), 2) + ':' +
            format_padded(clock.minutes().count(), 2) + ':' +
            format_padded(clock.seconds().count(), 2);
    if (clock.subseconds().count() > 0) text += '.' + format_padded(clock.subseconds().count(), 6);
    return text + 'Z';
}

inline void add_item(std::string& list, const std::string& item) {
    list += list.size() > 1 ? ", " + item : item;
}

template <class T>
std::string scalar_as_toml(const T& value) {
    if constexpr (std::same_as<T, bool>) {
        return value ? "true" : "false";
    } else if constexpr (std::is_arithmetic_v<T>) {
        char buffer[32];
        return {buffer, std::to_chars(buffer, buffer + sizeof(buffer), value).ptr};
    } else if constexpr (std::same_as<T, Duration>) {
        return format_toml_duration(value);
    } else if constexpr (std::same_as<T, Time>) {
        return format_toml_time(value);
    } else if constexpr (std::same_as<T, std::string>) {
        return format_toml_string(value);
    } else {
        return {};
    }
}

template <class T>
std::string as_toml(const T& value) {
    if constexpr (OptionalOption<T>) {
        return value ? as_toml(*value) : "";
    } else if constexpr (MapOption<T>) {
        std::string table = "{";
        for (const auto& [key, item] : value)
            add_item(table, format_toml_string(key) + " = " + as_toml(item));
        return table + '}';
    } else if constexpr (ListOption<T>) {
        std::string list = "[";
        for (const auto& item : value) add_item(list, as_toml(item));
        return list + ']';
    } else if constexpr (SlotOption<T>) {
        return value.name().empty() ? "" : "{ type = " + format_toml_string(value.name()) + " }";
    } else if constexpr (DeclaresOptions<T>) {
        T copy = value;
        const OptionList fields = collect_options(copy);
        std::string table = "{";
        for (const KnockonOption& field : fields.abi()) {
            if (field.default_value == nullptr) continue;
            add_item(table, std::string{field.name} + " = " + field.default_value);
        }
        return table + '}';
    } else {
        return scalar_as_toml(value);
    }
}

template <class T>
void assign(T& member, const KnockonValue& value) {
    const std::span items{value.items, value.item_count};
    if (!value.present) {
        member = T{};
        return;
    }
    if constexpr (OptionalOption<T>) {
        assign(member.emplace(), value);
    } else if constexpr (MapOption<T>) {
        member.clear();
        for (const KnockonValue& item : items)
            assign(member[std::string{from_abi(item.key)}], item);
    } else if constexpr (ListOption<T>) {
        member.clear();
        for (const KnockonValue& item : items) assign(member.emplace_back(), item);
    } else if constexpr (SlotOption<T>) {
        member.fill(value);
    } else if constexpr (DeclaresOptions<T>) {
        collect_options(member).assign(value.items);
    } else if constexpr (std::same_as<T, std::string>) {
        member = from_abi(value.text);
    } else if constexpr (std::same_as<T, double>) {
        member = value.number;
    } else if constexpr (std::same_as<T, Time>) {
        member = Time{Duration{value.integer}};
    } else if constexpr (get_scalar_kind<T>() != 0 || std::is_enum_v<T>) {
        member = static_cast<T>(value.integer);
    }
}

}  // namespace detail

/// An option that holds a strategy. `Methods` is the C struct of functions of that kind.
template <class Methods>
class Slot {
public:
    /// `component` fills the slot by default.
    explicit Slot(const char* component = "") : name_{component} {}

    std::string_view name() const { return name_; }

    void fill(const KnockonValue& value) {
        name_ = value.component->name;
        self_ = value.self;
        // The strategy may have been built against an older header, with fewer methods.
        const auto* methods = static_cast<const Methods*>(value.component->methods);
        std::copy_n(reinterpret_cast<const char*>(methods),
                    std::min(methods->size, sizeof(Methods)), reinterpret_cast<char*>(&methods_));
    }

protected:
    const char* name_;
    const void* self_ = nullptr;
    Methods methods_{};
};

}  // namespace knockon
