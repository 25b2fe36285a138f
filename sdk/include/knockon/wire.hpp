// Serializes a batch of any type in native byte order. docs/abi.md specifies the layout.
#pragma once

#include <cstring>
#include <knockon/batch.hpp>
#include <string>
#include <unordered_map>
#include <vector>

namespace knockon {

/// Symbol ids are valid only within one process.
enum class Symbols { as_text, as_numbers };

namespace detail {

/// A length value that repeats the previous row's text, which is common for case ids.
inline constexpr std::uint32_t repeated_text = UINT32_MAX;

/// Arrays are aligned to 8 bytes, so that the decoder can use them without copying.
constexpr std::size_t round_up_to_8(std::size_t bytes) {
    return (bytes + 7) & ~std::size_t{7};
}

class WireWriter final {
public:
    WireWriter(std::string& out, Symbols symbols) : out_{out}, symbols_{symbols} {}

    void write_table(Table table, std::size_t parent_rows) {
        const bool nested = table.abi().offsets != nullptr;
        write_array<std::uint64_t>({{table.size(), table.columns().size(), nested}});
        if (nested) write_array<std::uint32_t>({table.abi().offsets, parent_rows + 1});
        for (const KnockonColumn& each : table.columns()) write_column(each, table.size());
    }

private:
    template <class T>
    void write_array(std::span<const T> values) {
        out_.append(reinterpret_cast<const char*>(values.data()), values.size_bytes());
        out_.append(round_up_to_8(values.size_bytes()) - values.size_bytes(), '\0');
    }

    void write_column(const KnockonColumn& column, std::size_t rows) {
        const std::size_t name_size = std::strlen(column.name) + 1;
        write_array<std::uint32_t>({{column.type, column.flags, column.valid != nullptr,
                                     static_cast<std::uint32_t>(name_size)}});
        write_array<char>({column.name, name_size});
        if (column.valid != nullptr) write_array<std::uint8_t>({column.valid, rows});
        if (column.type == KNOCKON_TEXT) {
            write_texts({static_cast<const Text*>(column.values), rows});
        } else if (column.type == KNOCKON_SYMBOL && symbols_ == Symbols::as_text) {
            write_dictionary({static_cast<const Symbol*>(column.values), rows});
        } else {
            write_array<char>(
                {static_cast<const char*>(column.values), rows * width_of(Type{column.type})});
        }
    }

    void write_texts(std::span<const Text> values) {
        std::vector<std::uint32_t> lengths(values.size(), repeated_text);
        std::string bytes;
        for (std::size_t row = 0; row < values.size(); ++row) {
            const std::string_view text = values[row];
            if (row > 0 && is_same_text(text, values[row - 1])) continue;
            lengths[row] = static_cast<std::uint32_t>(text.size());
            bytes += text;
        }
        write_array<std::uint64_t>({{bytes.size()}});
        write_array<std::uint32_t>(lengths);
        write_array<char>(bytes);
    }

    static bool is_same_text(std::string_view a, std::string_view b) {
        return a.size() == b.size() && (a.data() == b.data() || a == b);
    }

    void write_dictionary(std::span<const Symbol> values) {
        std::unordered_map<Symbol, std::uint32_t> codes_by_symbol{{Symbol{}, 0}};
        std::vector<Text> strings;
        std::vector<std::uint32_t> codes;
        for (const Symbol symbol : values) {
            const auto [entry, added] = codes_by_symbol.try_emplace(symbol, codes_by_symbol.size());
            if (added) strings.emplace_back(symbol.text());
            codes.push_back(entry->second);
        }
        write_array<std::uint64_t>({{strings.size()}});
        write_texts(strings);
        write_array<std::uint32_t>(codes);
    }

