#pragma once

#include <cstring>
#include <knockon/arena.hpp>
#include <knockon/batch.hpp>
#include <utility>

namespace knockon {

/// Whether a builder copies text, or points at text that outlives its next `clear()`.
enum class TextIs { copied, borrowed };

/// One column of a `TableBuilder`. Rows are written in ascending order; skipped ones are absent.
class ColumnBuilder final {
public:
    ColumnBuilder(std::string_view name, Type type, std::uint32_t flags)
        : name_{name}, type_{type}, flags_{flags}, width_{width_of(type)} {}

    std::string_view name() const { return name_; }
    Type type() const { return type_; }
    std::uint32_t flags() const { return flags_; }
    bool used() const { return size_ > 0; }
    std::size_t bytes() const { return capacity_ + valid_.capacity() + text_.capacity(); }

    /// Copies text.
    template <ColumnValue T>
    void set(std::size_t row, T value) {
        if constexpr (std::is_same_v<T, Text>) value = text_.keep(value);
        write<T>(row, 1)[0] = value;
    }

    /// Returns storage for `count` rows starting at `first`. The caller must write all of them.
    template <ColumnValue T>
    std::span<T> write(std::size_t first, std::size_t count) {
        if (type_of<T> != type_ || first < size_) throw_invalid_write();
        if (first > size_) pad(first);
        extend(first + count, 1);
        return {reinterpret_cast<T*>(values_.get()) + first, count};
    }

    /// Copies the given rows of `source` to the rows from `first` on.
    void gather(std::size_t first, AnyColumn source, std::span<const std::uint32_t> rows,
                TextIs text = TextIs::copied) {
        with_type(source.type(), [&]<class T>(T) {
            const T* from = static_cast<const T*>(source.abi().values);
            T* to = write<T>(first, rows.size()).data();
            for (const std::uint32_t row : rows) *to++ = from[row];
        });
        if (type_ == Type::text && text == TextIs::copied) copy_text(first);
        if (const std::uint8_t* valid = source.abi().valid) {
            valid_.resize(size_, 1);
            for (const std::uint32_t row : rows) valid_[first++] = valid[row];
        }
    }

    /// Extends the column to `rows` rows with absent values.
    void pad(std::size_t rows) {
        if (rows <= size_) return;
        const std::size_t written = size_;
        extend(rows, 0);
        std::memset(values_.get() + written * width_, 0, (rows - written) * width_);
    }

    void clear() {
        size_ = 0;
        valid_.clear();
        text_.clear();
    }

    KnockonColumn abi() const {
        return {name_.c_str(), static_cast<std::uint32_t>(type_), flags_, values_.get(),
                valid_.empty() ? nullptr : valid_.data()};
    }

private:
    void extend(std::size_t rows, std::uint8_t valid) {
        if (rows * width_ > capacity_) reallocate(2 * rows * width_);
        if (valid == 0) valid_.resize(size_, 1);
        if (valid == 0 || !valid_.empty()) valid_.resize(rows, valid);
        size_ = rows;
    }

    void reallocate(std::size_t capacity) {
        std::unique_ptr<std::byte[]> new_values{new std::byte[capacity]};
        if (size_ > 0) std::memcpy(new_values.get(), values_.get(), size_ * width_);
        values_ = std::move(new_values);
        capacity_ = capacity;
    }

    void copy_text(std::size_t first) {
        for (Text& text : std::span{reinterpret_cast<Text*>(values_.get()), size_}.subspan(first)) {
            text = text_.keep(text);
        }
    }

    [[noreturn]] void throw_invalid_write() const {
        throw std::logic_error{"column \"" + name_ + "\" takes " + std::string{name_of(type_)} +
                               " values, each row once and in ascending order"};
    }

    std::string name_;
    Type type_;
    std::uint32_t flags_;
    std::size_t width_;
    std::unique_ptr<std::byte[]> values_;
    std::size_t size_ = 0;
    std::size_t capacity_ = 0;
    std::vector<std::uint8_t> valid_;  // Empty while every row has a value.
    TextArena text_;
};

}  // namespace knockon
