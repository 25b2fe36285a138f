// Saving and restoring a stage with one list of its members:
//
//     void state(knockon::Archive& archive) { archive(seen_, totals_); }
#pragma once

#include <knockon/builder.hpp>
#include <knockon/wire.hpp>

namespace knockon {

/// Takes numbers, enums, times, strings, symbols, optionals, pairs, standard containers, a
/// `BatchBuilder`, and any class with a `state(Archive&)` of its own.
class Archive final {
public:
    /// An archive to save into.
    Archive() = default;

    /// An archive to restore from.
    explicit Archive(std::string_view saved) : restoring_{true}, remaining_{saved} {}

    bool restoring() const { return restoring_; }
    const std::string& saved() const { return saved_; }

    template <class... T>
    void operator()(T&... members) {
        (transfer(members), ...);
    }

private:
    template <class T>
    void transfer(T& value) {
        if constexpr (requires { value.state(*this); }) {
            value.state(*this);
        } else if constexpr (requires { typename T::rep; } || std::is_arithmetic_v<T> ||
                             std::is_enum_v<T>) {
            transfer_bytes(&value, sizeof(value));
        } else if constexpr (requires { typename T::key_type; }) {
            transfer_associative(value);
        } else if constexpr (requires { value.begin(); }) {
            if constexpr (requires { value.resize(0); }) value.resize(transfer_size(value.size()));
            for (auto& item : value) transfer(item);
        } else {
            static_assert(sizeof(T) == 0, "give this type a `void state(knockon::Archive&)`");
        }
    }

    void transfer(std::string& text) {
        text.resize(transfer_size(text.size()));
        transfer_bytes(text.data(), text.size());
    }

    void transfer(Symbol& symbol) {
        std::optional<std::string> text;
        if (!restoring_ && symbol) text = symbol.text();
        transfer(text);
        if (restoring_) symbol = text ? Symbol{*text} : Symbol{};
    }

    void transfer(BatchBuilder& rows) {
        std::string bytes;
        if (!restoring_) encode(rows.view(), bytes);
        transfer(bytes);
        if (!restoring_) return;
        rows.clear();
        rows.append(Decoder{}.decode(rows.type(), bytes));
    }

    template <class T>
    void transfer(std::optional<T>& value) {
        bool present = value.has_value();
        transfer(present);
        if (restoring_) value = present ? std::optional<T>{std::in_place} : std::nullopt;
        if (present) transfer(*value);
    }

    template <class A, class B>
    void transfer(std::pair<A, B>& pair) {
        transfer(pair.first);
        transfer(pair.second);
    }

    template <class Container>
    void transfer_associative(Container& container) {
        using Key = typename Container::key_type;
        constexpr bool is_map = requires { typename Container::mapped_type; };
        const std::size_t size = transfer_size(container.size());
        if (restoring_) container.clear();
        for (std::size_t i = 0; restoring_ && i < size; ++i) {
            Key key{};
            transfer(key);
            if constexpr (is_map) {
                typename Container::mapped_type mapped{};
                transfer(mapped);
                container.emplace(std::move(key), std::move(mapped));
            } else {
                container.insert(std::move(key));
            }
        }
        if (restoring_) return;
        for (auto& entry : container) {
            // Saving does not modify the keys, so the casts are safe.
            if constexpr (is_map) {
                (*this)(const_cast<Key&>(entry.first), entry.second);
            } else {
                transfer(const_cast<Key&>(entry));
            }
        }
    }

    std::size_t transfer_size(std::uint64_t size) {
        transfer(size);
        if (restoring_ && size > remaining_.size()) throw_truncated();
        return size;
    }

    void transfer_bytes(void* data, std::size_t size) {
        if (!restoring_) {
            saved_.append(static_cast<const char*>(data), size);
            return;
        }
        if (size > remaining_.size()) throw_truncated();
        remaining_.remove_prefix(remaining_.copy(static_cast<char*>(data), size));
    }

    [[noreturn]] static void throw_truncated() {
        throw std::runtime_error{"its saved state is truncated"};
    }

    bool restoring_ = false;
    std::string saved_;
    std::string_view remaining_;
};

}  // namespace knockon