    std::string& out_;
    Symbols symbols_;
};

}  // namespace detail

/// Appends the batch to `out`.
inline void encode(const Batch& batch, std::string& out, Symbols symbols = Symbols::as_text) {
    detail::WireWriter writer{out, symbols};
    for (std::size_t i = 0; i < batch.type().table_count; ++i) {
        const std::int32_t parent = batch.type().tables[i].parent;
        writer.write_table(batch.table(i), parent >= 0 ? batch.table(parent).size() : 0);
    }
}

/// Decodes the output of `encode`. It validates every length; the host validates the values on
/// emit.
class Decoder final {
public:
    /// `bytes` must be 8-byte aligned. The batch points into it, and is valid until the next call.
    Batch decode(const KnockonType& type, std::string_view bytes,
                 Symbols symbols = Symbols::as_text) {
        remaining_ = bytes;
        symbols_ = symbols;
        tables_.clear();
        columns_.resize(type.table_count);
        texts_used_ = 0;
        symbol_columns_.clear();
        for (const KnockonTableSpec& spec : tables_of(type)) read_table(spec);
        if (!remaining_.empty()) throw_corrupt();
        batch_ = {sizeof(batch_), &type, tables_.data(), tables_.size()};
        return Batch{batch_};
    }

private:
    [[noreturn]] static void throw_corrupt() {
        throw std::runtime_error{"the stored rows are damaged"};
    }

    template <class T>
    std::span<const T> read_array(std::size_t count) {
        if (count > remaining_.size() / sizeof(T)) throw_corrupt();
        const std::size_t bytes = detail::round_up_to_8(count * sizeof(T));
        if (bytes > remaining_.size()) throw_corrupt();
        const auto* values = reinterpret_cast<const T*>(remaining_.data());
        remaining_.remove_prefix(bytes);
        return {values, count};
    }

    void read_table(const KnockonTableSpec& spec) {
        const auto header = read_array<std::uint64_t>(3);
        if (header[0] >= UINT32_MAX || (header[2] != 0 && spec.parent < 0)) throw_corrupt();
        const std::uint32_t* offsets =
            header[2] != 0 ? read_array<std::uint32_t>(tables_[spec.parent].rows + 1).data()
                           : nullptr;
        auto& columns = columns_[tables_.size()];
        columns.clear();
        for (std::uint64_t i = 0; i < header[1]; ++i) columns.push_back(read_column(header[0]));
        tables_.push_back({header[0], columns.data(), columns.size(), offsets});
    }

    KnockonColumn read_column(std::size_t rows) {
        const auto header = read_array<std::uint32_t>(4);
        const auto name = read_array<char>(header[3]);
        if (name.empty() || name.back() != '\0') throw_corrupt();
        KnockonColumn column{name.data(), header[0], header[1], nullptr, nullptr};
        if (header[2] != 0) column.valid = read_array<std::uint8_t>(rows).data();
        if (column.type == KNOCKON_TEXT) {
            column.values = read_texts(rows).data();
        } else if (column.type == KNOCKON_SYMBOL && symbols_ == Symbols::as_text) {
            column.values = read_dictionary(rows);
        } else {
            column.values = read_array<char>(rows * width_of(Type{column.type})).data();
        }
        return column;
    }

    std::span<const Text> read_texts(std::size_t rows) {
        const std::size_t total = read_array<std::uint64_t>(1)[0];
        const auto lengths = read_array<std::uint32_t>(rows);
        std::string_view bytes{read_array<char>(total).data(), total};
        if (texts_used_ == text_columns_.size()) text_columns_.emplace_back();
        std::vector<Text>& texts = text_columns_[texts_used_++];
        texts.resize(rows);
        Text latest;
        for (std::size_t row = 0; row < rows; ++row) {
            if (lengths[row] != detail::repeated_text) {
                if (lengths[row] > bytes.size()) throw_corrupt();
                latest = bytes.substr(0, lengths[row]);
                bytes.remove_prefix(lengths[row]);
            }
            texts[row] = latest;
        }
        return texts;
    }

    const Symbol* read_dictionary(std::size_t rows) {
        std::vector<Symbol> strings{Symbol{}};
        for (const Text text : read_texts(read_array<std::uint64_t>(1)[0]))
            strings.emplace_back(text);
        std::vector<Symbol>& symbols = symbol_columns_.emplace_back();
        for (const std::uint32_t code : read_array<std::uint32_t>(rows)) {
            if (code >= strings.size()) throw_corrupt();
            symbols.push_back(strings[code]);
        }
        return symbols.data();
    }

    std::string_view remaining_;
    Symbols symbols_ = Symbols::as_text;
    std::vector<KnockonTable> tables_;
    std::vector<std::vector<KnockonColumn>> columns_;
    std::vector<std::vector<Text>> text_columns_;
    std::size_t texts_used_ = 0;
    std::vector<std::vector<Symbol>> symbol_columns_;
    KnockonBatch batch_{};
};

}  // namespace knockon
