#pragma once

#include <knockon/builder.hpp>

#include "engine/stage.hpp"

namespace knockon::host {

/// A view of a batch with each requested column converted to the requested type. An inconvertible
/// value becomes absent and is counted. Columns of the right type are not copied.
class ConvertedBatch final {
public:
    ConvertedBatch(const Batch& batch, Input& input, bool count_failures);
    ConvertedBatch(const ConvertedBatch&) = delete;
    ConvertedBatch& operator=(const ConvertedBatch&) = delete;

    const KnockonBatch* get_abi() const { return &abi_; }

private:
    /// Returns the number of inconvertible values.
    std::int64_t convert_column(std::size_t table, std::string_view name, Type type);

    KnockonBatch abi_;
    std::vector<KnockonTable> tables_;
    std::list<std::vector<KnockonColumn>> column_lists_;
    std::list<ColumnBuilder> converted_;
};

}  // namespace knockon::host
